package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/internal/deck"
)

// A tab is what one turn has used. It travels in the context, so that whatever
// the turn causes is charged to it: its team, its summaries, its searches by
// meaning, and what a server asks of the model during its calls.
type tab struct {
	mu    sync.Mutex
	usage event.Usage
}

type tabKey struct{}

func (t *tab) in(ctx context.Context) context.Context { return context.WithValue(ctx, tabKey{}, t) }

// add returns the new total.
func (t *tab) add(u event.Usage) event.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.usage = t.usage.Plus(u)
	return t.usage
}

func (t *tab) total() event.Usage { return t.add(event.Usage{}) }

// A meter holds every request to a model to the caps on tokens and cost.
type meter struct {
	agent *Agent
	kit   *kit

	mu      sync.Mutex
	running map[*llm.Quote]chan struct{} // closed once the request is counted
}

// Admit implements [llm.Meter]. A request waits while those under way might reach
// a cap, so that many at once go no further past it than one would.
func (m *meter) Admit(ctx context.Context, q llm.Quote) (func(event.Usage), error) {
	turn, _ := ctx.Value(tabKey{}).(*tab)
	if capped := m.kit.settings.Limits.DailyCost > 0 || turn != nil && m.kit.app.Agent.MaxTurnCost > 0; capped && q.Unpriced != nil {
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
func (m *meter) enter(ctx context.Context, turn *tab, q *llm.Quote) (other <-chan struct{}, err error) {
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
	m.running[q] = make(chan struct{})
	return nil, nil
}

func (m *meter) settle(ctx context.Context, turn *tab, q *llm.Quote, u event.Usage) {
	a := m.agent
	if u != (event.Usage{}) {
		a.warn("record usage", a.spending.Add(ctx, time.Now(), a.config.App.ID, q.Model, u))
	}
	if turn != nil {
		a.inspect(func(i *Inspection) { i.Turn = turn.add(u) })
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.running[q])
	delete(m.running, q)
}

// reached returns the cap that has been reached, or would be with more used. The turn may be nil.
func (m *meter) reached(ctx context.Context, turn *tab, more event.Usage) error {
	why, err := m.dailyCap(ctx, more)
	if turn != nil {
		why = cmp.Or(m.turnCap(turn.total().Plus(more)), why)
	}
	if why != "" {
		return limitReached(why)
	}
	return err
}

func (m *meter) turnCap(used event.Usage) string {
	switch caps := m.kit.app.Agent; {
	case caps.MaxTurnTokens > 0 && used.Input+used.Output >= caps.MaxTurnTokens:
		return m.agent.say("Paused at this task's limit of ${n} tokens.", deck.Vars{"n": caps.MaxTurnTokens})
	case caps.MaxTurnCost > 0 && used.Cost >= caps.MaxTurnCost:
		return m.agent.say("Paused at this task's limit of $${n}.", deck.Vars{"n": caps.MaxTurnCost})
	}
	return ""
}

func (m *meter) dailyCap(ctx context.Context, more event.Usage) (string, error) {
	caps := m.kit.settings.Limits
	if caps.DailyTokens == 0 && caps.DailyCost == 0 {
		return "", nil
	}
	today, err := m.agent.spending.On(ctx, time.Now())
	switch used := today.Plus(more); {
	case err != nil:
		return "", fmt.Errorf("today's spending cannot be read: %w", err)
	case caps.DailyTokens > 0 && used.Input+used.Output >= caps.DailyTokens:
		return m.agent.say("Today's limit of ${n} tokens is used up. It can be raised in Settings.", deck.Vars{"n": caps.DailyTokens}), nil
	case caps.DailyCost > 0 && used.Cost >= caps.DailyCost:
		return m.agent.say("Today's limit of $${n} is used up. It can be raised in Settings.", deck.Vars{"n": caps.DailyCost}), nil
	}
	return "", nil
}

// dailyLimit returns why no model may be asked any more today, or "". It only
// spares the user a needless question: the meter decides.
func (a *Agent) dailyLimit(ctx context.Context, k *kit) string {
	why, _ := k.meter.dailyCap(ctx, event.Usage{})
	return why
}

func (a *Agent) spentToday(ctx context.Context) event.Usage {
	today, err := a.spending.On(ctx, time.Now())
	a.warn("read today's usage", err)
	return today
}

func (t *turn) spend(context.Context, *llm.Reply) {}

func (t *turn) overspent(ctx context.Context) string { return t.agent.dailyLimit(ctx, t.kit) }
