package guard

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	"agentforge/mcpx/contract"
)

// A visitor is one connection.
type visitor struct {
	account string
	// token works on this connection only, so parent mode ends with the window's process.
	token   string
	until   time.Time
	session string // see [contract.Status]
	window  bool
	command bool // a script or another host unlocked it, so it is on no screen of ours
	shown   glance
}

type visitorKey struct{}

func (v *visitor) endParentMode() { v.token, v.session = "", rand.Text() }

// These outlast the host's own idle time, and matter only if the host fails to lock.
const (
	parentIdle = 10 * time.Minute
	windowIdle = time.Hour // filling in a form makes no call
)

// stay notes that the parent is still there.
func (v *visitor) stay(now time.Time) {
	if v.until = now.Add(parentIdle); v.window {
		v.until = now.Add(windowIdle)
	}
}

// Serve speaks MCP with one client, whose account the OS has vouched for.
func (g *Guard) Serve(ctx context.Context, conn io.ReadWriter, account string) error {
	v := &visitor{account: account, session: rand.Text()}
	if !g.admit(v) {
		return fmt.Errorf("account %s already has %d connections", account, mostConnections)
	}
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if v.token != "" {
			g.parentLeft(v)
		}
		delete(g.visitors, v)
	}()
	return contract.Serve(context.WithValue(ctx, visitorKey{}, v), g.server, &shortLines{Reader: conn}, conn)
}

func (g *Guard) admit(v *visitor) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	open := 0
	for other := range g.visitors {
		if other.account == v.account {
			open++
		}
	}
	if open < mostConnections {
		g.visitors[v] = true
	}
	return g.visitors[v]
}
