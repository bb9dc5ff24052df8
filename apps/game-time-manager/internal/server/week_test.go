package server

import (
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

// ofTwo sets up Mia, who is ten, and Leo, who is seven, on one account.
func (h *house) ofTwo() *house {
	h.setUp()
	h.parent("set_rules", vars{"preset": "school", "quiz_level": 5})
	h.parent("add_child", vars{"name": "Leo", "preset": "young"})
	return h
}

// sleepUntil leaves the computer asleep until a time of day.
func (h *house) sleepUntil(day rules.Date, hour, minute int) {
	h.sleep(day.At(rules.Clock(60*hour+minute), h.now().Location()).Sub(h.now()))
}

// turn is one child's go at a game, with the app open.
func (h *house) turn(child, game string, length time.Duration) {
	h.Helper()
	h.must("choose_player", vars{"child": child})
	p := h.pc.start(game)
	for ; length > 0 && h.pc.has(p); length -= engine.MaxTick {
		h.Sync(h.Context(), service.Self(), link.Report{})
		h.wait(engine.MaxTick)
	}
	h.pc.end(p)
	h.report(link.Report{})
}

func (h *house) reportOf(args vars) (r reportReply) {
	h.Helper()
	h.parent("report", args).into(&r)
	return r
}

// liveAWeek plays out Monday to Sunday.
func (h *house) liveAWeek(monday rules.Date) {
	h.sleepUntil(monday, 16, 0)
	h.turn("Mia", "minecraft", 45*time.Minute)
	h.turn("Leo", "roblox", 20*time.Minute)

	h.sleepUntil(monday.Add(1), 16, 30)
	h.turn("Leo", "roblox", 40*time.Minute) // closed after his 30, and a minute to save
	h.must("request_time", vars{"minutes": 15, "reason": "I was nearly at the top"})
	h.parent("answer", vars{"item": h.told("asked").ID, "answer": h.told("asked").Options[0].Answer})
	h.sleep(10 * time.Minute) // his break
	h.turn("Leo", "roblox", 10*time.Minute)

	h.sleepUntil(monday.Add(2), 17, 0)
	h.turn("Mia", "stardew-valley", 35*time.Minute)
	h.sitQuiz(3, nil)
	h.sitQuiz(2, func(int) bool { return true })
	h.turn("Mia", "minecraft", 20*time.Minute)

	h.sleepUntil(monday.Add(3), 20, 0)
	h.turn("Leo", "roblox", time.Minute) // after his bedtime
	h.setClock(-3 * time.Hour)
	h.setClock(3 * time.Hour)

	h.sleepUntil(monday.Add(5), 10, 0)
	h.turn("Mia", "minecraft", 50*time.Minute)
	h.turn("Leo", "supertuxkart", 25*time.Minute)
	h.sleepUntil(monday.Add(6), 15, 0)
	h.turn("Mia", "stardew-valley", 40*time.Minute)
}

func minutesOf(seconds int) int { return (seconds + 30) / 60 }

func TestAFamilysWeekAddsUpInTheReports(t *testing.T) {
	t.Parallel()
	h := newHouse(t, wednesday()).ofTwo()
	h.liveAWeek("2027-01-18")

	mia, leo := h.reportOf(vars{"child": "Mia"}), h.reportOf(vars{"child": "leo"})
	equal(t, "the week", mia.From+" "+mia.To, "2027-01-18 2027-01-24")
	equal(t, "Mia's minutes", minutesOf(mia.UsedSeconds), 45+35+20+50+40)
	equal(t, "her Minecraft", minutesOf(mia.Games["Minecraft"]), 45+20+50)
	equal(t, "what she earned", mia.EarnedSeconds, 6*60)
	equal(t, "Leo's minutes", minutesOf(leo.UsedSeconds), 20+31+10+25)
	equal(t, "what he was given", leo.GrantedSeconds, 15*60)
	equal(t, "the month", h.reportOf(vars{"period": "month"}).UsedSeconds, mia.UsedSeconds+leo.UsedSeconds)
	equal(t, "Monday", minutesOf(h.reportOf(vars{"period": "day", "back": 6}).UsedSeconds), 65)

	h.parent("report", nil).shows("Chart.VerticalBar", "Chart.Donut", "I was nearly at the top", "Refused or closed (2)", "Gaps and clock changes", "Quiz answers")
	h.parent("report", vars{"period": "day"}).shows("Chart.Timeline", `"from":900`)
	h.parent("report", vars{"back": 1}).shows("No play in this time")
	h.sleep(24 * time.Hour)
	h.parent("report", nil).shows("Chart.Line")

	h.must("choose_player", vars{"child": "Mia"})
	own := h.must("report", vars{"back": 1})
	own.shows("3 h 10 min")
	for _, others := range []string{"Leo", "Roblox", "nearly at the top", "clock changes", "report_files"} {
		if strings.Contains(own.text+string(own.json), others) {
			t.Errorf("Mia's own report has %q", others)
		}
	}
	h.call("report", vars{"child": "Leo"}).refused("only your own")
}
