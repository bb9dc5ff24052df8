// Package meter counts what models use, and holds requests to the caps on it.
package meter

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/agent/store"
	"agentforge/apps"
	"agentforge/internal/phrase"
	"agentforge/internal/settings"
)

// Reached is a limit that pauses a turn. The user may go on from there.
type Reached struct{ *phrase.Phrase }

// A Tab is what one turn has used. It travels in the context, so that whatever
// the turn causes is charged to it: its team, its summaries, its searches by
// meaning, and what a server asks of the model during its calls.
type Tab struct {
	mu    sync.Mutex
	usage event.Usage
}

type tabKey struct{}

// In returns a context whose requests are charged to the tab.
func (t *Tab) In(ctx context.Context) context.Context { return context.WithValue(ctx, tabKey{}, t) }

// add returns the new total.
func (t *Tab) add(u event.Usage) event.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.usage = t.usage.Plus(u)
	return t.usage
}

// Total returns what has been used so far.
func (t *Tab) Total() event.Usage { return t.add(event.Usage{}) }

// A Meter holds every request to a model to the caps on tokens and cost.
type Meter struct {
	App      *apps.App
	Limits   settings.Limits
	Spending *store.Spending
	Log      *slog.Logger

	mu      sync.Mutex
	running map[*llm.Quote]chan struct{} // closed once the request is counted
}

// Admit implements [llm.Meter]. A request waits while those under way might reach
// a cap, so that many at once go no further past it than one would.
func (m *Meter) Admit(ctx context.Context, q llm.Quote) (func(event.Usage), error) {
	turn, _ := ctx.Value(tabKey{}).(*Tab)
	if capped := m.Limits.DailyCost > 0 || turn != nil && m.App.Agent.MaxTurnCost > 0; capped && q.Unpriced != nil {
		return nil, q.Unpriced
	}
	for {
		other, err := m.enter(ctx, turn, &q)
		if err != nil {
			return nil, err
		} else if other == nil {
			return func(u event.Usage) { m.settle(context.WithoutCancel(ctx), turn, &q, u) }, nil
		}
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// enter starts a request, refuses it, or returns another's end to wait for.
func (m *Meter) enter(ctx context.Context, turn *Tab, q *llm.Quote) (other <-chan struct{}, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var pending event.Usage
	for quote, end := range m.running {
		pending, other = pending.Plus(quote.Most), end
	}
	if err := m.reached(ctx, turn, event.Usage{}); err != nil {
		return nil, err
	} else if other != nil && m.reached(ctx, turn, pending) != nil {
		return other, nil
	}
	if m.running == nil {
		m.running = map[*llm.Quote]chan struct{}{}
	}
	m.running[q] = make(chan struct{})
	return nil, nil
}

func (m *Meter) settle(ctx context.Context, turn *Tab, q *llm.Quote, u event.Usage) {
	if u != (event.Usage{}) {
		if err := m.Spending.Add(ctx, time.Now(), m.App.ID, q.Model, u); err != nil {
			m.Log.Warn("could not record usage", "error", err)
		}
	}
	if turn != nil {
		turn.add(u)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.running[q])
	delete(m.running, q)
}

// reached returns the cap that has been reached, or would be with more used. The turn may be nil.
func (m *Meter) reached(ctx context.Context, turn *Tab, more event.Usage) error {
	if turn != nil {
		switch caps, used := m.App.Agent, turn.Total().Plus(more); {
		case caps.MaxTurnTokens > 0 && used.Input+used.Output >= caps.MaxTurnTokens:
			return Reached{phrase.New("Paused at this task's limit of ${n} tokens.", "n", caps.MaxTurnTokens)}
		case caps.MaxTurnCost > 0 && used.Cost >= caps.MaxTurnCost:
			return Reached{phrase.New("Paused at this task's limit of $${n}.", "n", caps.MaxTurnCost)}
		}
	}
	if m.Limits.DailyTokens == 0 && m.Limits.DailyCost == 0 {
		return nil
	}
	today, err := m.Spending.On(ctx, time.Now())
	switch caps, used := m.Limits, today.Plus(more); {
	case err != nil:
		return phrase.Errorf("today's spending cannot be read: %w", err)
	case caps.DailyTokens > 0 && used.Input+used.Output >= caps.DailyTokens:
		return Reached{phrase.New("Today's limit of ${n} tokens is used up. It can be raised in Settings.", "n", caps.DailyTokens)}
	case caps.DailyCost > 0 && used.Cost >= caps.DailyCost:
		return Reached{phrase.New("Today's limit of $${n} is used up. It can be raised in Settings.", "n", caps.DailyCost)}
	}
	return nil
}

// Today returns why no model may be asked any more today, or nil. It only
// spares the user a needless question: [Meter.Admit] decides.
func (m *Meter) Today(ctx context.Context) error { return m.reached(ctx, nil, event.Usage{}) }
