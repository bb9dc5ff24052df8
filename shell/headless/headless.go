// Package headless drives an agent that has no window.
package headless

import (
	"context"
	"errors"
	"iter"

	"agentforge/agent"
	"agentforge/agent/display"
	"agentforge/agent/event"
)

// Attend gives each of the agent's questions to answer, one at a time, until
// the agent closes.
func Attend(a *agent.Agent, answer func(display.Question) display.Answer) {
	for range a.Watch(context.Background()) {
		// The update may be stale by now, if the last answer took a while.
		if open := a.State().Questions; len(open) > 0 {
			_ = a.Answer(open[0].ID, answer(open[0])) // it fails only for a question since withdrawn
		}
	}
}

// Turn calls start, which must begin a turn, and returns the turn's events once
// it has ended. It passes each update to show as it comes. A turn that is not
// done is an error. When ctx ends, the turn is stopped.
func Turn(ctx context.Context, a *agent.Agent, start func() error, show func(display.Update)) ([]event.Event, error) {
	next, stop := iter.Pull(a.Watch(context.WithoutCancel(ctx)))
	defer stop()
	next() // from the first snapshot on, nothing can be missed
	if err := start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, a.Stop)()

	var events []event.Event
	for u, open := next(); open; u, open = next() {
		e := u.Event
		if len(events) == 0 && (e == nil || e.Kind != event.KindUser) {
			continue // the conversation is still opening
		}
		if u.Snapshot != nil && !u.Snapshot.State.Busy {
			return events, errors.New("the turn was cut short, because the role or the person changed")
		}
		show(u)
		if e == nil {
			continue
		}
		events = append(events, *e)
		if e.Kind == event.KindEnd && e.End.Reason == event.Done {
			return events, nil
		} else if e.Kind == event.KindEnd {
			return events, errors.New(e.Text)
		}
	}
	return events, errors.New("the app closed during the turn")
}

// During calls do, and returns the events that came before it returned. It passes
// each update to show.
func During(ctx context.Context, a *agent.Agent, do func() error, show func(display.Update)) (events []event.Event, err error) {
	next, stop := iter.Pull(a.Watch(ctx))
	defer stop()
	u, open := next()
	err = do()
	for last := updatesSoFar(ctx, a); open && u.N < last; {
		u, open = next()
		if show(u); u.Event != nil {
			events = append(events, *u.Event)
		}
	}
	return events, err
}

// updatesSoFar reads the count from a new watcher's snapshot.
func updatesSoFar(ctx context.Context, a *agent.Agent) int64 {
	for snapshot := range a.Watch(ctx) {
		return snapshot.N
	}
	return 0
}
