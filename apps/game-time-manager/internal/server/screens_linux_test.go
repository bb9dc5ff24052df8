package server

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
	"agentforge/internal/home"
	"agentforge/internal/phrase"
)

var pictures = flag.String("screens", "", "save a picture of every screen in this `folder`")

// TestEveryScreen opens the real window on a family's last weeks, and takes the pictures for the docs.
func TestEveryScreen(t *testing.T) {
	if *pictures == "" {
		t.Skip("it takes minutes; ask for it with -screens FOLDER")
	}
	for _, look := range []struct{ language, theme, size string }{
		{"en", "light", "full"}, {"zh", "dark", "full"}, {"en", "dark", "small"}, {"zh", "light", "small"},
	} {
		name := look.language + "-" + look.theme + "-" + look.size
		t.Run(name, func(t *testing.T) {
			d := windowtest.New(t)
			d.Write("agentforge/settings.toml", fmt.Sprintf("language = %q\ntheme = %q\nanimations = false\n", look.language, look.theme))
			d.Env = append(d.Env, llmtest.New(t).Env()...)
			v := visitTo{t: t, words: phrase.In(look.language), prefix: filepath.Join(*pictures, name), small: look.size == "small", d: d}
			livedIn(t, d, 2)
			v.open()
			v.everywhere()

			v.d = windowtest.New(t)
			v.d.Run("cp", d.Path("agentforge/settings.toml"), v.d.Home)
			v.open()
			v.shoot("setup", "Welcome to Game Time")
		})
	}
}

// livedIn leaves in a desktop's home the records of some weeks and an afternoon, which is now.
func livedIn(t *testing.T, d *windowtest.Desktop, weeks int) *house {
	now := time.Now().UTC()
	h := newHouse(t, now.AddDate(0, 0, -30))
	h.config.Dir, h.config.Spare = filepath.Join(home.At(d.Home).AppData("game-time-manager"), "gametime"), filepath.Join(d.Home, "guard.json")
	h.config.Scope = d.Path("")
	h.ofTwo()
	h.parent("add_child", vars{"name": "Sam", "preset": "teen", "pin": "1515"})
	h.parent("set_rules", vars{"child": "Sam", "carry_over_minutes": 120, "hours": "16:00-21:30", "weekend_hours": "9am-11pm", "wednesday_hours": "none"})
	h.parent("set_family", vars{"time_zone": fmt.Sprintf("UTC%+03d:00", (17-now.Hour()+10+24)%24-10)})
	h.parent("add_game", vars{"name": "Moonrace", "path": d.Write("Games/Moonrace", "#!/bin/sh\nsleep 600\n")})
	today := rules.DateOf(now.In(h.now().Location()))
	for back := weeks; back > 0; back-- {
		h.liveAWeek(today.Monday().Add(-7 * back))
	}
	for day := today.Monday(); day < today; day = day.Add(1) {
		h.sleepUntil(day, 16, 10)
		h.turn("Mia", []string{"minecraft", "added-moonrace"}[day.Weekday()%2], minutes(35+day.Weekday()*7%20))
		h.turn("Leo", "roblox", minutes(28-day.Weekday()*9%16))
	}
	for _, it := range h.inbox() {
		h.parent("answer", vars{"item": it.ID, "answer": it.Options[0].Answer})
	}
	h.sleepUntil(today, 15, 40)
	h.turn("Mia", "minecraft", 24*time.Minute)
	h.sitQuiz(5, func(n int) bool { return n == 2 })
	next := &quiz.Turn{Level: 5}
	for next.Question(phrase.In("en")).Figure == "" {
		next.Seed++
	}
	mia := h.Snapshot().PlayerID(service.Self())
	progress := h.Snapshot().Device.Players[mia].Quiz
	progress.Open = next
	h.KeepQuiz(t.Context(), mia, progress, rules.Tally{})
	h.parent("set_rules", vars{"child": "Mia", "carry_over_minutes": 30, "monday_hours": "4-6pm", "thursday_hours": "7-8am, 3-7pm"})
	h.parent("add_chore", vars{"name": "Feed the cat", "minutes": 5, "pay_at_once": true})
	h.parent("add_chore", vars{"name": "Homework", "minutes": 15, "child": "Mia"})
	h.parent("add_chore", vars{"name": "Dishes", "minutes": 0, "child": "Sam", "first": true})
	h.must("claim_chore", vars{"chore": "Homework"})
	h.parent("grant", vars{"child": "Mia", "minutes": 10})
	h.parent("set_rules", vars{"child": "Mia", "budget": "video", "preset": "school"})
	h.sit(link.Report{Tabs: []string{"youtube"}}, 7*time.Minute)
	h.parent("set_rules", vars{"child": "Leo", "daily_minutes": 30})
	h.turn("Leo", "roblox", 30*time.Minute)
	h.must("request_time", vars{"minutes": 15, "reason": "I tidied my room"})
	h.sleep(time.Until(h.now()).Abs() - time.Minute)
	if err := h.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	return h
}

// A visitTo the app presses buttons by their English names.
type visitTo struct {
	*windowtest.App
	t      *testing.T
	d      *windowtest.Desktop
	words  *phrase.Language
	prefix string
	small  bool
	taken  int
	// read, if set, is given each screen in place of a picture.
	read func(screen string)
}

const panel = `document.querySelector(".card[data-slot=global]")`

func (v *visitTo) say(english string) string {
	return v.words.Say(english, "name", "Mia")
}

// press clicks the card's first button of each name, and waits for the card that follows.
func (v *visitTo) press(names ...string) {
	for _, name := range names {
		v.Wait(fmt.Sprintf(`(b => b && (window.before = %s.firstChild, b.click(), true))([...%[1]s.querySelectorAll("button")].find(b => b.innerText.trim() === %q))`, panel, v.say(name)))
		v.Wait(panel + "?.firstChild !== window.before")
	}
}

// shoot takes a picture of each windowful of the card, once it says text.
func (v *visitTo) shoot(name, text string) {
	v.WaitText(v.say(text))
	v.checkAccess(name)
	if v.read != nil {
		v.read(name)
		return
	}
	v.Eval("document.activeElement.blur()", nil) // the test's own typing would leave a focus ring
	v.taken++
	for part, more := 'a', true; more; part++ {
		v.Screenshot(fmt.Sprintf("%s-%02d%c-%s.png", v.prefix, v.taken, part, name))
		v.Eval(fmt.Sprintf("(c => { const top = c.scrollTop; c.scrollTop += c.clientHeight - 40; return c.scrollTop > top + 20 })(%s)", panel), &more)
	}
}

// checkAccess fails on whatever axe-core calls serious, and on anything that is wider than the card.
func (v *visitTo) checkAccess(screen string) {
	var loaded bool
	if v.Eval("window.axe !== undefined", &loaded); !loaded {
		source, err := os.ReadFile(filepath.Join(windowtest.Root(), "node_modules/axe-core/axe.min.js"))
		if err != nil {
			v.t.Fatal(err)
		}
		for part := range slices.Chunk([]rune(string(source)), 20_000) { // the inspector takes no longer message
			quoted, _ := json.Marshal(string(part))
			v.Eval(fmt.Sprintf(`void (window.source = (window.source ?? "") + %s)`, quoted), nil)
		}
		v.Eval("void (0, eval)(window.source)", nil)
	}
	var faults []string
	v.Eval(`axe.run().then(r => r.violations.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html))`, &faults)
	var spills bool
	if v.Eval(fmt.Sprintf("(c => c.scrollWidth > c.clientWidth)(%s)", panel), &spills); spills || len(faults) > 0 {
		v.t.Errorf("%s: too wide: %t; faults: %q", screen, spills, faults)
	}
}

func (v *visitTo) open() {
	if v.App = v.d.Open(); v.small {
		v.d.Run("xdotool", "getactivewindow", "windowsize", "480", "400")
	}
}

func (v *visitTo) everywhere() {
	v.shoot("choose", "Who is playing?")
	v.press("I'm ${name}")
	v.shoot("child", "Your games")
	v.Click(v.say("My picture"))
	v.shoot("look", "My colour")
	v.press("Done", "Ask for more")
	v.shoot("ask", "How much?")
	v.press("Back", "My week")
	v.shoot("my-week", "By game")
	v.press("Back", "Earn time")
	v.shoot("quiz", "How many questions?")
	v.press("5 questions")
	v.shoot("question", "Your answer")
	v.Fill(v.say("Your answer"), "1")
	v.press("Check")
	v.shoot("mark", "Next question")
	v.press("Stop for now", "Switch player")
	v.Click(v.words.Say("I'm ${name}", "name", "Leo"))
	v.shoot("spent", "Your games")

	v.Click(v.say("Parents"))
	v.Fill(v.say("Parent PIN"), parentPIN)
	v.Eval(`document.querySelector("dialog form").requestSubmit()`, nil)
	v.shoot("today", "Inbox")
	for _, stop := range [][]string{
		{"changes", "Undo", "Changes"}, {"chores", "Add a chore", "Chores"}, {"granted", "Inbox", "Today", "+15 min"},
		{"time", "Special days", "More…"}, {"special", "What kind?", "Add special days"},
		{"week", "Each day", "Reports"}, {"month", "Each day", "Month"}, {"day", "When", "Day"},
		{"files", "Weekly page", "Print, export or back up"},
		{"rules", "Bedtime and hours", "Rules"}, {"video", "Bedtime and hours", "Video"}, {"screen", "Bedtime and hours", "Screen time"},
		{"games", "Add a game", "Games"}, {"game", "Not a game", "Change"}, {"add", "Its program", "Back", "Add a game"},
		{"family", "This computer", "Family"}, {"details", "Other apps", "Change"}, {"new-child", "Your child's name", "Back", "Add a child"},
		{"protection", "What is not covered", "Protection"},
	} {
		v.press(stop[2:]...)
		v.shoot(stop[0], stop[1])
	}
	v.press("Reports", "Print, export or back up")
	v.Click(v.say("Save and open"))
	v.Fill(v.say("File"), v.prefix+"-week.html")
	v.shoot("print", "File")
	v.Click(v.say("Save and open"))
	v.WaitText("-week.html")
}
