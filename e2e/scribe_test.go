package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentforge/agent/event"
	"agentforge/agent/store"
	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// A scribe is an app whose every turn writes a file, a memory, a plan, a variable and a card.
type scribe struct {
	*windowtest.Desktop
	t     *testing.T
	model *llmtest.Server
}

func newScribe(t *testing.T) *scribe {
	t.Parallel()
	s := &scribe{Desktop: windowtest.New(t), t: t}
	var notes atomic.Int32
	s.model = llmtest.NewFunc(t, func(r llmtest.Request) llmtest.Step {
		if len(r.Tools) == 0 || r.Last().Role == "tool" {
			return llmtest.Say(fmt.Sprintf("Note %d is 写好了.", notes.Load()))
		}
		n := notes.Add(1)
		return llmtest.Step{Calls: []llmtest.Call{
			{Name: "update_plan", Args: `{"goal": "Write a note", "done": ["write it"]}`},
			{Name: "mcp_files_write_file", Args: fmt.Sprintf(`{"path": "%d.txt", "content": "note"}`, n)},
			{Name: "remember", Args: fmt.Sprintf(`{"situation": "note %d", "action": "keep it"}`, n)},
			{Name: "set_variables", Args: fmt.Sprintf(`{"changes": {"notes": %d}}`, n)},
			{Name: "show_card", Args: `{"slot": "global", "card": {"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": "Notes"}]}}`},
		}}
	})
	s.Env = append(s.Env, s.model.Env()...)
	s.Write("scribe/app.toml", "name = \"Scribe\"\n[agent]\nstrategy = \"plan\"\n[variables]\nnotes = 0\n[tools]\nallow = [\"*\"]\n")
	s.Write("scribe/prompt.md", "Write notes. There are {{notes}}.")
	s.Write("scribe/mcp.json", `{"mcpServers": {"files": {"builtin": "files"}}}`)
	must(t, os.Mkdir(s.Path("notes"), 0o700))
	return s
}

// install puts the app in a home, where its id is the same on every machine.
func (s *scribe) install(home string) {
	s.Run("agentforge", "install", s.Path("scribe"), "--home", home)
}

func (s *scribe) askArgs(home, text string) []string {
	return []string{"ask", "scribe", text, "--json", "--yes", "--dir", s.Path("notes"), "--home", home}
}

func (s *scribe) open(home string) *windowtest.App {
	return s.Open("run", "scribe", "--dir", s.Path("notes"), "--home", home)
}

// ask takes a whole turn, and returns its events, one to a line.
func (s *scribe) ask(home, text string) string {
	s.t.Helper()
	return s.Run("agentforge", s.askArgs(home, text)...) + "\n"
}

// refusal takes a turn that must fail, and returns its events and its complaint.
func (s *scribe) refusal(home, text string) (events, complaint string) {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.Command("agentforge", s.askArgs(home, text)...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	if code := cmd.ProcessState.ExitCode(); code != 1 {
		s.t.Fatalf("the turn exited with %d: %s", code, &stderr)
	}
	return string(out), stderr.String()
}

func scribeData(home string) string { return filepath.Join(home, "data", "scribe") }

// assertKept checks every database in a home, and that the first conversation
// holds each of the events, one to a line, just as it was printed.
func (s *scribe) assertKept(home, events string) {
	s.t.Helper()
	ctx := s.t.Context()
	kept, err := store.Open(ctx, scribeData(home))
	must(s.t, err)
	defer kept.Close()
	must(s.t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) != ".db" {
			return err
		}
		var verdict string
		err = kept.DB().QueryRowContext(ctx, "ATTACH ? AS other; PRAGMA other.integrity_check", path).Scan(&verdict)
		if err != nil || verdict != "ok" {
			return fmt.Errorf("%s: %s: %w", path, verdict, err)
		}
		_, err = kept.DB().ExecContext(ctx, "DETACH other")
		return err
	}))
	stored, err := kept.Events(ctx, 1, 0, 0)
	must(s.t, err)
	for line := range strings.Lines(events) {
		var printed event.Event
		if must(s.t, json.Unmarshal([]byte(line), &printed)); printed.Seq > int64(len(stored)) {
			s.t.Fatalf("the store has %d events, and has lost %s", len(stored), line)
		}
		again, err := json.Marshal(stored[printed.Seq-1])
		must(s.t, err)
		var want, got any
		must(s.t, json.Unmarshal([]byte(line), &want))
		must(s.t, json.Unmarshal(again, &got))
		if diff := cmp.Diff(want, got); diff != "" {
			s.t.Fatalf("event %d has changed (-printed +stored):\n%s", printed.Seq, diff)
		}
	}
}
