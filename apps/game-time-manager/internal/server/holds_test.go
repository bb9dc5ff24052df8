package server

import (
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/mcpx/contract"
)

func TestRemovingAHolidayLeavesTheGroundingOverIt(t *testing.T) {
	h := newHousehold(t)
	h.parent("add_exception", vars{"kind": "holiday", "to": "2027-01-20", "minutes": 90})
	h.parent("add_exception", vars{"kind": "grounding", "to": "2027-01-14"})
	h.asParent("remove_exception", nil).refused("holiday or grounding")
	list := h.open(vars{"page": "time"})
	list.press("Remove").shows("Removed for Mia: Holiday")
	list.press("Remove").refused("no special day of that kind") // a double click
	equal(t, "the rule", h.status().Rule, rules.Grounded)
}

func TestEndItNowEndsOnlyWhatItStandsBeside(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("stop_play", vars{"child": "Mia", "minutes": 60})
	h.parent("stop_play", vars{"child": "Leo", "minutes": 60})
	h.open(nil).press("End it now")
	equal(t, "Mia's rule", h.status("Mia").Rule, "")
	equal(t, "Leo's rule", h.status("Leo").Rule, rules.Stopped)

	h.parent("pause", vars{"minutes": 30})
	h.parent("parent_plays", vars{"minutes": 30})
	h.open(nil).press("End it now").shows("Limits are paused")
	h.open(nil).press("End it now").shows("Leo cannot play until 17:00")
	h.parent("resume", nil)
	equal(t, "Leo's rule", h.status("Leo").Rule, "")
}

func TestStoppingOneChildLeavesTheFamilysPause(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("pause", vars{"minutes": 120})
	h.parent("stop_play", vars{"child": "Leo", "minutes": 30})
	h.start()
	equal(t, "Mia is paused", h.status("Mia").Paused, true)
	equal(t, "Leo's rule", h.status("Leo").Rule, rules.Stopped)
	h.turn("Mia", "minecraft", time.Minute)
	equal(t, "Mia's seconds", h.status("Mia").Used, 0)
	for tool, args := range map[string]vars{"choose_player": {"child": "Leo"}, "sign_out": nil} {
		h.must(tool, args)
		game := h.pc.start("minecraft")
		h.wait(time.Minute)
		equal(t, "the game runs after "+tool, h.pc.has(game), false)
	}
	h.sleep(30 * time.Minute)
	equal(t, "Leo is paused after his stop", h.status("Leo").Paused, true)
}

func TestASmallerGrantLeavesARequestWaiting(t *testing.T) {
	h := newHousehold(t)
	h.must("request_time", vars{"minutes": 60})
	h.open(nil).press("+15 min").shows("request for 1 h is still waiting")
	h.told(family.Asked)
	h.parent("grant", vars{"minutes": 60})
	equal(t, "inbox after a grant of all that was asked", len(h.inbox()), 0)
}

func TestAddingAChildDoesNotCloseASiblingsGame(t *testing.T) {
	h := newHousehold(t)
	game := h.pc.start("minecraft")
	h.parent("add_child", vars{"name": "Leo"})
	h.wait(2 * time.Minute)
	equal(t, "Mia's game runs", h.pc.has(game), true)
	equal(t, "Mia's seconds", h.status("Mia").Used, 120)
}

func TestParentModeEndsWhenAChildsGameStarts(t *testing.T) {
	h := newHouse(t, wednesday())
	h.start()
	var r secretReply
	h.send("setup", vars{"pin": parentPIN, "child": "Mia"}, vars{contract.CallerKey: contract.Button}).into(&r)
	parent, session := vars{contract.TokenKey: r.Token}, h.tray().Session
	elsewhere, script := h.visit("a parent's account"), h.visit(service.Self())
	away := elsewhere.unlock(parentPIN)
	script.send("unlock", vars{"secret": parentPIN}, vars{contract.CallerKey: contract.Command}).into(&r)

	game := h.pc.start("minecraft")
	h.wait(engine.MaxTick)
	equal(t, "the host is told", h.tray().Session != session, true)
	h.send("grant", vars{"minutes": 30}, parent).refused("Only a parent")
	elsewhere.send("overview", nil, away).shows("Mia")
	script.send("overview", nil, vars{contract.TokenKey: r.Token}).shows("Mia")

	// A parent who unlocks during the game may be typing when it ends.
	parent = h.unlock(parentPIN)
	h.wait(time.Minute)
	h.pc.end(game)
	h.send("parent_plays", vars{"minutes": 30}, parent).shows("are yours")
	h.pc.run(games.Process{Account: service.Self(), Game: "roblox"})
	h.send("overview", nil, parent).shows("Mia")
}

func TestSetUpDuringAGameEndsLocked(t *testing.T) {
	h := newHouse(t, wednesday())
	h.start()
	h.pc.start("minecraft")
	var r secretReply
	done := h.send("setup", vars{"pin": parentPIN, "child": "Mia"}, vars{contract.CallerKey: contract.Button})
	done.into(&r)
	equal(t, "token", r.Token, "")
	done.shows("Hi, Mia")
}

func TestChoosingAPlayerEndsParentMode(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	var r struct{ Token string }
	h.send("unlock", vars{"secret": parentPIN}, vars{contract.CallerKey: contract.Host}).into(&r)
	parent := vars{contract.TokenKey: r.Token}
	h.visit(service.Self()).must("choose_player", vars{"child": "Leo"})
	h.send("overview", nil, parent).refused("Only a parent")
}

func TestTheParentPINCannotBecomeAChilds(t *testing.T) {
	h := newHouse(t, wednesday())
	h.start()
	var r secretReply
	h.must("setup", vars{"pin": parentPIN, "child": "Mia", "child_pin": "1111"}).into(&r)
	h.asParent("change_pin", vars{"current": parentPIN, "pin": " １１１１"}).refused("Mia's own PIN")
	h.call("recover", vars{"code": "a guess", "pin": "1111"}).refused("recovery code is wrong")
	h.call("recover", vars{"code": r.Recovery, "pin": "1111"}).refused("Mia's own PIN")
	h.unlock(parentPIN)
	h.must("recover", vars{"code": r.Recovery, "pin": "2222"})
}
