package mcpx_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	gops "github.com/shirou/gopsutil/v4/process"

	"agentforge/mcpx"
)

func open(t *testing.T, opts mcpx.Options, servers ...mcpx.ServerConfig) *mcpx.Hub {
	t.Helper()
	if opts.DataDir == "" {
		opts.DataDir = t.TempDir()
	}
	if opts.Builtins == nil {
		opts.Builtins = builtins
	}
	if opts.Timeout == 0 {
		opts.Timeout = 2 * time.Minute // the machine may be busy
	}
	h := mcpx.New(&mcpx.Config{Servers: servers}, opts)
	t.Cleanup(h.Close)
	return h
}

// process returns the config of a fixture that runs as a child.
func process(t *testing.T, name, mode string, args ...string) mcpx.ServerConfig {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{modeVar: mode, pidsVar: filepath.Join(t.TempDir(), "pids"), "GORACE": "atexit_sleep_ms=0"}
	return mcpx.ServerConfig{Name: name, Transport: mcpx.Stdio, Command: self, Args: args, Env: env}
}

// processes counts those that a fixture's config has led to, and those still running.
func processes(c mcpx.ServerConfig) (started, alive int) {
	data, _ := os.ReadFile(c.Env[pidsVar])
	for word := range strings.FieldsSeq(string(data)) {
		started++
		pid, _ := strconv.Atoi(word)
		if p, err := gops.NewProcess(int32(pid)); err == nil {
			if status, err := p.Status(); err != nil || status[0] != gops.Zombie {
				alive++
			}
		}
	}
	return started, alive
}

func find(t *testing.T, h *mcpx.Hub, name string) mcpx.Tool {
	t.Helper()
	tool, err := h.Find(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func call(t *testing.T, h *mcpx.Hub, tool, args string) mcpx.Result {
	t.Helper()
	res, err := h.Call(t.Context(), find(t, h, tool), json.RawMessage(args), mcpx.CallOptions{})
	if err != nil || res.IsError {
		t.Fatalf("%s: %v %s", tool, err, res.Text)
	}
	return res
}

func say(t *testing.T, h *mcpx.Hub, tool, args string) string {
	t.Helper()
	return call(t, h, tool, args).Text
}

func try(t *testing.T, h *mcpx.Hub, name, args string) error {
	t.Helper()
	tool, err := h.Find(t.Context(), name)
	if err == nil {
		_, err = h.Call(t.Context(), tool, json.RawMessage(args), mcpx.CallOptions{})
	}
	return err
}

func toolIDs(t *testing.T, h *mcpx.Hub) string {
	t.Helper()
	tools, _ := h.Tools(t.Context())
	var ids []string
	for _, tool := range tools {
		ids = append(ids, tool.ID())
	}
	return strings.Join(ids, " ")
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); <-time.After(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for: %s", what)
		}
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q in:\n%s", part, got)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}
