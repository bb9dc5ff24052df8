package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/harness/windowtest"
	"agentforge/mcpx/contract"
)

const (
	pin       = "739184"
	statusURI = "notes://status"
)

// TestMain lets the test binary stand in for a server's command, and for a game.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "relay" {
		relay(os.Args[2])
		return
	}
	if filepath.Base(os.Args[0]) == gameFile {
		play()
		return
	}
	os.Exit(m.Run())
}

// relay joins stdio to a socket. The host then has a real child process, while
// the server is in the test, which can see and change its state.
func relay(socket string) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin) // either end's closing ends the relay
		conn.Close()
	}()
	_, _ = io.Copy(os.Stdout, conn)
}

// A notebook is a third party's app, with a guarded role, a status, a view and a site.
type notebook struct {
	*windowtest.Desktop
	dir    string
	server *server.MCPServer
	starts atomic.Int32
	notes  atomic.Int32

	mu     sync.Mutex
	status contract.Status
}

func newNotebook(t *testing.T) *notebook {
	t.Parallel()
	n := &notebook{Desktop: windowtest.New(t), status: contract.Status{Text: "0 notes"}}
	n.dir = n.Path("notebook")
	must(t, os.CopyFS(n.dir, os.DirFS("testdata/notebook")))
	n.offerTools(t)

	socket := n.Path("notes.sock")
	listener, err := net.Listen("unix", socket)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			n.starts.Add(1)
			go func() { _ = contract.Serve(t.Context(), n.server, conn, conn) }() // it ends with the relay
		}
	}()
	n.writeConfig(t, "notes")
	return n
}

// writeConfig gives the app the same server under each name.
func (n *notebook) writeConfig(t *testing.T, names ...string) {
	self, err := os.Executable()
	must(t, err)
	servers := map[string]any{}
	for _, name := range names {
		servers[name] = map[string]any{"command": self, "args": []string{"relay", n.Path("notes.sock")}}
	}
	config, err := json.Marshal(map[string]any{"mcpServers": servers})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(n.dir, "mcp.json"), config, 0o600))
}

func (n *notebook) offerTools(t *testing.T) {
	home, view := read(t, "testdata/home.json"), read(t, "testdata/view.html")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, view) }))
	t.Cleanup(site.Close)

	n.server = server.NewMCPServer("notes", "1", server.WithResourceCapabilities(true, false))
	add := func(tool mcp.Tool, result func() any) {
		n.server.AddTool(tool, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultStructured(result(), "done"), nil
		})
	}
	add(mcp.NewTool("home", mcp.WithReadOnlyHintAnnotation(true)), func() any {
		return contract.Screen{Cards: &contract.Cards{Global: json.RawMessage(home)}}
	})
	add(mcp.NewTool("add"), func() any { return contract.Screen{Message: fmt.Sprint("Saved note ", n.notes.Add(1))} })
	add(mcp.NewTool("site"), func() any { return contract.Screen{Webview: &contract.Webview{URL: site.URL, Title: "Site"}} })
	withView := mcp.NewTool("view")
	withView.Meta = mcp.NewMetaFromMap(map[string]any{"ui": map[string]any{"resourceUri": "ui://notes/view"}})
	add(withView, func() any { return contract.Screen{} })

	unlock := mcp.NewToolWithRawSchema("unlock", "", json.RawMessage(`{"type":"object","required":["secret"],"properties":{"secret":{"type":"string","title":"PIN","writeOnly":true}}}`))
	n.server.AddTool(unlock, func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if r.GetString("secret", "") != pin {
			return mcp.NewToolResultError("That is not the PIN."), nil
		}
		return mcp.NewToolResultStructured(map[string]string{"token": "a-token-for-the-owner"}, "unlocked"), nil
	})
	n.server.AddResource(mcp.NewResource("ui://notes/view", "view"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: "ui://notes/view", MIMEType: "text/html;profile=mcp-app", Text: view}}, nil
	})
	n.server.AddResource(mcp.NewResource(statusURI, "status"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		n.mu.Lock()
		defer n.mu.Unlock()
		text, err := json.Marshal(n.status)
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: statusURI, Text: string(text)}}, err
	})
}

func (n *notebook) setStatus(status contract.Status) {
	n.mu.Lock()
	n.status = status
	n.mu.Unlock()
	contract.Updated(n.server, statusURI)
}

// open starts the app for the first time, and agrees to its server.
func (n *notebook) open(flags ...string) *windowtest.App {
	app := n.Open(append([]string{"run", n.dir}, flags...)...)
	app.Click("Allow")
	app.WaitText("Your notes")
	return app
}

func enterPIN(app *windowtest.App, secret string) {
	app.Fill("PIN", secret)
	app.Key("Return")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
