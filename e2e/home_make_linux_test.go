package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

var keepHome = flag.String("keep-home", "", "save a home in testdata/homes, as made by the release of this `version`")

// TestKeepAHome uses all four apps as a family would, and saves their folder:
//
//	AGENTFORGE_TEST_BINARY=RELEASE go test ./e2e -run KeepAHome -keep-home 1.0.0
func TestKeepAHome(t *testing.T) {
	if *keepHome == "" {
		t.Skip("it runs only with -keep-home")
	}
	h := newHousehold(t)
	h.Write("agentforge/settings.toml", keptSettings)
	h.useAssistant()
	h.useChess()
	h.useStudio()
	kept := keptHome{RecoveryCode: h.useGameTime()}
	for _, p := range slices.Concat(chessProbes, familyProbes, pastProbes(0), todayProbes) {
		kept.Answers = append(kept.Answers, keptAnswer{p.String(), h.probe(p)})
	}
	kept.Inbox, kept.Sheet = h.inboxKinds(), h.sheet()
	h.do(pin, "backup", fmt.Sprintf(`{"path": %q}`, h.Path(backupFile)))
	h.endGuard(syscall.SIGTERM)

	kept.Setting = setting{"/home/family", "1000", h.now.Noon}
	away := move{h.now, kept.Setting}
	away.apply(t, h.Path(""))
	base := filepath.Join(windowtest.Root(), "e2e/testdata/homes", *keepHome)
	must(t, os.MkdirAll(filepath.Dir(base), 0o755))
	h.Run("tar", "-czf", base+".tar.gz", "--owner=0", "--group=0", "--numeric-owner", "--sort=name",
		"--exclude=agentforge/logs", "--exclude=agentforge/run", "agentforge", "papers", backupFile)
	if strings.Contains(h.Run("gzip", "-dc", base+".tar.gz"), h.Path("")) {
		t.Errorf("the home holds the path %s", h.Path(""))
	}
	text, err := json.MarshalIndent(kept, "", "  ")
	must(t, err)
	must(t, os.WriteFile(base+".json", []byte(away.place(string(text))+"\n"), 0o644))
}

const keptSettings = `# The family's computer
default_app = "chess-game"
theme = "dark"

[models]
summary = "ollama/kept-model"

[model_options."ollama/kept-model"]
context_tokens = 16384
input_price = 0.5

[limits]
daily_tokens = 5000000
`

func (h *household) useAssistant() {
	h.Write("papers/list.txt", "eggs\n")
	h.Write("papers/old.txt", "an old letter\n")
	h.ask([]llmtest.Step{
		llmtest.Use("remember", `{"situation":"making tea","action":"add oat milk","expected":"they like it"}`), llmtest.Say("Noted."),
	}, "assistant", "I take oat milk in my tea", "--dir", h.Path("papers"))

	model := llmtest.New(h.t, llmtest.Use("mcp_files_write_file", `{"path":"list.txt","content":"eggs\nflour\n"}`), llmtest.Say("Added."))
	h.allowAlways(model, "assistant", "Add flour to the list", "--new", "--dir", h.Path("papers"))
	h.ask([]llmtest.Step{
		llmtest.Use("mcp_files_delete_file", `{"path":"old.txt"}`),
		llmtest.Use("mcp_files_move_file", `{"path":"list.txt","to":"厨房/list.txt"}`), llmtest.Say("All is tidy."),
	}, "assistant", "整理一下这个文件夹", "--yes", "--dir", h.Path("papers"))

	h.Run("agentforge", "install", filepath.Join(windowtest.Root(), "e2e/testdata/vault"))
	h.allowAlways(llmtest.New(h.t, openVault...), "vault", "Open up")
}

func (h *household) allowAlways(model *llmtest.Server, args ...string) {
	c := openConsole(h.t, model, h.Home, append([]string{"ask"}, args...)...)
	c.answer("[a]lways", "a")
	c.check(c.cmd.Wait())
}

func (h *household) useChess() {
	chess := func(tool, args string) { h.Run("agentforge", "call", "chess-game", tool, args, "--yes") }
	play := func(moves ...string) {
		for _, m := range moves {
			chess("move", fmt.Sprintf(`{"move": %q}`, m))
		}
	}
	chess("lesson", `{"id": "rook"}`)
	play("Rxd5")
	chess("lesson", `{"id": "rook", "step": 2}`)
	play("Rxb4")
	chess("new_game", `{"color": "white", "elo": 400, "seed": 1}`)
	play("e4", "Nf3")
	chess("resign", `{}`)
	chess("import_pgn", `{"text": "[White \"小明\"]\n[Black \"Mia\"]\n\n1. f3 e5 2. g4 {Too bold} Qh4# 0-1"}`)
	chess("new_game", `{"color": "both"}`)
	play("d4", "d5", "c4")
	h.ask([]llmtest.Step{llmtest.Say("It is the Queen's Gambit.")}, "chess-game", "What is this opening called?")
}

func (h *household) useStudio() {
	w := newWorkshop(h.t)
	w.blueprint = `{"title":"Lantern Bakery","sections":["HeroSection"]}`
	w.plan = `{"tasks":[{"title":"Welcome","files":["src/sections/HeroSection.tsx"],"criteria":["It has a heading"]}]}`
	model := llmtest.NewFunc(h.t, w.answer)
	h.with(model, "ask", "studio", "A bakery")
	h.with(model, "ask", "studio", "Build it", "--yes")
	w.plant("coder", "Welcome", writes(hero, strings.Replace(w.sources[hero], "Lantern", "Candle", 1)))
	h.with(model, "ask", "studio", "Change the heading", "--yes")
}

func (h *household) useGameTime() (recoveryCode string) {
	var set struct {
		Code string `json:"recovery_code"`
	}
	h.check(json.Unmarshal([]byte(h.do("", "setup", fmt.Sprintf(`{"pin": %q, "child": "Mia", "child_pin": %q}`, pin, miaPIN))), &set))
	parent := func(tool, args string, values ...any) { h.do(pin, tool, fmt.Sprintf(args, values...)) }
	parent("add_child", `{"name": "小明", "preset": "school", "pin": %q}`, mingPIN)
	parent("add_game", `{"name": "Moonrace", "path": %q}`, h.game)
	parent("add_game", `{"name": "Kart Club", "url": "https://kart.example.com"}`)
	parent("add_game", `{"name": "Word Garden", "url": "https://words.example.com"}`)
	parent("set_rules", `{"child": "Mia", "weekly_minutes": 300, "daily_minutes": 45, "bedtime": "20:15", "quiz_level": 5, "grace_seconds": 30}`)
	h.play("Mia", miaPIN)
	parent("grant", `{"child": "小明", "minutes": 10}`)

	// The computer is off until today.
	h.endGuard(syscall.SIGTERM)
	earlier := h.now
	earlier.Noon = earlier.Noon.AddDate(0, 0, -firstDay)
	move{h.now, earlier}.apply(h.t, h.Home)

	day := func(n int) string { return h.now.Noon.AddDate(0, 0, n).Format(time.DateOnly) }
	parent("set_rules", `{"child": "小明", "friday_minutes": 90, "hours": "16:00-18:00, 19:00-20:00", "weekend_hours": "09:00-19:00"}`)
	parent("set_game_rule", `{"game": "Kart Club", "rule": "banned"}`)
	parent("set_game_rule", `{"game": "Word Garden", "rule": "free", "child": "Mia"}`)
	parent("set_game_rule", `{"game": "Moonrace", "rule": "limited", "minutes": 25, "child": "小明"}`)
	parent("add_exception", `{"child": "小明", "kind": "holiday", "to": %q, "minutes": 100, "note": "元旦"}`, day(2))
	parent("add_exception", `{"child": "Mia", "kind": "grounding", "from": %q, "to": %q, "note": "Homework"}`, day(40), day(41))
	parent("edit_child", `{"child": "小明", "chat": false}`)
	parent("grant", `{"child": "Mia", "minutes": 20}`)
	h.play("小明", mingPIN)
	h.do("", "request_time", `{"minutes": 15, "reason": "再玩一局"}`)
	parent("answer", `{"item": %s, "answer": "yes"}`, h.request("再玩一局"))
	h.play("Mia", miaPIN)
	h.do("", "request_time", fmt.Sprintf(`{"minutes": 30, "reason": %q}`, waitingReason))
	h.refuses("0000", "overview", "{}", "PIN")
	return set.Code
}
