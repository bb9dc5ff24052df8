package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// workshop is a scripted model that plays the studio and all its team. Like a
// real one, each member acts only on what their own request holds.
type workshop struct {
	blueprint, plan string
	sources         map[string]string
	tries           bool // the reviewer presses a button whose effect is a criterion

	mu sync.Mutex
	// planted answers in a member's place, by member, task and the count of their requests about it.
	planted  map[string]llmtest.Step
	sittings map[string]int
}

func newWorkshop(t testing.TB) *workshop {
	load := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", "studio", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	w := &workshop{blueprint: string(load("blueprint.txt")), plan: string(load("plan.json")), sources: map[string]string{}, planted: map[string]llmtest.Step{}, sittings: map[string]int{}}
	for _, file := range txtar.Parse(load("sources.txtar")).Files {
		w.sources[file.Name] = string(file.Data)
	}
	return w
}

const hero, order = "src/sections/HeroSection.tsx", "src/sections/OrderForm.tsx"

// plant makes steps a member's next answers about a task.
func (w *workshop) plant(member, task string, steps ...llmtest.Step) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.planted, func(key string, _ llmtest.Step) bool { return strings.HasPrefix(key, member+task) })
	for i, step := range steps {
		w.planted[fmt.Sprint(member, task, w.sittings[member+task]+1+i)] = step
	}
}

// plantFaults has one coder write what does not compile, and another hide a button.
func (w *workshop) plantFaults() {
	w.plant("coder", "Welcome", writes(hero, strings.Replace(w.sources[hero], "</h1>", "</h2>", 1)))
	w.plant("coder", "Order", writes(order, strings.Replace(w.sources[order], "<button>", "<button hidden>", 1)))
}

func (w *workshop) sat(member, task string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sittings[member+task]
}

func writes(pathsAndTexts ...string) (s llmtest.Step) {
	for i := 0; i < len(pathsAndTexts); i += 2 {
		args, _ := json.Marshal(map[string]string{"path": pathsAndTexts[i], "content": pathsAndTexts[i+1]})
		s.Calls = append(s.Calls, llmtest.Call{Name: "write", Args: string(args)})
	}
	return s
}

func match(pattern, text string) string {
	if m := regexp.MustCompile(pattern).FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func memberOf(r llmtest.Request) string {
	for member, tool := range map[string]string{"planner": "assign", "voter": "vote", "coder": "write", "reviewer": "accept", "studio": "run_team"} {
		if r.Offers(tool) {
			return member
		}
	}
	return "analyst"
}

func (w *workshop) answer(r llmtest.Request) llmtest.Step {
	member, matter := memberOf(r), r.Messages[1].Text
	task := match(`# Task \d+: (.*)`, matter)
	w.mu.Lock()
	w.sittings[member+task]++
	step, planted := w.planted[fmt.Sprint(member, task, w.sittings[member+task])]
	w.mu.Unlock()
	if planted {
		return step
	}
	switch last := r.Last(); {
	case member == "analyst":
		return llmtest.Say(w.blueprint)
	case member == "planner":
		return llmtest.Use("assign", w.plan)
	case member == "voter":
		return llmtest.Use("vote", `{"side":"coder","reason":"The criteria do not ask for it."}`)
	case member == "coder":
		var files []string
		for path := range strings.SplitSeq(match(`may be written: (.*)`, matter), ", ") {
			text := w.sources[path]
			if task == "Menu" && path == "src/styles.css" { // it adds to what the theme's coder wrote
				text = match(`(?s)<file path="src/styles.css">\n(.*?)\n</file>`, matter) + w.sources["table.css"]
			}
			files = append(files, path, text)
		}
		return writes(files...)
	case member == "reviewer":
		_, checks, _ := strings.Cut(matter, "# Checks")
		if button := match(`(?i)a button "(.*?)"`, matter); button != "" && !strings.Contains(checks, "button "+button+"]") && !strings.Contains(checks, "Skipped") {
			return llmtest.Use("request_change", `{"kind":"behaviour","request":"The page has no button `+button+`."}`)
		}
		if button := match(`(?i)a button "(.*?)" shows`, matter); w.tries && button != "" {
			switch len(r.Messages) {
			case 2:
				return llmtest.Use("mcp_web_open_page", `{"url":"`+match(`To try it, open (\S+)`, checks)+`"}`)
			case 4:
				return llmtest.Use("mcp_web_click", `{"control":"`+button+`"}`)
			}
		}
		return llmtest.Use("accept", `{}`)
	case last.Role == "tool":
		return llmtest.Say(map[bool]string{true: "The blueprint is ready to look over.", false: last.Text}[strings.HasPrefix(last.Text, "Blueprint")])
	case strings.HasPrefix(last.Text, "Build it") || strings.HasPrefix(last.Text, "Change"):
		return llmtest.Use("run_team", `{"goal":"`+last.Text+`"}`)
	default:
		return llmtest.Use("mcp_studio_analyze_project_requirement", `{"description":"`+last.Text+`"}`)
	}
}

func (w *workshop) open(t testing.TB) (*windowtest.Desktop, *llmtest.Server) {
	d, model := windowtest.New(t), llmtest.NewFunc(t, w.answer)
	d.Env = append(d.Env, model.Env()...)
	return d, model
}
