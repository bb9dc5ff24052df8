package agent

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"agentforge/agent/event"
)

const (
	// snapshotEvents is how much of the log a snapshot holds.
	snapshotEvents = 200
	// maxBacklog is how far a watcher may fall behind before it gets a new
	// snapshot instead. Nothing is ever dropped without one.
	maxBacklog = 20_000
)

// A feed holds what a front end should see, and numbers each change to it.
// States are copied shallowly, so their slices and maps are never written to.
type feed struct {
	mu       sync.Mutex
	n        int64
	state    State
	events   []event.Event
	draft    strings.Builder
	shown    *conversation
	watchers map[*watcher]bool
	closed   chan struct{}
}

type watcher struct {
	backlog []Update
	wake    chan struct{}
}

func newFeed() *feed { return &feed{watchers: make(map[*watcher]bool), closed: make(chan struct{})} }

func (f *feed) close() { close(f.closed) }

// Watch yields a snapshot and then every change, in order, until ctx ends or
// the agent closes.
func (a *Agent) Watch(ctx context.Context) iter.Seq[Update] {
	return func(yield func(Update) bool) {
		f, w := a.feed, &watcher{wake: make(chan struct{}, 1)}
		f.mu.Lock()
		f.watchers[w], w.backlog = true, []Update{f.snapshotLocked()}
		f.mu.Unlock()
		defer func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			delete(f.watchers, w)
		}()
		for open := true; ; {
			for _, u := range f.take(w) {
				if !yield(u) {
					return
				}
			}
			if !open {
				return
			}
			select {
			case <-w.wake:
			case <-f.closed:
				open = false
			case <-ctx.Done():
				return
			}
		}
	}
}

// State returns what is true now.
func (a *Agent) State() State {
	a.feed.mu.Lock()
	defer a.feed.mu.Unlock()
	return a.feed.state
}

func (f *feed) take(w *watcher) []Update {
	f.mu.Lock()
	defer f.mu.Unlock()
	backlog := w.backlog
	w.backlog = nil
	return backlog
}

func (f *feed) snapshotLocked() Update {
	return Update{N: f.n, Snapshot: &Snapshot{State: f.state, Events: append([]event.Event{}, f.events...), Draft: f.draft.String()}}
}

func (f *feed) sendLocked(u Update) {
	f.n++
	u.N = f.n
	for w := range f.watchers {
		if w.backlog = append(w.backlog, u); len(w.backlog) > maxBacklog {
			w.backlog = []Update{f.snapshotLocked()}
		}
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

func (f *feed) change(edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.changeLocked(edit)
}

func (f *feed) changeLocked(edit func(*State)) {
	next := f.state
	if edit(&next); !reflect.DeepEqual(next, f.state) {
		f.state = next
		f.sendLocked(Update{State: &next})
	}
}

// show puts c on screen in place of whatever was there.
func (f *feed) show(c *conversation, events []event.Event, edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.shown, f.events = c, slices.Clone(tail(events, snapshotEvents))
	f.draft.Reset()
	edit(&f.state)
	f.sendLocked(f.snapshotLocked())
}

// update sends c's new events and its state as one step, if it is on screen.
func (f *feed) update(c *conversation, events []event.Event, edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown != c {
		return
	}
	for _, e := range events {
		if e.Kind == event.KindReply || e.Kind == event.KindEnd {
			f.draft.Reset()
		}
		f.events = tail(append(f.events, e), snapshotEvents)
		f.sendLocked(Update{Event: &e})
	}
	f.changeLocked(edit)
}

// stream sends more of c's reply, if it is on screen.
func (f *feed) stream(c *conversation, delta string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown == c {
		f.draft.WriteString(delta)
		f.sendLocked(Update{Delta: delta})
	}
}

func tail[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
