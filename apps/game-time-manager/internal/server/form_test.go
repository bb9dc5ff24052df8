package server

import (
	"fmt"
	"testing"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

func TestEveryToolReadsADurationAndEchoesIt(t *testing.T) {
	for _, typed := range []string{"90 minutes", "1:30", "1h30", "1,5", "一个半小时"} {
		h := newHousehold(t)
		h.must("request_time", vars{"minutes": typed}).shows("1 h 30 min")
		h.parent("set_rules", vars{"daily_minutes": typed}).shows("1 h 30 min a day")
		h.parent("grant", vars{"minutes": typed}).shows("gets 1 h 30 min")
		h.parent("set_game_rule", vars{"game": "roblox", "rule": "limited", "minutes": typed}).shows("at most 1 h 30 min")
		h.parent("add_exception", vars{"kind": "holiday", "minutes": typed}).shows("with 1 h 30 min")
		for _, tool := range []string{"pause", "parent_plays", "stop_play"} {
			h.parent(tool, vars{"minutes": typed}).shows("until 17:30")
		}
	}
}

func TestAnUnreadableDurationIsRefusedAndRemovesNoLimit(t *testing.T) {
	h := newHousehold(t)
	for _, typed := range []string{"", "lots", "no limit", "1-2 hours"} {
		h.asParent("set_rules", vars{"weekly_minutes": typed}).refused("not a length of time")
	}
	h.asParent("set_rules", vars{"weekly_minutes": "1.30"}).refused("1 h 30 min or 1 h 18 min")
	equal(t, "seconds left", h.status().Remaining, 7200)
}

func TestTimesOfDayAreReadAsAFamilyMeansThem(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"bedtime": "8:30", "weekend_bedtime": "晚上九点半", "wake": "7", "hours": "3-8"}).shows(
		"20:30 on school nights, 21:30 at weekends, until 07:00", "15:00–20:00")
	before := h.allRules("Mia")
	h.asParent("set_rules", vars{"hours": "7-9"}).refused("7:00 am – 9:00 am or 7:00 pm – 9:00 pm")
	h.asParent("set_rules", vars{"bedtime": "5"}).refused("5:00 am or 5:00 pm")
	meta := h.unlock(parentPIN)
	meta[contract.LanguageKey] = "zh"
	h.send("set_rules", vars{"hours": "7-9"}, meta).refused("晚上 7:00")
	equal(t, "the rules", h.allRules("Mia"), before)
}

func TestWhatAFieldHasSettledIsNotReadAgain(t *testing.T) {
	h := newHousehold(t)
	h.open(vars{"page": "rules"}).fill("hours", "10:00-11:00").fill("weekend_bedtime", "11:30").press("Save").shows("10:00–11:00", "11:30 at weekends")
}

func TestSavingAnUntouchedFormChangesNothing(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("set_rules", vars{"child": "Mia", "weekly_minutes": 30, "bedtime": "24:00", "weekend_bedtime": "10:15 am", "hours": "07:00-09:00, 19:00-21:00"})
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "limited", "minutes": 20, "child": "Mia"})
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "banned", "child": "Leo"})
	before := h.choices()
	for _, p := range []vars{{"page": "rules"}, {"page": "rules", "budget": "video"}, {"page": "rules", "budget": "screen"}, {"page": "game", "game": "roblox"}, {"page": "game", "game": "roblox", "child": "Leo"}, {"page": "child"}, {"page": "family"}} {
		saved := h.open(p).press("Save")
		equal(t, fmt.Sprint(p, " refused: ", saved.text), saved.failed, false)
		equal(t, fmt.Sprint("the family after ", p), h.choices(), before)
	}
}

func TestSaveKeepsWhatWasSetElsewhereWhileTheFormWasOpen(t *testing.T) {
	h := newHousehold(t)
	form := h.open(vars{"page": "rules"})
	h.parent("set_rules", vars{"bedtime": "20:00", "friday_minutes": 45})
	form.meta = h.unlock(parentPIN)
	form.fill("weekly_minutes", "180").press("Save").shows("3 h a week")
	r := h.rulesOf("Mia")
	equal(t, "bedtime and Friday stay", r.Bedtime != nil && r.Daily[4] != nil, true)
}

func TestNoLimitInOneFieldLeavesItsNeighbours(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.open(vars{"page": "rules"}).fill("monday_minutes", "").fill("bedtime", "").fill("hours", "16:00-18:00").fill("break_after_minutes", "").press("Save").shows(
		"Monday no limit, Tuesday to Friday 1 h", "none on school nights, 21:30 at weekends", "all day at weekends", "No breaks")
	h.open(vars{"page": "rules"}).fill("friday_minutes", "600").press("Save").refused("does not fit in a week")
}

func TestAGamesFormShowsAndSavesEachChildsOwnRule(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "banned", "child": "Leo"})
	game := vars{"page": "game", "game": "roblox"}
	ruleOf := func(child string) rules.GameRule { return h.rulesOf(child).Games["roblox"] }

	equal(t, "the rule shown for children who differ", h.open(game).value("rule"), "")
	equal(t, "Leo's", h.open(game).press("Leo").value("rule"), "banned")
	h.open(game).fill("minutes", "45").press("Save")
	equal(t, "Mia's rule", ruleOf("Mia"), rules.GameRule{Daily: 45})
	equal(t, "Leo's rule", ruleOf("Leo"), rules.GameRule{Banned: true})

	equal(t, "Mia's limit, reopened", h.open(game).press("Mia").value("minutes"), "45")
	h.open(game).press("Mia").fill("rule", "free").press("Save").shows("free, for at most 45 min")
	h.open(game).press("Mia").fill("minutes", "").press("Save")
	equal(t, "Mia's rule", ruleOf("Mia"), rules.GameRule{Free: true})
	h.open(game).press("Leo").fill("minutes", "30").press("Save").refused("cannot have a limit")
	contains(t, h.open(game).fill("rule", "counted").asks("Save"), "lifts the ban for Leo")
}

func TestALimitTypedWithoutChoosingARuleIsSaved(t *testing.T) {
	h := newHousehold(t)
	h.open(vars{"page": "game", "game": "roblox"}).fill("minutes", "45").press("Save")
	equal(t, "the limit", h.rulesOf("Mia").Games["roblox"].Daily, 45)
}

func TestSaveOnAChildSavesTheAppTicksToo(t *testing.T) {
	h := newHousehold(t)
	child := vars{"page": "child"}
	apps := func() string { s := h.tray(); return fmt.Sprint(s.PersonName, " ", s.Apps == nil, s.Apps) }
	h.open(child).fill("name", "Mia B").fill("apps", "chess").press("Save")
	equal(t, "with one ticked", apps(), "Mia B false [chess]")
	equal(t, "reopened", h.open(child).value("apps"), "chess")
	h.open(child).fill("apps", "").press("Save")
	equal(t, "with none", apps(), "Mia B false []")
	h.open(child).fill("apps", "chess,notes").press("Save")
	equal(t, "with all", apps(), "Mia B true []")
	h.open(child).fill("name", "").press("Save").refused("a name")
}

func TestARuleForEveryChildHoldsForOneAddedLater(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "banned"})
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "counted", "child": "Mia"})
	h.parent("set_game_rule", vars{"game": "fortnite", "rule": "banned", "child": "Mia"})
	h.open(vars{"page": "game", "game": "terraria"}).fill("rule", "free").press("Save")
	path, _ := h.saved("backup")
	moved := newHousehold(t)
	moved.parent("restore", vars{"path": path})
	h.start()
	for _, h := range []*house{h, moved} {
		h.parent("add_child", vars{"name": "Leo"}).shows("Roblox: not allowed")
		equal(t, "Leo's rules", fmt.Sprint(h.rulesOf("Leo").Games), "map[roblox:{true false 0} terraria:{false true 0}]")
	}
}
