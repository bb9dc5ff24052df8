package desktop

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// A session is a desktop server and the far end of its link, which gives the
// orders that a test sets.
type session struct {
	*testing.T
	*reporter
	dir string

	mu      sync.Mutex
	orders  link.Orders
	heard   link.Report
	allowed []games.Game
	conns   []net.Conn
}

func newSession(t *testing.T, allowed ...games.Game) *session {
	s := &session{T: t, dir: t.TempDir(), allowed: allowed}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY"} {
		t.Setenv(name, "")
	}
	for _, name := range []string{"DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"} {
		t.Setenv(name, "unix:path="+filepath.Join(s.dir, "no-bus"))
	}
	t.Setenv("PATH", s.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	d := open(contract.Env{DataDir: s.dir, Language: "en"}, home.At(s.dir), s.dial)
	s.reporter = &reporter{desktop: d}
	t.Cleanup(func() { s.alerting.Wait(); d.browser.close(); d.screen.close(); s.everyday.Close(); d.guard.close() })
	return s
}

func (s *session) dial(context.Context) (net.Conn, error) {
	guard := server.NewMCPServer("guard", "1")
	guard.AddTool(mcp.NewTool(link.SyncTool), mcp.NewTypedToolHandler(func(_ context.Context, _ mcp.CallToolRequest, r link.Report) (*mcp.CallToolResult, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		orders := s.orders
		s.heard, s.orders, orders.Web = r, link.Orders{}, s.allowed
		return mcp.NewToolResultStructuredOnly(orders), nil
	}))
	guard.AddTool(mcp.NewTool(link.PermitTool), mcp.NewTypedToolHandler(func(_ context.Context, _ mcp.CallToolRequest, w link.Wish) (*mcp.CallToolResult, error) {
		if i := slices.IndexFunc(s.allowed, func(g games.Game) bool { return g.Name == w.Game }); i >= 0 {
			return mcp.NewToolResultStructuredOnly(link.Permit{Game: s.allowed[i]}), nil
		}
		return mcp.NewToolResultError("It is bedtime."), nil
	}))
	near, far := net.Pipe()
	s.conns = append(s.conns, far)
	go contract.Serve(s.Context(), guard, far, far) //nolint:errcheck // it ends with the pipe
	return near, nil
}

// sync makes one exchange, and returns what the guard was told.
func (s *session) sync(orders link.Orders) link.Report {
	s.Helper()
	s.mu.Lock()
	s.orders = orders
	s.mu.Unlock()
	if err := s.exchange(s.Context()); err != nil {
		s.Fatal(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard
}

func (s *session) call(tool string, args map[string]any) (text string, failed bool) {
	s.Helper()
	res, err := s.server().GetTool(tool).Handler(s.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: args}})
	if err != nil {
		s.Fatal(err)
	}
	return mcp.GetTextFromContent(res.Content[0]), res.IsError
}

func (s *session) until(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); <-time.After(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("gave up waiting until ", what)
		}
	}
}

func TestALaunchersAddressNeverMeetsAShell(t *testing.T) {
	const epic = "com.epicgames.launcher://apps/a%3Ab?action=launch&silent=true"
	for goos, want := range map[string]string{"windows": "rundll32.exe", "darwin": "/usr/bin/open", "linux": "xdg-open"} {
		if got := launchCommand(goos, games.Start{URI: epic}); got[0] != want || got[len(got)-1] != epic {
			t.Errorf("%s: %q", goos, got)
		}
	}
}
