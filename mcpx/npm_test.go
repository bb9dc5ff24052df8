package mcpx_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"agentforge/mcpx"
)

// published returns a server from npm, in its stdio mode.
func published(t *testing.T, name string, args ...string) mcpx.ServerConfig {
	t.Helper()
	command, _ := filepath.Abs(filepath.Join("testdata", "servers", "node_modules", ".bin", "mcp-server-"+name))
	if runtime.GOOS == "windows" {
		command += ".cmd" // which only Windows' own npm installs
	}
	if _, err := os.Stat(command); err != nil {
		t.Skip("run npm ci in mcpx/testdata/servers, as build/test.sh does")
	}
	return mcpx.ServerConfig{Name: name, Transport: mcpx.Stdio, Command: command, Args: args}
}

func TestServerEverything(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	opened := make(chan string, 1) // nothing is fetched
	h := open(t, mcpx.Options{Host: mcpx.Host{
		OpenURL: func(_ context.Context, _, url string) error { opened <- url; return nil },
		Roots:   func() []string { return []string{"/home/ann/notes"} },
		Elicit: func(_ context.Context, _, _ string, schema json.RawMessage) (json.RawMessage, bool, error) {
			wantText(t, string(schema), `"properties":{"name":`) // in its author's order
			return json.RawMessage(`{"name":"Ann","check":"true","integer":"12","untitledMultipleSelectEnum":"Piano,Drums"}`), true, nil
		},
		Sample: func(_ context.Context, _ string, req mcpx.SampleRequest) (mcpx.SampleReply, error) {
			return mcpx.SampleReply{Text: strings.ToUpper(req.Messages[0].Text), Model: "scripted"}, nil
		},
	}}, published(t, "everything", "stdio"))

	// It adds these tools only once it has seen what the host offers.
	eventually(t, "the late tools are listed", func() bool { return strings.Contains(toolIDs(t, h), "trigger-url-elicitation") })
	wantText(t, say(t, h, "trigger-sampling-request", `{"prompt":"ping"}`), "PING", "scripted")
	wantText(t, say(t, h, "trigger-elicitation-request", ""), "Ann", `"integer": 12`, `"check": true`, `"Drums"`)
	wantText(t, say(t, h, "get-roots-list", ""), "file:///home/ann/notes")
	wantText(t, say(t, h, "mcp_everything_get-sum", `{"a":2,"b":3}`), "5")
	wantText(t, string(call(t, h, "get-structured-content", `{"location":"Chicago"}`).Structured), `"temperature"`)
	if images := call(t, h, "get-tiny-image", "").Images; len(images) != 1 || !strings.HasPrefix(string(images[0].Data), "\x89PNG") {
		t.Errorf("images: %v", images)
	}
	if res, err := h.Call(ctx, find(t, h, "get-sum"), json.RawMessage(`{"a":"x"}`), mcpx.CallOptions{}); err != nil || !res.IsError {
		t.Errorf("bad arguments gave %+v, %v", res, err)
	}

	wantError(t, try(t, h, "trigger-url-elicitation", `{"url":"https://pay.example","errorPath":true}`), "finish that, then try again")
	wantText(t, <-opened, "https://")

	var steps []float64
	_, err := h.Call(ctx, find(t, h, "trigger-long-running-operation"), json.RawMessage(`{"duration":0.3,"steps":3}`),
		mcpx.CallOptions{Progress: func(done, _ float64, _ string) { steps = append(steps, done) }})
	if err != nil || !slices.Equal(steps, []float64{1, 2, 3}) {
		t.Errorf("progress %v, %v", steps, err)
	}

	prompts, _ := h.Prompts(ctx)
	prompt := prompts[slices.IndexFunc(prompts, func(p mcpx.Prompt) bool { return p.Name == "args-prompt" })]
	args, _ := prompt.Bind("Austin Texas")
	wantText(t, fmt.Sprint(h.Prompt(ctx, "everything", prompt.Name, args)), "Austin, Texas")

	resources, err := h.Resources(ctx, "everything")
	if err != nil {
		t.Fatal(err)
	}
	seen := make(chan string, 100)
	go h.Watch(ctx, resources[0].URI, func(text string, err error) { seen <- fmt.Sprint(len(text) > 0, err) })
	wantText(t, <-seen, "true <nil>")
	say(t, h, "toggle-subscriber-updates", "")
	wantText(t, <-seen, "true <nil>")
}

func TestServerFilesystemFollowsTheRoots(t *testing.T) {
	t.Parallel()
	first, second := t.TempDir(), filepath.Join(t.TempDir(), "作业 & more")
	if err := os.Mkdir(second, 0o700); err != nil {
		t.Fatal(err)
	}
	var root atomic.Value
	root.Store(first)
	h := open(t, mcpx.Options{Dir: first, Host: mcpx.Host{Roots: func() []string { return []string{root.Load().(string)} }}},
		published(t, "filesystem", "${workspaceFolder}"))
	wantText(t, say(t, h, "list_allowed_directories", ""), first)
	if !find(t, h, "read_text_file").ReadOnly || find(t, h, "write_file").ReadOnly {
		t.Error("the read-only hints were lost")
	}

	root.Store(second)
	h.RootsChanged()
	eventually(t, "the new root is in force", func() bool { return strings.Contains(say(t, h, "list_allowed_directories", ""), second) })
	path := filepath.Join(second, "a.txt")
	say(t, h, "write_file", fmt.Sprintf(`{"path":%q,"content":"你好"}`, path))
	if data, err := os.ReadFile(path); string(data) != "你好" {
		t.Errorf("the file holds %q, %v", data, err)
	}
}

func TestServerBasicVanillaJSHasAView(t *testing.T) {
	t.Parallel()
	h := open(t, mcpx.Options{}, published(t, "basic-vanillajs", "--stdio"))
	tool := find(t, h, "get-time")
	view, err := h.View(t.Context(), tool.Server, tool.View)
	if err != nil || !tool.ForApp {
		t.Fatal(err, tool)
	}
	wantText(t, view.HTML+view.CSP, "Get Server Time", "connect-src 'none'")
	wantText(t, string(call(t, h, "get-time", "").Raw), `"structuredContent":{"time":`)
}
