package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestUpgradeRestartsWindowAndGuardWithNoAlert(t *testing.T) {
	f := newFamily(t)
	f.Install()
	app := f.setUp()
	app.Click("Lock")
	f.start()
	app.WaitText("Playing " + gameFile)

	f.Install()
	f.Until("window and guard to run the new file", func() bool {
		return !slices.ContainsFunc(running(f.Desktop, f.Path("installed")), func(pid int) bool {
			program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)) // it may just have ended
			return strings.HasSuffix(program, "(deleted)")
		})
	})
	app.WaitText("Playing " + gameFile)
	used := f.status().Used
	f.Until("the game to be counted on", func() bool { return f.status().Used > used })

	f.Env = append(f.Env, "AGENTFORGE_PIN="+pin)
	var overview struct{ Inbox []struct{ Kind string } }
	must(t, json.Unmarshal([]byte(f.Run("agentforge", "call", "game-time-manager", "overview")), &overview))
	if len(overview.Inbox) > 0 {
		t.Errorf("the parent is told %+v", overview.Inbox)
	}
}
