package mcpx_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"

	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// The test binary, run again with modeVar set, is the server under test.
const (
	modeVar = "FIXTURE_MODE"
	pidsVar = "FIXTURE_PIDS" // a file to which every such process adds its id
)

func TestMain(m *testing.M) {
	if mode := os.Getenv(modeVar); mode != "" {
		runFixture(mode)
		return
	}
	keyring.MockInit()
	goleak.VerifyTestMain(m)
}

func runFixture(mode string) {
	if f, err := os.OpenFile(os.Getenv(pidsVar), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		if mode == "stubborn" || mode == "idle" {
			signal.Ignore(syscall.SIGTERM, syscall.SIGHUP)
		}
		fmt.Fprintln(f, os.Getpid())
		f.Close()
	}
	var in io.Reader = os.Stdin
	s := newFixture(contract.Env{DataDir: os.Getenv(contract.DataDirVar)})
	switch mode {
	case "host":
		runHost()
	case "broken":
		fmt.Fprintf(os.Stderr, "\x1b[31mno database\x1b[0m\nkey was %s\n", os.Getenv("API_KEY"))
		os.Exit(3)
	case "banner":
		fmt.Print("Welcome to Fixture 1.0\r\n{\"level\":\"info\"}\n\nloading...")
	case "slow":
		time.Sleep(3 * time.Second)
	case "idle":
		time.Sleep(5 * time.Minute)
	case "stubborn":
		startDescendants()
		defer time.Sleep(5 * time.Minute)
	case "scripted":
		runScript()
		return
	case "stateless":
		_ = server.NewStdioServer(s).Listen(context.Background(), refuseInitialize(in), os.Stdout)
		return
	}
	_ = contract.Serve(context.Background(), s, deafAfter{in}, os.Stdout)
}

// runHost is a host with one stubborn server, for a test to kill.
func runHost() {
	self, _ := os.Executable()
	env := map[string]string{modeVar: "stubborn", pidsVar: os.Getenv(pidsVar)}
	h := mcpx.New(&mcpx.Config{Servers: []mcpx.ServerConfig{{Name: "fx", Transport: mcpx.Stdio, Command: self, Env: env}}}, mcpx.Options{})
	_, _ = h.Tools(context.Background())
	time.Sleep(5 * time.Minute)
}

// startDescendants starts one child that leaves the process group, and one that
// stays but drops its environment.
func startDescendants() {
	self, _ := os.Executable()
	leaver, stayer := exec.Command(self), exec.Command(self)
	leaver.Env, leaver.SysProcAttr = append(os.Environ(), modeVar+"=idle"), ownSession()
	stayer.Env, stayer.Stdout = []string{modeVar + "=idle", pidsVar + "=" + os.Getenv(pidsVar)}, os.Stdout
	if err := errors.Join(leaver.Start(), stayer.Start()); err != nil {
		panic(err)
	}
}

// deafAfter stops reading for good at a call of the tool "deaf".
type deafAfter struct{ io.Reader }

func (r deafAfter) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if strings.Contains(string(p[:n]), `"name":"deaf"`) {
		fmt.Fprintln(os.Stderr, "going deaf")
		time.Sleep(5 * time.Minute)
	}
	return n, err
}

// refuseInitialize makes a server one that speaks only 2026-07-28.
func refuseInitialize(in io.Reader) io.Reader {
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		for lines := bufio.NewScanner(in); lines.Scan(); {
			fmt.Fprintln(w, strings.Replace(lines.Text(), `"method":"initialize"`, `"method":"removed"`, 1))
		}
	}()
	return r
}

// runScript answers each method with the result that the JSON object in its
// first argument gives for it, which lets it say things that mcp-go would not.
// Like some real servers, it exits on a first message other than initialize.
func runScript() {
	results := map[string]json.RawMessage{"initialize": json.RawMessage(`{"protocolVersion":"2025-03-26","capabilities":{"tools":{},"resources":{}},"serverInfo":{"name":"s","version":"1"}}`)}
	if err := json.Unmarshal([]byte(os.Args[1]), &results); err != nil {
		panic(err)
	}
	for lines, first := bufio.NewScanner(os.Stdin), true; lines.Scan(); first = false {
		var req struct {
			ID     json.RawMessage
			Method string
			Params struct{ Cursor, Name, URI string }
		}
		if json.Unmarshal(lines.Bytes(), &req) != nil || first && req.Method != "initialize" {
			return
		}
		if result := results[strings.TrimSpace(req.Method+" "+req.Params.Cursor+req.Params.Name+req.Params.URI)]; req.ID != nil {
			_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"jsonrpc": "2.0", "id": req.ID, "result": result})
		}
	}
}

func newFixture(env contract.Env) *server.MCPServer {
	s := server.NewMCPServer("fixture", "1", server.WithToolCapabilities(true), server.WithResourceCapabilities(true, false), server.WithPaginationLimit(5))
	type request = mcp.CallToolRequest
	tool := func(name string, run func(context.Context, request) any) {
		s.AddTool(mcp.NewTool(name), func(ctx context.Context, req request) (*mcp.CallToolResult, error) {
			out := run(ctx, req)
			if res, ok := out.(*mcp.CallToolResult); ok {
				return res, nil
			}
			return mcp.NewToolResultText(fmt.Sprint(out)), nil
		})
	}
	var count, hanging atomic.Int64
	tool("echo", func(_ context.Context, req request) any { return req.GetString("text", "") })
	tool("caller", func(_ context.Context, req request) any { return contract.CallOf(req).Caller })
	tool("pid", func(context.Context, request) any { return os.Getpid() })
	tool("panic", func(context.Context, request) any { panic("on purpose") })
	tool("deaf", func(context.Context, request) any { return nil })
	tool("huge", func(_ context.Context, req request) any { return strings.Repeat("x", req.GetInt("size", 0)) })
	tool("flood", func(context.Context, request) any {
		_, err := os.Stdout.Write(make([]byte, contract.MaxMessage+100))
		return err
	})
	tool("hanging", func(context.Context, request) any { return hanging.Load() })
	tool("count", func(context.Context, request) any { defer contract.Updated(s, "count://now"); return count.Add(1) })
	tool("grow", func(context.Context, request) any {
		tool("grown", func(context.Context, request) any { return "new" })
		return "ok"
	})
	tool("crash", func(_ context.Context, req request) any {
		fmt.Fprintln(os.Stderr, "out of cheese", req.GetString("pin", ""))
		os.Exit(7)
		return nil
	})
	tool("hang", func(ctx context.Context, req request) any {
		hanging.Add(1)
		defer hanging.Add(-1)
		contract.Progress(ctx, req, 1, 2, "waiting")
		<-ctx.Done()
		return ctx.Err()
	})
	tool("work", func(ctx context.Context, req request) any {
		for i := range req.GetInt("seconds", 0) / 20 {
			time.Sleep(20 * time.Second)
			contract.Progress(ctx, req, float64(i), 0, "")
		}
		return "done"
	})
	tool("self", func(context.Context, request) any {
		cwd, _ := os.Getwd()
		return mcp.NewToolResultStructuredOnly(self{Args: os.Args[1:], Env: os.Environ(), Cwd: cwd, DataDir: env.DataDir})
	})
	addQuestions(tool)
	s.AddResource(mcp.NewResource("count://now", "count"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: "count://now", Text: fmt.Sprint(count.Load())}}, nil
	})
	s.AddPrompt(mcp.NewPrompt("greet", mcp.WithArgument("name")), func(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return mcp.NewGetPromptResult("", []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent("Greet "+req.Params.Arguments["name"]))}), nil
	})
	return s
}

// self is what a fixture process knows of how it was started.
type self struct {
	Args, Env    []string
	Cwd, DataDir string
}

// addQuestions asks in the form that mcp-go carries over every protocol version.
func addQuestions(tool func(string, func(context.Context, mcp.CallToolRequest) any)) {
	tool("elicit", func(_ context.Context, req mcp.CallToolRequest) any {
		if res := server.ElicitationResponse(req.Params.InputResponses, "q"); res != nil {
			content, _ := json.Marshal(res.Content)
			return fmt.Sprintf("%s %s", res.Action, content)
		}
		params := mcp.ElicitationParams{Message: "Who?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string","default":"Ann"},"age":{"type":"integer"}}}`)}
		if url := req.GetString("url", ""); url != "" {
			params = mcp.ElicitationParams{Mode: mcp.ElicitationModeURL, Message: "Pay", URL: url, ElicitationID: "1"}
		}
		return server.NewInputRequestBuilder("").Elicit("q", params).ToolResult()
	})
	tool("sample", func(_ context.Context, req mcp.CallToolRequest) any {
		if res := server.SamplingResponse(req.Params.InputResponses, "q"); res != nil {
			return mcp.GetTextFromContent(res.Content)
		}
		messages := []mcp.SamplingMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent("hello")}}
		return server.NewInputRequestBuilder("").Sample("q", mcp.CreateMessageParams{SystemPrompt: "be brief", Messages: messages, MaxTokens: 9}).ToolResult()
	})
	tool("roots", func(_ context.Context, req mcp.CallToolRequest) any {
		if res := server.RootsResponse(req.Params.InputResponses, "q"); res != nil {
			return res.Roots[0].URI
		}
		return server.NewInputRequestBuilder("").Roots("q").ToolResult()
	})
	tool("folders", func(ctx context.Context, _ mcp.CallToolRequest) any {
		dirs, err := contract.Roots(ctx)
		return fmt.Sprint(dirs, err)
	})
}
