package guard

import (
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/internal/release"
)

// An upgrade explains a gap of up to longestUpgrade. A game that runs through it is still charged.
const longestUpgrade = time.Minute

// handOver tells the next guard that this one is not being ended by a child.
// Only an administrator can stop the service, and an installer does.
func (g *Guard) handOver(cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state.HandedOver = g.config.Service || errors.Is(cause, release.ErrReplaced)
}

// takeOver reports whether the gap before this guard's first step was an upgrade.
func (g *Guard) takeOver(gap clock.Step) bool {
	upgraded := g.state.HandedOver && !gap.Restarted && gap.Awake <= longestUpgrade
	if g.state.HandedOver = false; upgraded {
		g.upgraded = g.now()
	}
	return upgraded
}

// appRelease is the caller's version. Another MCP host has none to compare, so it gets the guard's own.
func (c *call) appRelease() string {
	if session, ok := server.ClientSessionFromContext(c.ctx).(server.SessionWithClientInfo); ok && session.GetClientInfo().Name == "agentforge" {
		return session.GetClientInfo().Version
	}
	return release.Version()
}
