package server

import (
	"fmt"
	"testing"

	"agentforge/mcpx/contract"
)

func TestOtherAppsLearnWhoIsThereAndWhatTheyMayUse(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	parent := h.unlock(parentPIN)
	parent[contract.AppsKey] = vars{"chess": "Chess", "notes": "Notes", "paint": "Paint"}
	allow := func(child, apps string) answer { return h.send("set_apps", vars{"child": child, "apps": apps}, parent) }
	seen := func() string {
		s := h.tray()
		return fmt.Sprintf("%s chat=%t all=%t %v", s.PersonName, !s.NoChat, s.Apps == nil, s.Apps)
	}
	equal(t, "at first", seen(), " chat=false all=true []")
	allow("Mia", "chess,notes").shows("Mia may use Chess, Notes", `"value":"chess,notes"`, "Paint")
	allow("Leo", "chess, paint")
	allow("Leo", "doom").refused("no other app called")
	equal(t, "until a child is chosen", seen(), " chat=false all=false [chess]")
	equal(t, "whose conversation that is", h.tray().Person, nobody)

	allow("Leo", "").shows("needs the PIN for every other app")
	h.start()
	h.must("choose_player", vars{"child": "Leo"})
	equal(t, "Leo", seen(), "Leo chat=true all=false []")
	h.call("set_apps", vars{"apps": "*"}).refused("Only a parent")
	h.parent("set_apps", vars{"child": "Leo", "apps": "*"})
	equal(t, "Leo, allowed everything", seen(), "Leo chat=true all=true []")
	equal(t, "the children's account is exempt", h.tray().Exempt, false)
	equal(t, "an account with no child is exempt", h.visit("another").tray().Exempt, true)
}

func TestAChildsModelIsNotToldASiblingsFigures(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.must("choose_player", vars{"child": "Mia"})
	model := vars{contract.CallerKey: contract.Model}
	for _, tool := range []string{"status", "report"} {
		h.send(tool, vars{"child": "Leo"}, model).refused("only your own")
		h.send(tool, nil, model).shows("Mia")
	}
}
