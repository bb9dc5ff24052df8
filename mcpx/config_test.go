package mcpx_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/mcpx"
)

func parse(t *testing.T, text string) *mcpx.Config {
	t.Helper()
	c, err := mcpx.ParseConfig("mcp.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryPastedShapeGivesTheSameServers(t *testing.T) {
	const servers = `"z": {"command": "run", "args": ["-p", 80, true], "env": {"N": 1}, "cwd": "sub", "description": "Zed"},
		"a": {"type": "streamable-http", "url": "https://a.example/mcp", "headers": {"K": "v"}, "disabled": true, "timeout": 60000}`
	want := []mcpx.ServerConfig{
		{Name: "z", Description: "Zed", Transport: mcpx.Stdio, Command: "run", Args: []string{"-p", "80", "true"}, Env: map[string]string{"N": "1"}, Cwd: "sub"},
		{Name: "a", Transport: mcpx.HTTP, URL: "https://a.example/mcp", Headers: map[string]string{"K": "v"}, Disabled: true, Timeout: time.Minute},
	}
	for name, text := range map[string]string{
		"mcpServers":       `{"mcpServers": {` + servers + `}, "globalShortcut": ""}`,
		"servers":          `{"servers": {` + servers + `}, "inputs": []}`,
		"bare":             `{"$schema": "x", ` + servers + `}`,
		"VS Code settings": `{"editor.tabSize": 2, "mcp": {"servers": {` + servers + `}}}`,
		"comments":         "// mine\n{/* all */ \"servers\": {" + servers + ",},} // end",
		"BOM and CRLF":     "\uFEFF{\r\n" + servers + "\r\n}\r\n",
		"other case":       `{"MCPServers": {` + strings.Replace(servers, "command", "Command", 1) + `}}`,
		"fragment":         `"mcpServers": {` + servers + `},`,
	} {
		c := parse(t, text)
		if diff := cmp.Diff(want, c.Servers); diff != "" || len(c.Warnings(os.LookupEnv)) > 0 {
			t.Errorf("%s: %s %q", name, diff, c.Warnings(os.LookupEnv))
		}
	}
}

func TestBadConfigSaysWhatAndWhere(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": {\"command\": \"x\"\n\"args\": []}}": "mcp.json:3:1: not valid JSON",
		"{\"a\": {\"command\": \"C:\\Users\\x\"}}":      `write each \ as \\`,
		"{“a”: {}}":                      "straight quotes",
		"[]":                             "mcp.json:1: expected an object",
		`{"servers": []}`:                "must be an object of servers",
		`{"command": "npx"}`:             `"command" is not a server`,
		"{\n\"a\": {\"comand\": \"x\"}}": `mcp.json:2: server "a" needs a "command"`,
		"{\"a\": {\"command\": \"x\",\n\"args\": \"-y b\"}}": `mcp.json:2: server "a": "args" must be a list`,
		`{"a": {"type": "ws", "url": "https://x"}}`:          `unknown type "ws"`,
		`{"a": {"type": "sse", "command": "x"}}`:             `needs a "url"`,
		`{"a": {"url": "localhost:80"}}`:                     "starts with https://",
		`{"a": {"command": "x", "timeout": -1}}`:             "above 0",
		`{"a": {"command": "x"}, "A": {"command": "y"}}`:     "listed twice",
		strings.Repeat("[", 100_000):                         "nested deeper than the limit of 64",
		strings.Repeat(`["]",`, 100_000):                     "nested deeper than the limit of 64",
		"{" + strings.Repeat(" ", 1<<20) + "}":               "larger than the limit",
	} {
		_, err := mcpx.ParseConfig("mcp.json", []byte(text))
		wantError(t, err, want)
	}
}

func TestUnsetVariablesAndUnknownKeysOnlyWarn(t *testing.T) {
	t.Setenv("IS_SET", "1")
	got := parse(t, `{
		"a": {"command": "${IS_SET}", "args": ["${env:NOT_SET}", "${ALSO_NOT:-x}", "${input:who}", "${config:x.y}"], "autoApprove": []},
		"b": {"command": "${IGNORED}", "disabled": true}}`).Warnings(os.LookupEnv)
	if len(got) != 4 {
		t.Errorf("warnings: %q", got)
	}
	wantText(t, errors.Join(got...).Error(), `mcp.json:2: server "a": "autoApprove"`, "NOT_SET is not set", "${input:who}", "${config:x.y}")
}

func TestPublishedConfigsParse(t *testing.T) {
	dir := filepath.Join("..", "..", "shared", "data", "mcp-configs")
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Skipf("the sample files are not beside this checkout: %v", err)
	}
	counts := map[string]int{"mcp-cli-many-servers.json": 28, "kiro-disabled.json": 2}
	for _, f := range files {
		data, err := os.ReadFile(filepath.Join(dir, f.Name()))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := len(parse(t, string(data)).Servers), max(counts[f.Name()], 1); got != want {
			t.Errorf("%s has %d servers, want %d", f.Name(), got, want)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add(`{"servers": {"a": {"command": "${x:-y}", "args": [1], "env": {"a": null}}}, "inputs": [{"id": "a"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := mcpx.ParseConfig("f", []byte(text)); err == nil {
			c.Warnings(os.LookupEnv)
		} else if !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
