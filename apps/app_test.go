package apps

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"agentforge/internal/phrase"
)

const everyKey = `name = "Reading Log"
version = "1.0.0"
description = "Keeps track of books read"

[window]
width = 900
height = 600
resizable = false
minimize_to_tray = true
devtools = true
panel_share = 0.6

[agent]
model = "education"
temperature = 0
max_tokens = 100
context_tokens = 8000
max_history_messages = 10
max_steps = 5
prompt_file = './prompt.md'
on_open = "books/home"
suggestions = ["Add a book"]
strategy = "plan"
workspace = true
cards = false
memory = false
max_turn_tokens = 9000
max_turn_cost = 0.5
undo_tasks = 3

[variables]
state = "idle"
book = { title = "Emma", pages = [1, 2] }

[states]
idle = ["reading"]
reading = ["idle", "done"]
done = []

[tools]
allow = ["books/*"]
deny = ["books/burn"]
confirm = ["books/lend"]

[roles.reader]
default = true
tools = ["books/home"]

[roles.owner]
title = "Owner"
tools = ["*"]
unlock = "books/unlock"
lock = "books/lock"
expires = "2m"
model = "ui"
reads_all = true

[tray]
status = "books://status"
quit_role = "owner"

[cards]
image_hosts = ["covers.example.org"]

[translations.zh]
"Owner" = "主人"

[settings]
shelf = { size = 3 }
`

func folder(manifest, prompt string) fstest.MapFS {
	return fstest.MapFS{"app.toml": {Data: []byte(manifest)}, "prompt.md": {Data: []byte(prompt)}}
}

func mustLoad(t *testing.T, manifest, prompt string) *App {
	t.Helper()
	app, err := Load("test", folder(manifest, prompt))
	if err != nil {
		t.Fatal(err)
	}
	return app
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestATeamsKeysAndPromptsAreRead(t *testing.T) {
	files := folder(`name = "Press"
[team]
planner = "plan.md"
coder = "code.md"
reviewer = "review.md"
start = "site/start"
read = "site/read"
write = "site/write"
checks = ["site/check"]
review = ["site/try"]
finish = "site/finish"
rounds = 2
parallel = 4`, "Hello")
	for _, role := range []string{"plan", "code", "review"} {
		files[role+".md"] = &fstest.MapFile{Data: []byte("You " + role)}
	}
	app, err := Load("test", files)
	if err != nil {
		t.Fatal(err)
	}
	want := Team{
		Planner: "You plan", Coder: "You code", Reviewer: "You review", Start: "site/start", Read: "site/read", Write: "site/write",
		Checks: []string{"site/check"}, Review: []string{"site/try"}, Finish: "site/finish", Rounds: 2, Parallel: 4,
	}
	if diff := cmp.Diff(want, app.Team); diff != "" {
		t.Error(diff)
	}
}

func TestEveryKeyIsRead(t *testing.T) {
	want := Manifest{
		Name: "Reading Log", Version: "1.0.0", Description: "Keeps track of books read",
		Window: Window{Width: 900, Height: 600, MinimizeToTray: true, Devtools: true, PanelShare: 0.6},
		Agent: Agent{
			Model: "education", Temperature: new(0.0), MaxTokens: 100, ContextTokens: 8000, MaxHistoryMessages: 10,
			MaxSteps: 5, PromptFile: "prompt.md", OnOpen: "books/home", Suggestions: []string{"Add a book"},
			Strategy: Plan, Workspace: true, Summaries: true, MaxTurnTokens: 9000, MaxTurnCost: 0.5, UndoTasks: 3,
		},
		Variables: map[string]json.RawMessage{"state": []byte(`"idle"`), "book": []byte(`{"pages":[1,2],"title":"Emma"}`)},
		States:    map[string][]string{"idle": {"reading"}, "reading": {"idle", "done"}, "done": {}},
		Tools:     Tools{Allow: []string{"books/*"}, Deny: []string{"books/burn"}, Confirm: []string{"books/lend"}},
		Roles: map[string]Role{
			"reader": {Default: true, Title: "reader", Tools: []string{"books/home"}},
			"owner": {
				Title: "Owner", Tools: []string{"*"}, Unlock: "books/unlock", Lock: "books/lock",
				Expires: 2 * time.Minute, Model: "ui", ReadsAll: true,
			},
		},
		Tray:         Tray{Status: "books://status", QuitRole: "owner"},
		Team:         Team{Rounds: 3, Parallel: 3},
		Cards:        Cards{ImageHosts: []string{"covers.example.org"}},
		Translations: map[string]map[string]string{"zh": {"Owner": "主人"}},
		Settings:     []byte(`{"shelf":{"size":3}}`),
	}
	app := mustLoad(t, everyKey, "Hello")
	if diff := cmp.Diff(want, app.Manifest); diff != "" {
		t.Error(diff)
	}
	if got := app.Translate(phrase.In("zh"), "Owner") + app.Translate(phrase.In("zh"), "Reader") + app.DefaultRole(); got != "主人Readerreader" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheNameIsRequired(t *testing.T) {
	app := mustLoad(t, `name = "A"`, "Hello")
	if app.Agent.Model != "orchestrator" || !app.Agent.Cards || !app.Window.Resizable || string(app.Settings) != "{}" {
		t.Errorf("the defaults are not filled in: %+v", app.Manifest)
	}
}

func TestGuardedRoleAlwaysExpires(t *testing.T) {
	app := mustLoad(t, strings.Replace(everyKey, `expires = "2m"`, "", 1), "")
	if got := app.Roles["owner"].Expires; got != defaultExpiry {
		t.Errorf("it expires after %v", got)
	}
}

func TestFilesSavedOnWindowsReadTheSame(t *testing.T) {
	const prompt = "第一行\nsecond\n"
	want := mustLoad(t, everyKey, prompt)
	for name, save := range map[string]func(string) (string, error){
		"UTF-8 with a BOM": unicode.UTF8BOM.NewEncoder().String,
		"UTF-16":           unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
	} {
		manifest, _ := save(strings.ReplaceAll(everyKey, "\n", "\r\n"))
		text, _ := save(strings.ReplaceAll(prompt, "\n", "\r\n"))
		got := mustLoad(t, manifest, text)
		if diff := cmp.Diff(want.Manifest, got.Manifest) + cmp.Diff(prompt, got.Prompt); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestFaultNamesFileLineAndKey(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"width", "widht", `app.toml:6: unknown key "widht"; did you mean "width"?`},
		{"[window]", "[windows]", `app.toml:5: unknown key "windows"; did you mean "window"?`},
		{"900", `"900"`, `app.toml:6: "window.width" must be a whole number`},
		{"900", "-1", `app.toml:6: window.width: -1 is out of range`},
		{`"1.0.0"`, `"1.0.0`, `app.toml:2:`},
		{`name = "Reading Log"`, "", `app.toml: name: the app needs a name`},
		{"temperature = 0", "temperature = nan", `app.toml:15: agent.temperature: NaN is out of range`},
		{"./prompt.md", "promt.md", `app.toml:20: agent.prompt_file: the prompt "promt.md" is missing`},
		{"./prompt.md", `..\secret.md`, `app.toml:20: agent.prompt_file: "..\\secret.md" is outside`},
		{`"plan"`, `"plans"`, `app.toml:23: agent.strategy: unknown strategy "plans"; did you mean "plan"?`},
		{`state = "idle"`, `state = "idel"`, `app.toml:32: variables.state:`},
		{`"books/burn"`, `"burn"`, `app.toml:42: tools.deny: "burn" matches no tool`},
		{"default = true", "", `one role needs default = true`},
		{`"2m"`, "120", `app.toml:54: "roles.owner.expires" must be a duration`},
		{`"2m"`, `"-2m"`, `app.toml:54: roles.owner.expires:`},
		{`quit_role = "owner"`, `quit_role = "ownr"`, `app.toml:60: tray.quit_role: there is no role "ownr"; did you mean "owner"?`},
		{"covers.example.org", "a.org; script-src *", `app.toml:63: cards.image_hosts:`},
		{"size = 3", "size = inf", `app.toml:68: settings:`},
		{"3 }", "3 }\n[[offer]]\ntool = 'add'\n[[offer]]\ntool = 'books/add'", `app.toml:71: offer.tool: write one tool`},
		{"3 }", "3 }\n[[offer]]\ntool = 'books/add'\nas = 'a book'", `app.toml:72: offer.as: a name has`},
		{"3 }", "3 }\n[[offer]]\ntool = 'books/add'\n[[offer]]\ntool = 'books/add'", `app.toml:73: offer.tool: "books/add" is offered already`},
	} {
		_, err := Load("test", folder(strings.Replace(everyKey, c.from, c.to, 1), ""))
		wantError(t, err, c.want)
	}
}

func TestLintFindsUnknownVariablesAndUnreachableStates(t *testing.T) {
	manifest := strings.Replace(everyKey, `["idle", "done"]`, `["idle", "dome"]`, 1)
	faults, warnings := mustLoad(t, manifest, "{{state}} {{book.title}} {{DATE(2020)}}\n{{ stat }} {{other}}").Lint()
	if len(faults) != 3 || len(warnings) != 1 {
		t.Errorf("got faults %q and warnings %q", faults, warnings)
	}
	all := errors.Join(append(faults, warnings...)...)
	wantError(t, all, `prompt.md:2: unknown variable "stat"; did you mean "state"?`)
	wantError(t, all, `prompt.md:2: unknown variable "other"; give it a first value`)
	wantError(t, all, `app.toml:38: states.done: unreachable state "done"`)
	wantError(t, all, `"dome" has no line of its own, so nothing can follow it; did you mean "done"?`)
}

func TestLintFindsServersThatMcpJSONLacks(t *testing.T) {
	app := mustLoad(t, everyKey, "")
	if faults, warnings := app.LintServers([]string{"books"}); len(faults)+len(warnings) > 0 {
		t.Errorf("got %q and %q", faults, warnings)
	}
	faults, warnings := app.LintServers([]string{"book"})
	wantError(t, errors.Join(faults...), `app.toml:21: agent.on_open: mcp.json has no server "books"; did you mean "book"?`)
	wantError(t, errors.Join(warnings...), `tools.allow`)
}

func TestLintSaysWhatARoleLacks(t *testing.T) {
	app := mustLoad(t, `name = "Bank"
agent.context = "bank/briefing"
roles.child = { default = true, tools = ["records/find_entry", "records/add_entry"] }
roles.parent = { tools = ["bank/*"] }`, "Help.")
	_, warnings := app.Lint()
	_, more := app.LintServers([]string{"bank"})
	if len(warnings) != 1 || len(more) != 1 {
		t.Fatalf("got %q and %q", warnings, more)
	}
	wantError(t, warnings[0], `roles.child.tools: add "bank/briefing"`)
	wantError(t, more[0], `add a [records.NAME] table`)
}

func TestRenderFillsEachVariableOnce(t *testing.T) {
	app := mustLoad(t, everyKey, "{{a}}|{{ n }}|{{book}}|{{book.title}}|{{gone}}|{{名字}}|{{not a name}}")
	got := app.Render(map[string]json.RawMessage{
		"a": []byte(`"{{n}}"`), "n": []byte(`2`), "book": []byte(`{ "title": "Emma" }`), "名字": []byte(`"小明"`),
	})
	if want := `{{n}}|2|{"title":"Emma"}|Emma||小明|{{not a name}}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyListedMovesAreAllowed(t *testing.T) {
	app := mustLoad(t, everyKey, "")
	for _, move := range [][2]string{{"idle", "reading"}, {"idle", "idle"}, {"from an older version", "done"}} {
		if err := app.CheckMove(move[0], move[1]); err != nil {
			t.Errorf("%q: %v", move, err)
		}
	}
	wantError(t, app.CheckMove("idle", "done"), `from "idle" it may move to "reading"`)
	wantError(t, app.CheckMove("idle", ""), `cannot move`)
	wantError(t, app.CheckMove("done", "idle"), `"done" is final`)
	wantError(t, app.CheckMove("old", "older"), `no state "older"`)
	if err := mustLoad(t, `name = "A"`, "").CheckMove("a", "b"); err != nil {
		t.Errorf("with no [states]: %v", err)
	}
}

func TestMatch(t *testing.T) {
	for pattern, want := range map[string]bool{
		"*": true, "books/*": true, "*/add": true, "books/add": true, "books/a*": true, "b*s/*d": true,
		"": false, "books": false, "add": false, "books/ad": false, "book/*": false, "books/add*d": false, "books/ad?": false,
	} {
		if got := Match([]string{pattern}, "books/add"); got != want {
			t.Errorf("%q: got %v", pattern, got)
		}
	}
}

func TestFoldersOfTheSameNameKeepTheirOwnData(t *testing.T) {
	var ids []string
	for range 2 {
		dir := filepath.Join(t.TempDir(), "My App")
		if err := os.CopyFS(dir, folder(`name = "A"`, "")); err != nil {
			t.Fatal(err)
		}
		app, err := LoadDir(dir)
		if err != nil {
			t.Fatal(err)
		}
		t.Chdir(dir)
		if again, err := LoadDir("."); err != nil || again.ID != app.ID {
			t.Errorf("the same folder by another path is %v, %v", again, err)
		}
		ids = append(ids, app.ID)
	}
	if ids[0] == ids[1] || !strings.HasPrefix(ids[0], "my-app-") {
		t.Errorf("got %q", ids)
	}
}

func TestSlug(t *testing.T) {
	for name, want := range map[string]string{
		" Reading  Log! ": "reading-log", "../../x": "x", "Cafe\u0301": "café", "读书 记录": "读书-记录", "किताब": "किताब", "?": "app",
	} {
		if got := Slug(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyKey, "You are {{state}}, with {{book.title}}.")
	f.Add("name = 'a'\n[[roles]]\nx.y = {z = [1, 2.5, 1979-05-27]}\n", "")
	f.Fuzz(func(t *testing.T, manifest, prompt string) {
		app, err := Load("a", fstest.MapFS{ManifestFile: {Data: []byte(manifest)}, "prompt.md": {Data: []byte(prompt)}})
		if err != nil {
			if !strings.Contains(err.Error(), ManifestFile) && !strings.Contains(err.Error(), "prompt.md") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		app.Lint()
		app.Render(app.Variables)
		if _, err := json.Marshal(app.Manifest); err != nil || strings.TrimSpace(app.Name) == "" {
			t.Fatalf("%+v was loaded: %v", app.Manifest, err)
		}
	})
}
