package server

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

func (h *house) left(child ...string) int { return minutesOf(h.status(child...).Remaining) }

func TestAChildIsToldTheTrueReasonAndTheFirstMomentToPlay(t *testing.T) {
	for _, c := range []struct {
		rules      vars
		grounded   bool
		hour       int
		says, next string
	}{
		{vars{"preset": "weekends"}, false, 16, "Today is not a game day. You can play again at 07:00 on Saturday.", "2027-01-16T07:00:00Z"},
		{vars{"preset": "school", "hours": "15:00-19:00"}, false, 21, "It's bedtime. You can play again at 15:00 tomorrow.", "2027-01-14T15:00:00Z"},
		{vars{"preset": "school", "thursday_hours": "none", "friday_hours": "4-6pm"}, true, 16, "No games today. You can play again at 16:00 on Friday.", "2027-01-15T16:00:00Z"},
	} {
		h := newHousehold(t)
		if h.parent("set_rules", c.rules); c.grounded {
			h.parent("add_exception", vars{"kind": "grounding"})
		}
		h.sleepUntil("2027-01-13", c.hour, 0)
		equal(t, "the reason", h.status().Reason, c.says)
		h.must("status", nil).shows(`"next_play":"` + c.next)
	}
}

func TestRulesThatLeaveNoMomentToPlaySaySoFirst(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"preset": "weekends"})
	h.parent("preview_set_rules", vars{"saturday_hours": "none", "sunday_minutes": 0}).shows("no moment at which Mia can play", `"confirm":true`)
}

func TestTheGridSavesOnlyTheDaysThatWereTouched(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"hours": "15:10-18:00"})
	form := h.open(vars{"page": "rules"})
	h.parent("set_rules", vars{"friday_hours": "15:00-21:00"})
	form.meta = h.unlock(parentPIN)
	form.fill("week", "07:00-08:00, 16:00-17:30;none"+strings.Repeat(";15:10-18:00", 4)+";00:00-24:00").press("Save").shows(
		"Monday 07:00–08:00, 16:00–17:30, Tuesday no play, Wednesday to Thursday 15:10–18:00, Friday 15:00–21:00, Saturday 15:10–18:00, Sunday all day")
	before := h.choices()
	h.open(vars{"page": "rules"}).press("Save")
	equal(t, "the rules after an untouched form", h.choices(), before)
	h.parent("set_rules", vars{"hours": "16-18"}).shows("16:00–18:00 on school days, 16:00–18:00 at weekends")
}

func TestTimeCanBeTakenAwayDownToNothing(t *testing.T) {
	h := newHousehold(t)
	h.parent("grant", vars{"minutes": 200})
	h.parent("grant", vars{"minutes": "-3 hours"}).shows("loses 3 h, which leaves 2 h 20 min")
	h.sleep(oneDay)
	equal(t, "minutes left the next day", h.left(), 120)
	h.open(vars{"page": "time"}).fill("minutes", "500").press("Take away").shows("loses 2 h, which leaves 0 min")
	h.parent("grant", vars{"minutes": -5}).shows("no time left to take away")
	h.parent("grant", vars{"minutes": 10})
	equal(t, "minutes left after a gift", h.left(), 10)
}

func TestLaterTonightMovesOneChildsBedtimeForOneNight(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("set_rules", vars{"child": "Mia", "hours": "15:00-20:00"})
	h.sleepUntil("2027-01-13", 20, 40)
	h.open(vars{"page": "time", "child": "Mia"}).fill("minutes", "30").press("Later tonight").shows("21:10 on 13 Jan only")
	equal(t, "Mia's minutes", h.left("Mia"), 30)
	equal(t, "Leo", h.status("Leo").Rule, rules.Bedtime)
	h.parent("move_bedtime", vars{"child": "Mia", "bedtime": "00:15"})
	h.sleepUntil("2027-01-14", 0, 5)
	equal(t, "her minutes after midnight", h.left("Mia"), 10)
	h.sleepUntil("2027-01-14", 20, 40)
	equal(t, "the next night", h.status("Mia").Rule, rules.Bedtime)
}

func TestAnyChangeCanBeUndone(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	backup, _ := h.saved("backup")
	h.parent("set_child_pin", vars{"child": "Leo", "pin": "7777"})
	h.parent("add_game", vars{"name": "Snake", "url": "snake.test"})
	h.parent("set_game_rule", vars{"game": "roblox", "rule": "free", "child": "Leo"})
	h.parent("add_chore", vars{"name": "Dishes", "minutes": 5})
	h.parent("add_exception", vars{"child": "Mia", "kind": "holiday", "from": "2027-02-01", "minutes": 5})
	h.must("choose_player", vars{"child": "Mia"})
	h.must("request_time", vars{"minutes": 15})
	all := func() string {
		var o overviewReply
		h.parent("overview", nil).into(&o)
		house := h.Snapshot()
		text, _ := json.Marshal([]any{o.Children, o.Games, fmt.Sprint(house.Family.Chores), house.Family.Zone, house.Autostart(), house.Accounts(), house.Family.EveryChild["roblox"]})
		for _, child := range house.Children {
			text = fmt.Append(text, child.PIN, child.NoChat, child.Apps == nil)
		}
		return string(text)
	}
	var before []string
	for _, c := range []struct {
		tool string
		args vars
	}{
		{"answer", vars{"item": h.told(family.Asked).ID, "answer": "yes"}}, {"grant", vars{"child": "Mia", "minutes": 200}}, {"grant", vars{"child": "Leo", "minutes": -10}},
		{"set_rules", vars{"child": "Mia", "preset": "teen", "monday_hours": "none", "carry_over_minutes": 30}}, {"move_bedtime", vars{"child": "Leo", "minutes": 30}},
		{"set_game_rule", vars{"game": "roblox", "rule": "banned"}}, {"remove_exception", vars{"child": "Mia", "date": "2027-02-01"}},
		{"stop_play", vars{"child": "Leo", "minutes": 5}}, {"pause", vars{"minutes": 5}}, {"resume", nil},
		{"add_game", vars{"name": "Worm", "url": "worm.test"}}, {"remove_game", vars{"game": "Snake"}}, {"remove_chore", vars{"chore": "dishes"}},
		{"add_child", vars{"name": "Ben"}}, {"edit_child", vars{"child": "Mia", "name": "Maria", "chat": false}}, {"set_apps", vars{"child": "Leo"}},
		{"remove_child", vars{"child": "Leo"}}, {"set_family", vars{"time_zone": "Europe/Berlin", "autostart": true}}, {"restore", vars{"path": backup}},
	} {
		before = append(before, all())
		if h.parent(c.tool, c.args); all() == before[len(before)-1] {
			t.Errorf("%s changed nothing", c.tool)
		}
	}
	h.reboot(0)
	h.must("choose_player", vars{"child": "Maria"})
	for _, want := range slices.Backward(before) {
		if said, diff := h.parent("undo_change", nil).text, cmp.Diff(want, all()); diff != "" {
			t.Fatal(said, diff)
		}
	}
	h.parent("answer", vars{"item": h.told(family.Asked).ID, "answer": "yes"})
	equal(t, "minutes after the request is granted again", h.left("Mia"), 75)
}

func TestTheListOfChangesSaysWhoAndWhenAndItsUndoCountsOnce(t *testing.T) {
	h := newHousehold(t)
	meta := h.unlock(parentPIN)
	meta[contract.CallerKey] = contract.Model
	h.send("grant", vars{"minutes": 10}, meta)
	h.parent("grant", vars{"minutes": 20})
	h.changePIN(parentPIN, "a-new-one")
	h.parent("parent", vars{"page": "changes"}).shows("Mia was given 10 min", "16:00 · A parent on the account", "through the chat", "PIN is changed")
	decisions, err := h.Decisions(t.Context())
	h.check(err)
	h.parent("undo_change", vars{"change": decisions[1].Change}).shows("Undone: Mia was given 20 min")
	h.asParent("undo_change", vars{"change": decisions[1].Change}).refused("no longer the last")
	equal(t, "minutes left", h.left(), 130)
	h.unlock("a-new-one")
}

func TestAChoreIsClaimedOnceAndComesFirst(t *testing.T) {
	h := newHousehold(t)
	h.parent("add_chore", vars{"name": "Homework", "minutes": "quarter of an hour", "first": true})
	h.parent("add_chore", vars{"name": "Feed the cat", "minutes": 5, "pay_at_once": true, "times": 2, "per": "week"})
	h.must("status", nil).shows(`"rule":"chores"`, "You can play when they are done")
	for range 2 {
		h.must("claim_chore", vars{"chore": "homework"}).shows("waiting for a parent")
		h.must("claim_chore", vars{"chore": "Feed the cat"})
	}
	h.parent("answer", vars{"item": h.told(family.Claimed).ID, "answer": "no"})
	h.must("home", nil).shows("is not done yet", "Chores come first")
	h.must("claim_chore", vars{"chore": "Homework"})
	h.parent("answer", vars{"item": h.told(family.Claimed).ID, "answer": "yes"})
	h.must("claim_chore", vars{"chore": "Homework"}).shows("counted already")
	equal(t, "minutes left", h.left(), 140)

	h.sleep(oneDay)
	equal(t, "the next day", h.status().Rule, rules.Chores)
	h.must("claim_chore", vars{"chore": "Feed the cat"}).shows("gave you 5 min")
	h.sleep(oneDay)
	h.must("claim_chore", vars{"chore": "Feed the cat"}).shows("counted already")
	h.call("claim_chore", vars{"chore": "Sleep"}).refused("The chores are Homework, Feed the cat")
}

func TestAWeeklyLimitAloneSavesWhatTheWeekLeaves(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"carry_over_minutes": "1 hour"})
	h.play("roblox", 80*time.Minute)
	h.reboot(oneWeek)
	equal(t, "minutes in the next week", h.left(), 160)
	h.reboot(5 * oneWeek)
	equal(t, "minutes after a long trip", h.left(), 180)
}

func TestHandingOverNeverCostsAGameAndNeverGainsTime(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.parent("stop_play", vars{"child": "Leo", "minutes": 120})
	h.must("choose_player", vars{"child": "Mia"})
	game := h.pc.start("roblox")
	h.wait(time.Minute)
	for range 4 {
		for _, next := range []string{"Leo", "Mia"} {
			h.must("sign_out", nil)
			h.wait(10 * time.Second)
			h.must("choose_player", vars{"child": next})
			h.wait(5 * time.Second)
		}
	}
	equal(t, "running", h.pc.has(game), true)
	equal(t, "Mia's seconds", h.status("Mia").Used, 180)
}

func TestOneSittingAcrossMidnightHasOneDaysTime(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"daily_minutes": 10, "grace_seconds": 0})
	h.parent("grant", vars{"minutes": 2})
	h.sleepUntil("2027-01-13", 23, 52)
	game, ran := h.pc.start("roblox"), time.Duration(0)
	for ; h.pc.has(game); ran += engine.MaxTick {
		h.wait(engine.MaxTick)
	}
	equal(t, "minutes of play", ran.Round(time.Minute), 12*time.Minute)
	h.sleep(time.Hour)
	equal(t, "minutes left for later", h.left(), 6)
}

func TestAnAnswerStaysUntilItIsSeenAndNeverContradictsABlock(t *testing.T) {
	h := newHousehold(t)
	says := func(words string) bool { return strings.Contains(string(h.must("home", nil).json), words) }
	h.parent("grant", vars{"minutes": 30})
	h.parent("stop_play", vars{"minutes": 60})
	equal(t, "the gift shows while play is stopped", says("30 min more"), false)
	h.reboot(3 * time.Hour)
	equal(t, "it shows hours later", says("30 min more"), true)
	_, id := h.Snapshot().Family.LastAnswer(&h.Snapshot().Family.Children[0])
	h.must("seen", vars{"answer": id})
	equal(t, "it shows once seen", says("30 min more"), false)
}

func TestTheCountdownShowsForTheLastMinutesAndTheTimeToSave(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"daily_minutes": 6})
	shown := func() string { return fmt.Sprint(h.report(link.Report{}).Countdown) }
	h.pc.start("roblox")
	h.wait(30 * time.Second)
	equal(t, "early on", shown(), "<nil>")
	h.must("set_look", vars{"countdown": true})
	equal(t, "when it is always wanted", shown(), "&{330 false}")
	h.must("set_look", vars{"countdown": false})
	h.wait(time.Minute)
	equal(t, "in the last five minutes", shown(), "&{270 false}")
	h.wait(290 * time.Second)
	equal(t, "when time is up", shown(), "&{40 true}")
}

func TestAPresetFitsItsAgeAndANewLevelAppliesAtOnce(t *testing.T) {
	h := newHouse(t, wednesday())
	h.start()
	h.must("home", nil).shows("Ages 9 to 12: 7 h a week", "Grade 1 maths")
	h.must("setup", vars{"pin": parentPIN, "child": "Mia", "preset": "teen"})
	level := func() quiz.Level { return h.Snapshot().Device.Players[h.Snapshot().Children[0].ID].Quiz.Open.Level }
	h.must("quiz", vars{"count": 5})
	equal(t, "a teenager's level", level(), 7)
	h.parent("set_rules", vars{"preset": "young"})
	h.must("quiz", nil).shows(`"A number, like 12"`)
	equal(t, "the level afterwards", level(), 1)
}

func TestTheWeeksFigureAgreesWithTheTimeLeft(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"weekly_minutes": 5})
	h.parent("grant", vars{"minutes": 4})
	h.play("roblox", 7*time.Minute)
	h.parent("home", nil).shows("7 min of 9 min", "2 min left")
}
