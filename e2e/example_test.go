package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

func flashCards() string { return filepath.Join(windowtest.Root(), "examples", "flash-cards") }

// tutor returns the steps of a model that follows the example's prompt, for a
// deck of one card. The question's card is the very one in the prompt.
func tutor(t *testing.T) (ask, right, wrong []llmtest.Step) {
	prompt, err := os.ReadFile(filepath.Join(flashCards(), "prompt.md"))
	if err != nil {
		t.Fatal(err)
	}
	question := strings.NewReplacer("QUESTION", "What is the capital of France?", "2 of 5", "1 of 1", `"value": 1, "max": 5`, `"value": 0, "max": 1`).
		Replace(string(regexp.MustCompile("(?s)```json(.*?)```").FindSubmatch(prompt)[1]))
	const france = `{"front": "capital of France", "back": "Paris"}`
	turn := func(changes, global, assist, reply string) []llmtest.Step {
		return []llmtest.Step{{Calls: []llmtest.Call{
			{Name: "set_variables", Args: `{"changes": {` + changes + `}}`},
			{Name: "show_card", Args: `{"slot": "global", "card": ` + global + `}`},
			{Name: "show_card", Args: `{"slot": "assist", "card": ` + assist + `}`},
		}}, llmtest.Say(reply)}
	}
	score := func(right int) string {
		return fmt.Sprintf(`{"type": "Chart.Donut", "title": "Your score", "data": [{"legend": "Right", "value": %d}, {"legend": "Missed", "value": %d}]}`, right, 1-right)
	}
	return turn(`"state": "asking", "deck": [`+france+`]`, question, "null", "Here is your first card."),
		turn(`"state": "finished", "deck": [], "right": 1`, score(1), `{"actions": ["New topic"]}`, "That is right."),
		turn(`"state": "finished", "deck": [], "missed": [`+france+`]`, score(0), `{"actions": ["New topic", "Practise the missed cards"]}`, "It is Paris.")
}

func TestExamplePlaysARoundInTheWindow(t *testing.T) {
	t.Parallel()
	ask, right, _ := tutor(t)
	model := llmtest.New(t, append(ask, right...)...)
	d := windowtest.New(t)
	d.Env = append(d.Env, model.Env()...)
	d.Run("agentforge", "install", flashCards())

	app := d.Open("run", "flash-cards")
	app.Click("Quiz me on the capitals of Europe")
	app.WaitText("What is the capital of France?")
	app.WaitText("Here is your first card.")
	app.Fill("Your answer", "Paris")
	app.Click("Check")
	app.WaitText("That is right.")
	app.WaitText("Your score")
	if answer := model.Requests()[2]; !answer.Contains(`"back":"Paris"`) || answer.Contains("Skill: mnemonics") {
		t.Errorf("want the deck and no skill in %s", answer.Body)
	}

	model.Add(llmtest.Say("Picture a pair of ice skates."))
	app.Say("Give me a memory trick")
	app.WaitText("ice skates")
	if !model.Requests()[4].Contains("Skill: mnemonics") {
		t.Error("the skill was not given")
	}
}

func TestExamplePassesItsEvalsWithAModelThatFollowsThePrompt(t *testing.T) {
	t.Parallel()
	ask, right, wrong := tutor(t)
	model := llmtest.New(t, slices.Concat(ask, right, ask, ask, wrong)...)
	cmd := exec.Command(windowtest.Binary(t), "eval", flashCards(), "--home", t.TempDir())
	cmd.Env = model.Env()
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "3 of 3 passed") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestScaffoldWorksInTheWindowWithNoModel(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("the scaffold's server needs Node.js")
	}
	d := windowtest.New(t)
	d.Run("agentforge", "new", d.Path("notes"), "--server")
	app := d.Open("run", d.Path("notes"))
	app.WaitText("node server.mjs")
	app.Click("Allow")

	app.Fill("New note", "Buy *two* lemons")
	app.Click("Add")
	app.WaitText("Noted.")
	app.WaitGone("Nothing yet")

	app.Click("Delete all")
	app.Fill("PIN", "4821")
	app.Click("Continue")
	app.WaitText("All notes are deleted.")

	app.Fill("New note", "On the page")
	app.Click("Add")
	app.WaitGone("Nothing yet")
	app.Click("Open as a page")
	app.Frame("body > pre").WaitText("On the page")
}
