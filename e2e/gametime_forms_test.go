package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

// call runs one of Game Time's tools as a parent's script would, and returns all that it printed.
func (f *family) call(tool, args string, flags ...string) (out string, ok bool) {
	cmd := f.Command("agentforge", append([]string{"call", "game-time-manager", tool, args}, flags...)...)
	cmd.Env = append(cmd.Env, "AGENTFORGE_PIN="+pin)
	printed, err := cmd.CombinedOutput()
	return string(printed), err == nil
}

func TestTheParentsFormsSaveWhatWasMeant(t *testing.T) {
	f := newFamily(t)
	app := f.setUp()
	app.Click("Rules")
	app.Fill("Whole week", "lots")
	app.Click("Save the rules")
	app.WaitText("not a length of time")
	app.Fill("Whole week", "3 hours")
	app.Fill("Monday", "90 minutes")
	app.Fill("School nights", "8:30")
	app.Fill("Hours on school days", "3-8")
	app.Fill("Hours at weekends", "10-11am")
	app.WaitText("= 1 h 30 min")
	app.Click("Save the rules")
	app.WaitText("New for Mia: 3 h a week. Monday 1 h 30 min")
	app.WaitText("20:30 on school nights, none at weekends")
	app.WaitText("15:00–20:00")
	app.WaitText("10:00–11:00")

	app.Click("Start from a preset")
	app.Click("Teenager")
	app.WaitText("Mia now: 3 h a week.")
	app.Click("Cancel")
	app.Click("Whole week: No limit")
	app.Click("Save the rules")
	app.WaitText("New for Mia: No weekly limit")

	app.Click("Games")
	app.Click("Change")
	app.Fill("Its own limit a day", "3/4 h")
	app.Click("Save")
	app.WaitText("at most 45 min a day")
	app.Click("Change")
	app.Click("No limit of its own")
	app.Click("Save")
	app.WaitText(gameFile + ", for Mia: counts as game time")
}

func TestTurningToAnotherChildAsksBeforeItLosesUnsavedRules(t *testing.T) {
	f := newFamily(t)
	app := f.setUp()
	if out, ok := f.call("add_child", `{"name": "Leo"}`); !ok {
		t.Fatal(out)
	}
	app.Click("Rules")
	app.WaitText("Mia's rules")
	app.Fill("Monday", "50 min")
	app.Click("Leo")
	app.WaitText("Leave without saving?")
	app.Click("Keep editing")
	app.Click("Save the rules")
	app.WaitText("Monday 50 min")

	app.Click("Leo")
	app.WaitText("Leo's rules")
	app.Fill("Monday", "an hour")
	app.WaitText("= 1 h")
	app.Click("Mia")
	app.Click("Discard changes")
	app.WaitText("Mia's rules")
	app.Click("Leo")
	app.WaitText("Leo's rules")
	if strings.Contains(app.Text(), "= 1 h") {
		t.Errorf("what was discarded came back: %s", app.Text())
	}
}

func TestAChildsGameEndsTheParentsViewThatSetUpLeftOpen(t *testing.T) {
	f := newFamily(t)
	app := f.setUp()
	f.start()
	app.WaitText("Hi, Mia")
	app.WaitGone("+30 min")
}

func TestAScriptIsAskedBeforeGameTimeReplacesAnything(t *testing.T) {
	f := newFamily(t)
	file, _ := json.Marshal(map[string]string{"path": f.Path("saved.json")})
	for _, step := range []struct {
		tool, args, flag, says string
		ok                     bool
	}{
		{"setup", `{"pin":"` + pin + `","child":"Mia"}`, "", "ready for Mia", true},
		{"set_rules", `{"weekly_minutes":"1h30","bedtime":"8:30"}`, "", "20:30", true},
		{"set_rules", `{"hours":"7-9"}`, "--yes", "7:00 am – 9:00 am or 7:00 pm – 9:00 pm", false},
		{"backup", string(file), "", "saved.json", true},
		{"backup", string(file), "", "already exists", false},
		{"backup", string(file), "--yes", "saved.json", true},
		{"set_rules", `{"preset":"teen"}`, "", "Mia now: 1 h 30 min a week", false},
		{"set_rules", `{"preset":"teen"}`, "--yes", "12 h a week", true},
		{"restore", string(file), "", "Mia afterwards: 1 h 30 min a week", false},
		{"grant", `{"minutes":"a quarter of an hour"}`, "", "15 min", true},
		{"add_child", `{"name":"Leo"}`, "", "Leo joins", true},
		{"remove_child", `{"child":"Leo"}`, "", "history stays", true},
		{"set_rules", `{"weekly_minutes":720}`, "", "stay as they are", true},
		{"restore", string(file), "--yes", "come back", true},
	} {
		if out, ok := f.call(step.tool, step.args, strings.Fields(step.flag)...); ok != step.ok || !strings.Contains(out, step.says) {
			t.Errorf("%s %s %s: succeeded = %t, want %t and %q in: %.400s", step.tool, step.args, step.flag, ok, step.ok, step.says, out)
		}
	}
}
