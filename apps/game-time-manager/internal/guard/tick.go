package guard

import (
	"context"
	"time"
)

const (
	// Two ticks find and force a game that was started with no time left, which must take under 5 seconds.
	tickEvery = 2 * time.Second
	// A tick never charges more than maxTick, so sleep is free even where no clock tells it from waking.
	maxTick = 5 * time.Second
	// A longer time between two ticks is a gap, for the report.
	gapAfter = 30 * time.Second
	// Enforcement needs this week only. Older days are in the history.
	daysKept = 14
)

// Tick looks at what is running, charges it, and enforces the rules.
func (g *Guard) Tick(ctx context.Context) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tick(ctx, false)
}

// tick takes one step. With admit, a game that it sees for the first time was
// running before the parent's latest change, and so has the grace.
func (g *Guard) tick(ctx context.Context, admit bool) {
	step := g.state.Clock.Advance(g.config.Read())
	if step.Elapsed > gapAfter {
		g.interrupt()
	}
	g.noteStep(step, step.Awake > gapAfter)
	g.watch(ctx, g.look(), min(step.Awake, maxTick), admit)
	g.tidy(ctx)
	g.saveIfDue(ctx)
	g.publish()
}

// tidy ends what has run out.
func (g *Guard) tidy(ctx context.Context) {
	now := g.now()
	for v := range g.visitors {
		if v.token != "" && now.After(v.until) {
			v.endParentMode()
		}
	}
	for account, s := range g.seats {
		g.watchApp(account, s)
	}
	if g.config.Service {
		for _, account := range g.accounts() {
			g.watchForAbsence(ctx, account)
		}
	}
}
