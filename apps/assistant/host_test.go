package assistant

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"agentforge/apps/assistant/files"
	"agentforge/apps/assistant/web"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	for _, name := range []string{"SEARXNG_URL", "BRAVE_API_KEY", "TAVILY_API_KEY"} {
		os.Unsetenv(name)
	}
	m.Run()
}

type args = map[string]any

// A host runs both servers from the app's own mcp.json, on a folder of its own.
type host struct {
	*testing.T
	*mcpx.Hub
	dir string
}

func newHost(t *testing.T, options ...func(*mcpx.Options)) *host {
	t.Helper()
	h := &host{T: t}
	parent, err := filepath.EvalSymlinks(t.TempDir())
	h.must(err)
	h.dir = filepath.Join(parent, "my 文件")
	h.must(os.Mkdir(h.dir, 0o755))
	data, err := os.ReadFile("mcp.json")
	h.must(err)
	config, err := mcpx.ParseConfig("mcp.json", data)
	h.must(err)
	o := mcpx.Options{
		DataDir: t.TempDir(), Timeout: 2 * time.Minute,
		Builtins: map[string]contract.Builtin{"files": {New: files.New}, "web": {New: web.New}},
		Host:     mcpx.Host{Roots: func() []string { return []string{h.dir} }},
	}
	for _, option := range options {
		option(&o)
	}
	h.Hub = mcpx.New(config, o)
	t.Cleanup(h.Close)
	return h
}

func webSettings(table args) func(*mcpx.Options) {
	return func(o *mcpx.Options) { o.Settings, _ = json.Marshal(args{"web": table}) }
}

func (h *host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) call(name string, a args) mcpx.Result {
	h.Helper()
	tool, err := h.Find(h.Context(), name)
	h.must(err)
	encoded, err := json.Marshal(a)
	h.must(err)
	result, err := h.Call(h.Context(), tool, encoded, mcpx.CallOptions{})
	h.must(err)
	return result
}

// ok makes a call that must succeed and say each of wants.
func (h *host) ok(name string, a args, wants ...string) mcpx.Result {
	h.Helper()
	result := h.call(name, a)
	if result.IsError {
		h.Fatalf("%s %v: %s", name, a, result.Text)
	}
	h.holds(result.Text, wants...)
	return result
}

func (h *host) fails(name string, a args, want string) mcpx.Result {
	h.Helper()
	result := h.call(name, a)
	if !result.IsError || !strings.Contains(result.Text, want) {
		h.Errorf("%s %.200v: got %.300q, want a failure with %q", name, a, result.Text, want)
	}
	return result
}

// preview calls the tool that a tool names as its preview.
func (h *host) preview(name string, a args) (p contract.Preview) {
	h.Helper()
	tool, err := h.Find(h.Context(), name)
	h.must(err)
	h.must(json.Unmarshal(h.ok(tool.Preview, a).Structured, &p))
	return p
}

func (h *host) holds(text string, wants ...string) {
	h.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			h.Errorf("%q is missing from %.2000q", want, text)
		}
	}
}

func (h *host) lacks(text string, unwanted ...string) {
	h.Helper()
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			h.Errorf("%q must not be in %.2000q", s, text)
		}
	}
}

func (h *host) path(name string) string { return filepath.Join(h.dir, name) }

func (h *host) put(name, content string) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.WriteFile(h.path(name), []byte(content), 0o644))
}

func (h *host) get(name string) string {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(data)
}

func TestARefusalIsInTheUsersLanguage(t *testing.T) {
	newHost(t, func(o *mcpx.Options) { o.Language = "zh" }).fails("read_file", args{"path": "a.txt"}, "文件夹里没有 a.txt")
}
