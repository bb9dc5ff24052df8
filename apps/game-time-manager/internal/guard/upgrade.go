package guard

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/ledger"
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

// fillIn works out what the records of release 1.0 lack: the rules that were
// meant for every child, and the children whose history outlived their removal.
func (g *Guard) fillIn(ctx context.Context) {
	family := &g.state.Family
	if family.EveryChild != nil {
		return
	}
	ids, err := g.store.Children(ctx)
	if err != nil {
		g.config.Log.Warn("cannot look for removed children", "err", err)
	}
	for _, id := range ids {
		if withID(g.everyone(), id) == nil {
			family.Former = append(family.Former, &ledger.Child{ID: id})
		}
	}
	family.EveryChild = sharedGameRules(family.Children)
}

// nameFormer names the children that fillIn found, once a parent's language is known.
func (c *call) nameFormer() {
	for i, child := range c.state.Family.Former {
		if child.Name == "" {
			child.Name = c.say("Removed child ${n}", vars{"n": i + 1})
		}
	}
}

// appRelease is the caller's version. Another MCP host has none to compare, so it gets the guard's own.
func (c *call) appRelease() string {
	if session, ok := server.ClientSessionFromContext(c.ctx).(server.SessionWithClientInfo); ok && session.GetClientInfo().Name == "agentforge" {
		return session.GetClientInfo().Version
	}
	return release.Version()
}
