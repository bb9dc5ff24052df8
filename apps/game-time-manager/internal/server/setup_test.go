package server

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/mcpx/contract"
)

// setUpInWindow returns the screen that follows the choice of a PIN.
func (h *house) setUpInWindow() *screen {
	h.Helper()
	h.start()
	h.send("home", nil, vars{contract.CallerKey: contract.Host})
	var r secretReply
	done := h.send("setup", vars{"pin": parentPIN, "child": "Mia"}, vars{contract.CallerKey: contract.Button})
	done.into(&r)
	return h.screenOf(done, vars{contract.TokenKey: r.Token, contract.CallerKey: contract.Button})
}

func TestSetUpEndsWithTheAccountsAndProtection(t *testing.T) {
	h := newHouse(t, wednesday())
	last := h.setUpInWindow()
	last.shows("Which account does Mia use", "desktop/protect", "play without limits")
	last.press("Add a child").press("Back").shows("Two last steps")
	last = last.press("Add a child").fill("name", "Leo").press("Add")
	last.shows("Which account does Mia use", "Which account does Leo use")
	if others := slices.DeleteFunc(service.Accounts(), func(id string) bool { return id == service.Self() }); len(others) > 0 {
		last.pressNth(service.AccountName(others[0]), 1).shows("nothing at all is counted for Leo")
	}

	h.send("lock", nil, last.meta)
	last.meta = h.unlock(parentPIN)
	h.send("home", nil, last.meta).shows("Two last steps")
	last.press("Go on without it").shows("A child could get round the limits")
	h.send("home", nil, last.meta).shows("+15 min")
}

func TestSetUpUnderTheServiceOnlyAsksForTheAccounts(t *testing.T) {
	h := newHouse(t, wednesday())
	h.config.Service = true
	last := h.setUpInWindow()
	last.shows("Which account does Mia use", "Protection is already on")
	equal(t, "protection is offered", strings.Contains(string(last.json), "desktop/protect"), false)
	last.press("Finish").shows("+15 min")
}

func TestAParentInTheWindowMayTakeLongOverAForm(t *testing.T) {
	h := newHouse(t, wednesday())
	form := h.setUpInWindow().press("Rules")
	h.wait(20 * time.Minute)
	form.fill("weekly_minutes", "180").press("Save").shows("3 h a week", "Mia's rules")
	h.wait(time.Hour + engine.MaxTick)
	form.press("Save").refused("Only a parent")
}
