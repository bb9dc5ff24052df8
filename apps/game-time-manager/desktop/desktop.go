// Package desktop is the MCP server that does the guard's desktop work as the
// signed-in user: launching, the game browser, window titles, lock state,
// warnings and sound. It decides nothing, and the guard enforces without it.
package desktop

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	chrome "agentforge/internal/browser"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// New makes the server. It reports to the guard, and starts the guard again if
// that goes missing, until stop is called.
func New(env contract.Env) (s *server.MCPServer, stop func() error, err error) {
	h, err := home.Find()
	if err != nil {
		return nil, nil, err
	}
	d := open(env, h, func(ctx context.Context) (net.Conn, error) { return link.Dial(ctx, h) })
	return d.server(), d.start(), nil
}

type desktop struct {
	env     contract.Env
	home    home.Home
	guard   *guard
	browser *browser
	screen  *screen
	overlay *overlay
	alerts  *alerts
	deliver func(context.Context, ...link.Notice) error // the guard's notices, through alerts
	web     atomic.Pointer[[]games.Game]                // the browser games, as the guard last listed them
}

func (d *desktop) webGames() []games.Game {
	if web := d.web.Load(); web != nil {
		return *web
	}
	return nil
}

func open(env contract.Env, h home.Home, dial func(context.Context) (net.Conn, error)) *desktop {
	program, _ := chrome.Find() // with none, the parent's view says so
	alerts := &alerts{dir: env.DataDir, language: env.Language}
	return &desktop{
		env: env, home: h,
		guard:   &guard{dial: dial, news: make(chan struct{}, 1)},
		browser: &browser{program: program, profile: filepath.Join(env.DataDir, "browser")},
		screen:  &screen{}, overlay: &overlay{},
		alerts: alerts, deliver: alerts.deliver,
	}
}

func (d *desktop) start() (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { d.keepReporting(ctx) })
	return func() error {
		cancel()
		running.Wait()
		d.browser.close()
		d.screen.close()
		d.overlay.hide()
		d.guard.close()
		return nil
	}
}

// note logs a failure that must not stop the next report.
func note(what string, err error) {
	if err != nil {
		slog.Warn(what, "server", "desktop", "error", err)
	}
}
