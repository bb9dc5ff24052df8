package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/windowtest"
)

func TestTheSelfTestProvesEachStepAndTouchesNoRecord(t *testing.T) {
	t.Parallel()
	d := windowtest.New(t)
	d.Env = append(d.Env, "PATH="+d.Path("bin"), "TMPDIR="+d.Path(""))
	out, err := d.Command("agentforge", "doctor", "--self-test").CombinedOutput()
	for _, want := range []string{"FAIL  self-test a warning is shown", "FAIL  self-test a chime", "FAIL  self-test the tray", "ok    self-test a game is closed by force"} {
		if err == nil || !strings.Contains(string(out), want) || strings.Contains(string(out), d.Path("")) {
			t.Errorf("on a bare desktop it gave %v, and should say %q and name no folder:\n%s", err, want, out)
		}
	}

	d.Tray()
	notices := d.Notifications()
	d.Write("bin/paplay", "#!/bin/sh\n[ -s \"$1\" ]")
	if report := d.Run("agentforge", "doctor", "--self-test"); strings.Count(report, "ok    self-test") != 8 || len(notices.Shown()) == 0 {
		t.Errorf("it showed %q, and said:\n%s", notices.Shown(), report)
	}
	inHome, _ := os.ReadDir(d.Home)
	left, _ := filepath.Glob(d.Path("self-test*"))
	entries, _ := os.ReadDir(d.Path(".config/autostart"))
	if len(inHome)+len(left)+len(entries) > 0 {
		t.Errorf("it left %v, %v and %v", inHome, left, entries)
	}
}
