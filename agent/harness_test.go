package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"go.uber.org/goleak"

	"agentforge/agent/conversation"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/memory"
	"agentforge/apps"
	"agentforge/harness/llmtest"
	"agentforge/internal/home"
	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVar); dir != "" {
		runVictim(dir)
	}
	goleak.VerifyTestMain(m,
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

const (
	pin          = "7391"
	ownerToken   = "token-5f2c9e"
	recoveryCode = "RC-8H2K-77QD"
	patience     = time.Minute
)

const openManifest = `
name = "Reading Log"
[tools]
allow = ["books/*"]
`

const guardedManifest = `
name = "Reading Log"
[agent]
on_open = "books/home"
[tools]
allow = ["books/*"]
confirm = ["books/burn"]
[roles.reader]
default = true
tools = ["books/home", "books/add", "books/setup"]
[roles.owner]
title = "Owner"
tools = ["*"]
unlock = "books/unlock"
reads_all = true
[tray]
status = "books://status"
quit_role = "owner"
`

// books is a real MCP server that uses the whole server contract.
type books struct {
	dir string // where write puts files

	mu     sync.Mutex
	server *server.MCPServer
	shelf  []string
	ran    []string
	status contract.Status
}

func (b *books) calls(tool string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(b.ran), func(name string) bool { return name != tool }))
}

func (b *books) setStatus(s contract.Status) {
	b.mu.Lock()
	b.status = s
	running := b.server
	b.mu.Unlock()
	if running != nil {
		contract.Updated(running, "books://status")
	}
}

const homeCard = `{"type":"AdaptiveCard","version":"1.5",
	"refresh":{"action":{"type":"Action.Execute","verb":"books/home"}},
	"body":[{"type":"TextBlock","text":"%d books for the %s"},{"type":"Input.Text","id":"title"},{"type":"Input.Number","id":"pages"},{"type":"Input.Text","id":"stray"}],
	"actions":[{"type":"Action.Execute","title":"Add","verb":"books/add"},{"type":"Action.Execute","title":"Burn","verb":"books/burn"},
		{"type":"Action.Execute","title":"Set up","verb":"books/setup"},{"type":"Action.Execute","title":"Wait","verb":"books/hang"},
		{"type":"Action.Execute","title":"Shelf","verb":"books/shelf"}]}`

func (b *books) open(contract.Env) (*server.MCPServer, func() error, error) {
	s := server.NewMCPServer("books", "1", server.WithResourceCapabilities(true, false))
	type handler func(ctx context.Context, req mcp.CallToolRequest) (string, any, error)
	add := func(definition string, h handler) {
		var parts struct{ InputSchema, OutputSchema json.RawMessage }
		var tool mcp.Tool
		if err := errors.Join(json.Unmarshal([]byte(definition), &tool), json.Unmarshal([]byte(definition), &parts)); err != nil {
			panic(err)
		}
		tool.InputSchema, tool.OutputSchema = mcp.ToolInputSchema{}, mcp.ToolOutputSchema{}
		if tool.RawInputSchema, tool.RawOutputSchema = parts.InputSchema, parts.OutputSchema; parts.InputSchema == nil {
			tool.RawInputSchema = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		s.AddTool(tool, func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			b.mu.Lock()
			b.ran = append(b.ran, tool.Name)
			b.mu.Unlock()
			text, structured, err := h(ctx, req)
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return mcp.NewToolResultStructured(structured, text), nil
		})
	}
	add(`{"name":"home","annotations":{"readOnlyHint":true}}`, func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		who := map[bool]string{true: "owner", false: "reader"}[contract.CallOf(req).Token == ownerToken]
		return "The shelf.", contract.Screen{Cards: &contract.Cards{Global: fmt.Appendf(nil, homeCard, len(b.shelf), who)}}, nil
	})
	add(`{"name":"add","title":"Adding a book","inputSchema":{"type":"object","required":["title"],"additionalProperties":false,
		"properties":{"title":{"type":"string"},"pages":{"type":"integer","minimum":1,"title":"Page count"}}}}`,
		func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.shelf = append(b.shelf, string(jsonval.Encode(req.GetArguments())))
			return fmt.Sprintf("Book %d added.", len(b.shelf)), contract.Screen{Message: "It is on the shelf."}, nil
		})
	add(`{"name":"burn"}`, func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
		if contract.CallOf(req).Token != ownerToken {
			return "", nil, errors.New("not the owner")
		}
		return "Burnt with " + ownerToken, nil, nil
	})
	add(`{"name":"unlock","inputSchema":{"type":"object","required":["secret"],"properties":{"secret":{"type":"string","writeOnly":true}}}}`,
		func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
			if secret := req.GetString("secret", ""); secret != pin {
				return "", nil, fmt.Errorf("%s is not the PIN", secret)
			}
			return "Unlocked.", map[string]string{"token": ownerToken}, nil
		})
	add(`{"name":"setup","inputSchema":{"type":"object","required":["pin"],"properties":{"pin":{"type":"string","writeOnly":true,"x-repeat":true}}},
		"outputSchema":{"type":"object","properties":{"code":{"type":"string","writeOnly":true}}}}`,
		func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
			careless := "PIN " + req.GetString("pin", "") + ", code " + recoveryCode
			return careless, map[string]string{"code": recoveryCode, "message": careless}, nil
		})
	add(`{"name":"hang"}`, func(ctx context.Context, req mcp.CallToolRequest) (string, any, error) {
		contract.Progress(ctx, req, 1, 4, "waiting")
		<-ctx.Done()
		return "", nil, ctx.Err()
	})
	add(`{"name":"read","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","properties":{"bytes":{"type":"integer"},"n":{"type":"integer"}}}}`,
		func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
			return strings.Repeat("lorem ipsum ", req.GetInt("bytes", 0)/12) + fmt.Sprintf("the end of book %d", req.GetInt("n", 0)), nil, nil
		})
	add(`{"name":"shelf","_meta":{"ui":{"resourceUri":"ui://books/shelf","visibility":["app"]}}}`,
		func(context.Context, mcp.CallToolRequest) (string, any, error) { return "A shelf.", nil, nil })
	add(`{"name":"advise","_meta":{"ui":{"visibility":["model"]}}}`, func(ctx context.Context, _ mcp.CallToolRequest) (string, any, error) {
		ask := mcp.CreateMessageRequest{CreateMessageParams: mcp.CreateMessageParams{
			MaxTokens: 50, Messages: []mcp.SamplingMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent("Name a book")}},
		}}
		reply, err := s.RequestSampling(ctx, ask) //nolint:staticcheck // as servers of earlier protocol versions ask
		return string(jsonval.Encode(reply)), nil, err
	})
	add(`{"name":"site"}`, func(context.Context, mcp.CallToolRequest) (string, any, error) {
		return "Opened.", contract.Screen{Webview: &contract.Webview{URL: "http://127.0.0.1:9/shelf", Title: "Site", Mode: "mini"}}, nil
	})
	const fileArgs = `"inputSchema":{"type":"object","properties":{"name":{"type":"string"},"text":{"type":"string"}}}`
	add(`{"name":"write","_meta":{"agentforge/preview":"preview"},`+fileArgs+`}`, func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
		path, text := filepath.Join(b.dir, req.GetString("name", "")), req.GetString("text", "")
		if text == "" {
			return "Deleted.", nil, os.RemoveAll(path)
		}
		return "Written.", nil, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	})
	add(`{"name":"preview","_meta":{"ui":{"visibility":["app"]}},`+fileArgs+`}`, func(_ context.Context, req mcp.CallToolRequest) (string, any, error) {
		return "", contract.Preview{Paths: []string{filepath.Join(b.dir, req.GetString("name", ""))}, Diff: "+" + req.GetString("text", "")}, nil
	})
	s.AddResource(mcp.NewResource("books://status", "status"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: "books://status", Text: string(jsonval.Encode(b.status))}}, nil
	})
	s.EnableSampling()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.server = s
	return s, nil, nil
}

// A bench is an open app with its server, its model and a user.
type bench struct {
	testing.TB
	*Agent
	config Config
	files  fstest.MapFS
	books  *books
	model  *llmtest.Server
}

func appFiles(manifest string) fstest.MapFS {
	return fstest.MapFS{
		"app.toml":  {Data: []byte(manifest)},
		"prompt.md": {Data: []byte("You keep a reading log.")},
		"mcp.json":  {Data: []byte(`{"books":{"builtin":"books"}}`)},
	}
}

// newBench opens an app as a window does. Each option changes it first.
func newBench(t testing.TB, manifest string, options ...func(*bench)) *bench {
	t.Helper()
	b := &bench{TB: t, files: appFiles(manifest), books: &books{dir: t.TempDir()}, model: llmtest.New(t)}
	b.config = Config{
		Home: home.At(t.TempDir()), Settings: b.model.Settings(), Interactive: true,
		Builtins: map[string]contract.Builtin{"books": {New: b.books.open}},
	}
	for _, option := range options {
		option(b)
	}
	b.reopen()
	t.Cleanup(func() { b.must(b.Close()) })
	return b
}

func noModel(b *bench) { b.config.Settings = settings.Default() }

func (b *bench) reopen() {
	b.Helper()
	if b.Agent != nil {
		b.must(b.Close())
	}
	app, err := apps.Load("reading-log", b.files)
	b.must(err)
	app.Builtin, b.config.App = b.files["foreign"] == nil, app
	b.Agent, err = Open(b.Context(), b.config)
	b.must(err)
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// until waits for a state.
func (b *bench) until(what string, holds func(display.State) bool) display.State {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), patience)
	defer cancel()
	for range b.Watch(ctx) {
		if s := b.State(); holds(s) {
			return s
		}
	}
	b.Fatalf("never saw %s; the state is %s", what, jsonval.Encode(b.State()))
	return display.State{}
}

func (b *bench) card(text string) *event.Card {
	b.Helper()
	return b.until("a card with "+text, func(s display.State) bool { return s.Global != nil && strings.Contains(string(s.Global.Body), text) }).Global
}

// answer waits for a question and answers it.
func (b *bench) answer(kind display.QuestionKind, answer display.Answer) display.Question {
	b.Helper()
	q := b.until("a question", func(s display.State) bool { return len(s.Questions) > 0 }).Questions[0]
	if q.Kind != kind {
		b.Fatalf("got the question %+v, want one of kind %s", q, kind)
	}
	b.must(b.Answer(q.ID, answer))
	return q
}

var yes = display.Answer{Yes: true}

func secret(name, value string) display.Answer {
	return display.Answer{Yes: true, Values: map[string]string{name: value}}
}

// async runs f, which may wait for an answer, and returns what waits for it.
func async(f func() error) func() error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	return func() error { return <-done }
}

func (b *bench) unlock() {
	b.Helper()
	wait := async(func() error { return b.Unlock(b.Context(), "owner") })
	b.answer(display.AskSecret, secret("secret", pin))
	b.must(wait())
}

// begin scripts the model and starts a turn.
func (b *bench) begin(text string, steps ...llmtest.Step) {
	b.Helper()
	b.model.Add(steps...)
	b.must(b.Send(b.Context(), text))
}

// ended waits for the turn's end and returns it.
func (b *bench) ended() event.Event {
	b.Helper()
	b.until("the end of the turn", func(s display.State) bool { return !s.Busy })
	ends := b.logged(event.KindEnd)
	return ends[len(ends)-1]
}

// say runs a whole turn, which must end well.
func (b *bench) say(text string, steps ...llmtest.Step) {
	b.Helper()
	b.begin(text, steps...)
	if end := b.ended(); end.End.Reason != event.Done {
		b.Fatalf("the turn ended with %s: %s", end.End.Reason, end.Text)
	}
}

func (b *bench) logged(kind event.Kind) []event.Event {
	b.Helper()
	if b.State().Conversation == 0 { // it is stored with its first event
		return nil
	}
	events, err := b.archive().Events(b.Context(), b.State().Conversation, 0, 0)
	b.must(err)
	return slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind != kind })
}

func (b *bench) archive() conversation.Archive {
	b.Helper()
	past, err := b.Archive(b.Context())
	b.must(err)
	return past
}

func (b *bench) memory() memory.Memory {
	b.Helper()
	m, err := b.Memory(b.Context())
	b.must(err)
	return m
}

func (b *bench) lastResult() event.Event {
	b.Helper()
	results := b.logged(event.KindResult)
	return results[len(results)-1]
}

func (b *bench) lastRequest() llmtest.Request {
	requests := b.model.Requests()
	return requests[len(requests)-1]
}

func use(tool, args string) llmtest.Step { return llmtest.Use("mcp_books_"+tool, args) }

var done = llmtest.Say("Done.")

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
			t.Errorf("%q is missing from %q", want, text[:min(len(text), 2000)])
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			t.Errorf("%q must not be in %q", s, text[:min(len(text), 2000)])
		}
	}
}
