package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
)

func TestARemovedChildsHistoryStays(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.turn("Leo", "minecraft", 2*time.Minute)
	left := h.status("Leo").Remaining
	contains(t, h.asks("remove_child", vars{"child": "Leo"}), "uses the time of Mia")
	h.parent("remove_child", vars{"child": "Leo"})
	path, _ := h.saved("backup")
	moved := newHousehold(t)
	h.start()
	for _, h := range []*house{h, moved} {
		h.parent("restore", vars{"path": path})
		equal(t, "the family's seconds", h.reportOf(nil).UsedSeconds, 120)
		equal(t, "Leo's seconds", h.reportOf(vars{"child": "leo"}).UsedSeconds, 120)
		_, sheet := h.saved("export_csv")
		contains(t, sheet, "Leo,play,Minecraft,2.0")
		_, page := h.saved("print_week")
		contains(t, page, "Leo")
		h.call("report", vars{"child": "Leo"}).refused("only your own")
		h.asParent("grant", vars{"child": "Leo", "minutes": 5}).refused("no child called")

		h.parent("add_child", vars{"name": "Leo", "preset": "young"})
		equal(t, "his time left, once he is back", h.status("Leo").Remaining, left)
		equal(t, "the family's seconds", h.reportOf(nil).UsedSeconds, 120)
	}
}

// The store was written by release 1.0: Roblox was banned for every child, and Leo played for two minutes and was removed.
func TestAnOlderStoreRegainsARemovedChildAndABanForAll(t *testing.T) {
	h := newHouse(t, wednesday().Add(time.Hour))
	h.check(os.CopyFS(h.config.Dir, os.DirFS("testdata/removed-child")))
	h.start()
	_, sheet := h.saved("export_csv")
	contains(t, sheet, "Removed child 1,play,Minecraft,2.0")
	h.parent("add_child", vars{"name": "Ben"})
	equal(t, "Roblox is banned for Ben", h.rulesOf("Ben").Games["roblox"].Banned, true)
}

func TestRestoreSaysWhatItChangesAndLeavesAGrounding(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	path, _ := h.saved("backup")
	h.parent("set_rules", vars{"child": "Mia", "weekly_minutes": 60})
	h.parent("set_game_rule", vars{"child": "Mia", "game": "roblox", "rule": "banned"})
	h.parent("edit_child", vars{"child": "Mia", "chat": false})
	h.parent("remove_game", vars{"game": "terraria"})
	h.parent("add_exception", vars{"child": "Mia", "kind": "grounding"})
	h.parent("stop_play", vars{"child": "Leo", "minutes": 60})
	question := h.asks("restore", vars{"path": path})
	for _, want := range []string{
		"Mia now: 1 h a week. Roblox: not allowed. No chat with the AI.", "Mia afterwards: 7 h a week. Roblox: counts as game time. May chat with the AI.",
		"Leo's rules stay as they are.", "Terraria is a game again.",
	} {
		contains(t, question, want)
	}
	h.parent("restore", vars{"path": path})
	equal(t, "Mia's week", *h.rulesOf("Mia").Weekly, 420)
	equal(t, "Mia's rule", h.status("Mia").Rule, rules.Grounded)
	equal(t, "Leo's rule", h.status("Leo").Rule, rules.Stopped)
}

func TestAPresetKeepsTheHoursAndAsksBeforeItReplacesALimit(t *testing.T) {
	h := newHousehold(t)
	equal(t, "a script's question, with nothing chosen by hand", h.asks("set_rules", vars{"preset": "school"}), "")
	contains(t, h.open(vars{"page": "rules"}).asks("Teenager"), "Mia now: 2 h a week.")
	h.parent("set_rules", vars{"hours": "16:00-18:00", "wake": "06:30", "weekly_minutes": 200})
	question := h.asks("set_rules", vars{"preset": "school"})
	contains(t, question, "Mia now: 3 h 20 min a week.")
	contains(t, question, "Mia afterwards: 7 h a week.")
	h.parent("set_rules", vars{"preset": "school"})
	r := h.rulesOf("Mia")
	equal(t, "hours and wake", r.Hours.String()+" "+r.Wake.String(), "16:00–18:00 06:30")
}

func TestAnAddedGameThatIsNotAGameCanBeCountedAgain(t *testing.T) {
	h := newHousehold(t)
	program := programCalled(t, "moon.exe")
	h.parent("add_game", vars{"name": "Moonrace", "path": program})
	h.parent("set_game_rule", vars{"game": "Moonrace", "rule": "limited", "minutes": 20})
	form := h.open(vars{"page": "game", "game": "Moonrace"})
	contains(t, form.asks("Not a game"), "You added Moonrace")
	form.press("Not a game")
	h.start()
	h.call(link.PermitTool, vars{"game": "Moonrace"}).refused("no game called")
	h.open(vars{"page": "games"}).press("Count it").shows("at most 20 min")
	h.must(link.PermitTool, vars{"game": "Moonrace"}).shows("moon.exe")

	h.parent("remove_game", vars{"game": "Moonrace"})
	h.parent("add_game", vars{"name": "Moonrace", "path": programCalled(t, "right.exe")})
	equal(t, "the wrong program came back", strings.Contains(string(h.must(link.PermitTool, vars{"game": "Moonrace"}).json), "moon.exe"), false)
}

func TestSavingOverAFileAsksFirst(t *testing.T) {
	h := newHousehold(t)
	for tool, extension := range map[string]string{"export_csv": ".csv", "backup": ".json", "print_week": ".html"} {
		path := filepath.Join(t.TempDir(), "taxes")
		equal(t, "the question for a new file", h.asks(tool, vars{"path": path}), "")
		h.check(os.WriteFile(path+extension, []byte("mine"), 0o600))
		contains(t, h.asks(tool, vars{"path": path}), path+extension+" already exists")
	}
}

func TestTheInboxAsksBeforeItLiftsAChildsBan(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.turn("Mia", "roblox", 10*time.Second)
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "banned", "child": "Leo"})
	contains(t, h.open(nil).asks("Make it free"), "lifts the ban for Leo")
}
