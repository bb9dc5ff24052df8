package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/harness/windowtest"
	"agentforge/mcpx/contract"
)

const planSchema = `{"type": "object", "properties": {
	"budget": {"type": "integer", "x-reads": "duration", "x-for": "day"},
	"bedtime": {"type": "string", "x-reads": "time", "x-for": "bedtime"},
	"hours": {"type": "string", "x-reads": "hours"},
	"lesson": {"type": "string"}, "pages": {"type": "number"}, "clear": {"type": "array"}}}`

// newPlanner is a notebook whose owner has a form. Saving it says how often
// that has been done, and with what.
func newPlanner(t *testing.T, expires string) *notebook {
	n := newNotebook(t)
	form := contract.Screen{Cards: &contract.Cards{Global: json.RawMessage(read(t, "testdata/plan.json"))}}
	n.server.AddTool(mcp.NewTool("form", mcp.WithReadOnlyHintAnnotation(true)), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultStructured(form, "done"), nil
	})
	var saves atomic.Int32
	n.server.AddTool(mcp.NewToolWithRawSchema("plan", "", json.RawMessage(planSchema)), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		said := fmt.Sprint("Save ", saves.Add(1), " ", r.GetArguments())
		return mcp.NewToolResultStructured(contract.Screen{Message: said}, said), nil
	})
	n.Write("notebook/app.toml", strings.NewReplacer(
		`on_open = "notes/home"`, `on_open = "notes/form"`,
		`tools = ["notes/home",`, `tools = ["notes/form", "notes/plan",`,
		`unlock = "notes/unlock"`, fmt.Sprintf("unlock = \"notes/unlock\"\nexpires = %q", expires),
	).Replace(read(t, n.dir+"/app.toml")))
	return n
}

func openPlanner(n *notebook) *windowtest.App {
	app := n.Open("run", n.dir)
	app.Click("Allow")
	waitField(app, "Budget", "1 h")
	return app
}

func control(label string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".card label")].find((label) => label.innerText.trim() === %q)?.control`, label)
}

func waitField(app *windowtest.App, label, text string) {
	app.Wait(fmt.Sprintf("%s?.value === %q", control(label), text))
}

// waitBeside waits for words that belong to one field.
func waitBeside(app *windowtest.App, label, words string) {
	app.Wait(fmt.Sprintf(`%s.closest(".card-field").innerText.includes(%q)`, control(label), words))
}

// typeInto uses real keys, since it is those that WebKit's own number box would filter.
func typeInto(n *notebook, app *windowtest.App, label, text string) {
	app.Wait(fmt.Sprintf("(%s.focus(), true)", control(label)))
	app.Key("ctrl+a", "BackSpace")
	n.Run("xdotool", "type", text)
	waitField(app, label, text)
}

// pointAt uses the real mouse.
func pointAt(n *notebook, app *windowtest.App, selector string, clicks int) {
	var at [2]int
	app.Eval(fmt.Sprintf(`((box) => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))(
		((element) => (element.scrollIntoView(), element.getBoundingClientRect()))(document.querySelector(%q)))`, selector), &at)
	n.Run("xdotool", "getactivewindow", "mousemove", "--window", "%1", fmt.Sprint(at[0]), fmt.Sprint(at[1]))
	n.Run("xdotool", "click", "--repeat", fmt.Sprint(clicks), "--delay", "120", "1")
}

func TestFieldsReadWhatPeopleType(t *testing.T) {
	n := newPlanner(t, "5m")
	app := openPlanner(n)
	for typed, echo := range map[string]string{"90 minutes": "1 h 30 min", "2 hours": "2 h", "1:45": "1 h 45 min", "1h20": "1 h 20 min", "2,5": "2 h 30 min"} {
		typeInto(n, app, "Budget", typed)
		waitBeside(app, "Budget", "= "+echo)
	}
	for _, c := range []struct{ label, typed, complaint, mended string }{
		{"Budget", "lots", "lots", "一个半小时"},
		{"Budget", "", "tick “No limit”", "一个半小时"},
		{"Budget", "30 hours", "The most is 24 h", "一个半小时"},
		{"Pages", "2 or 3", "in digits", ""},
		{"Pages", "0", "The least is 1", ""},
		{"Pages", "1,500", "Which do you mean?", "1,5"},
	} {
		typeInto(n, app, c.label, c.typed)
		app.Key("Return")
		waitBeside(app, c.label, c.complaint)
		app.Fill(c.label, c.mended)
	}
	typeInto(n, app, "Bedtime", "8:30")
	waitBeside(app, "Bedtime", "= 8:30 pm")
	typeInto(n, app, "Hours", "3-8")
	waitBeside(app, "Hours", "= 3:00 pm – 8:00 pm")
	typeInto(n, app, "Lesson", "8:30")
	app.Key("Return")
	waitBeside(app, "Lesson", "8:30 pm")
	app.Click("8:30 am")

	pointAt(n, app, ".style-positive", 2)
	app.WaitText("Save 1 map[bedtime:20:30 budget:90 hours:15:00-20:00 lesson:08:30 pages:1.5]")
	app.Click("Budget: No limit")
	app.Fill("Bedtime", "10:30 am")
	app.Click("Save")
	app.WaitText("Save 2 map[bedtime:10:30 clear:[budget] hours")
}

func TestAnyToolTakesTimesAsPeopleTypeThem(t *testing.T) {
	n := newPlanner(t, "5m")
	call := func(args string) (string, error) {
		out, err := n.Command("agentforge", "call", "--yes", n.dir, "notes/plan", args).CombinedOutput()
		return string(out), err
	}
	out, err := call(`{"budget": "1h30", "bedtime": "晚上八点半", "hours": "3-8"}`)
	if err != nil || !strings.Contains(out, "Save 1 map[bedtime:20:30 budget:90 hours:15:00-20:00]") {
		t.Errorf("%v: %s", err, out)
	}
	for args, want := range map[string]string{`{"budget": "lots"}`: "budget: ", `{"hours": "7-9"}`: "7:00 pm"} {
		if out, err := call(args); err == nil || !strings.Contains(out, want) {
			t.Errorf("%s: %v: %s", args, err, out)
		}
	}
}

func unlockPlanner(app *windowtest.App) {
	app.Click("Unlock")
	app.Wait(`document.querySelector("dialog:modal input")`)
	enterPIN(app, pin)
	app.WaitText("Owner")
}

func TestLeavingTheWindowLocksAndTheOwnerFindsTheirEditsAgain(t *testing.T) {
	n := newPlanner(t, "5m")
	tray := n.Tray()
	app := openPlanner(n)
	unlockPlanner(app)

	// A drop-down list and a file dialog are windows too, but the app's own.
	const aWhile = 2500 * time.Millisecond
	pointAt(n, app, ".card select", 1)
	time.Sleep(aWhile)
	n.Run("xdotool", "key", "Escape")
	app.Click("Browse")
	time.Sleep(aWhile)
	choosePath(n.Desktop, "Attachment", n.dir+"/prompt.md")
	waitField(app, "Attachment", n.dir+"/prompt.md")
	if !strings.Contains(app.Text(), "Owner") {
		t.Fatal("the app's own list or dialog ended the role")
	}

	app.Fill("Code", "4821")
	typeInto(n, app, "Budget", "an hour and")
	n.Write("diary/prompt.md", "You keep a diary.")
	n.Write("diary/app.toml", `name = "Diary"`)
	other := n.Start("run", n.Path("diary"))
	app.WaitGone("Owner")
	waitField(app, "Budget", "1 h")
	waitField(app, "Attachment", "")
	other.Stop()

	app.Close()
	waitWebviewFreed(n.Desktop, app)
	tray.Choose("Open")
	waitField(app, "Budget", "1 h")
	unlockPlanner(app)
	waitField(app, "Budget", "an hour and")
	waitField(app, "Code", "")
}

func TestARoleOutlastsItsIdleTimeWhileItsHolderTypes(t *testing.T) {
	n := newPlanner(t, "4s")
	app := openPlanner(n)
	unlockPlanner(app)
	app.Fill("Hours", "")
	const slowly = "from 3pm to 8pm"
	n.Run("xdotool", "type", "--delay", "800", slowly)
	waitField(app, "Hours", slowly)

	app.WaitGone("Owner")
	waitField(app, "Hours", "")
	unlockPlanner(app)
	waitBeside(app, "Hours", "= 3:00 pm – 8:00 pm")
}
