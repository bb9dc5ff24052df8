//go:build unix

package undotest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/agent"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/apps"
	"agentforge/apps/assistant/files"
	"agentforge/harness/llmtest"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// A bench is an open app with two servers on one folder: files declares its operations, and plain only names its paths.
type bench struct {
	testing.TB
	*agent.Agent
	config agent.Config
	model  *llmtest.Server
	dir    string
}

func newBench(t testing.TB, manifest string, options ...func(*bench)) *bench {
	t.Helper()
	b := &bench{TB: t, model: llmtest.New(t), dir: t.TempDir()}
	app, err := apps.Load("files", fstest.MapFS{
		"app.toml":  {Data: []byte(manifest)},
		"prompt.md": {Data: []byte("You tidy a folder.")},
		"mcp.json":  {Data: []byte(`{"plain":{"builtin":"plain"},"files":{"builtin":"files"}}`)},
	})
	b.must(err)
	app.Builtin = true
	b.config = agent.Config{
		App: app, Home: home.At(t.TempDir()), Settings: b.model.Settings(), Interactive: true,
		Builtins: map[string]contract.Builtin{"files": {New: files.New}, "plain": {New: b.plainServer}},
	}
	for _, option := range options {
		option(b)
	}
	b.dir, err = filepath.EvalSymlinks(b.dir)
	b.must(err)
	b.config.Workspace = b.dir
	b.reopen()
	t.Cleanup(func() { b.must(b.Close()) })
	return b
}

// plainServer writes into a file, or with no text deletes whatever is there.
func (b *bench) plainServer(contract.Env) (*server.MCPServer, func() error, error) {
	s := server.NewMCPServer("plain", "1")
	write := mcp.NewTool("write", mcp.WithString("name"), mcp.WithString("text"))
	write.Meta = mcp.NewMetaFromMap(map[string]any{contract.PreviewKey: "preview"})
	s.AddTool(write, func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		path, text := b.inFolder(r.GetString("name", "")), r.GetString("text", "")
		if text == "" {
			return mcp.NewToolResultText("Deleted."), os.RemoveAll(path)
		}
		return mcp.NewToolResultText("Written."), errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	})
	s.AddTool(mcp.NewTool("preview"), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultStructuredOnly(contract.Preview{Paths: []string{b.inFolder(r.GetString("name", ""))}, Diff: "+" + r.GetString("text", "")}), nil
	})
	return s, nil, nil
}

func (b *bench) reopen() {
	b.Helper()
	if b.Agent != nil {
		b.must(b.Close())
	}
	var err error
	b.Agent, err = agent.Open(b.Context(), b.config)
	b.must(err)
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) until(what string, done func(display.State) bool) display.State {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	for range b.Watch(ctx) {
		if s := b.State(); done(s) {
			return s
		}
	}
	b.Fatalf("never saw %s", what)
	return display.State{}
}

// approve waits for a question, and says yes.
func (b *bench) approve() display.Question {
	b.Helper()
	q := b.until("a question", func(s display.State) bool { return len(s.Questions) > 0 }).Questions[0]
	b.must(b.Answer(q.ID, yes))
	return q
}

func (b *bench) begin(text string, steps ...llmtest.Step) {
	b.Helper()
	b.model.Add(steps...)
	b.must(b.Send(b.Context(), text))
}

func (b *bench) ended() {
	b.until("the end of the turn", func(s display.State) bool { return !s.Busy })
}

func (b *bench) results() []event.Event {
	b.Helper()
	if b.State().Conversation == 0 { // it is stored with its first event
		return nil
	}
	events, err := b.Kit().Store.Events(b.Context(), b.State().Conversation, 0, 0)
	b.must(err)
	return slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind != event.KindResult })
}

func (b *bench) lastResult() event.Event { return b.results()[len(b.results())-1] }

var (
	done = llmtest.Say("Done.")
	yes  = display.Answer{Yes: true}
)

func plainly(args string) llmtest.Step { return llmtest.Use("mcp_plain_write", args) }

func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func holds(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %.2000q", want, text)
		}
	}
}
