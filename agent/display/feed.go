package display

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
	// SnapshotEvents is how much of the log a snapshot holds.
	SnapshotEvents = 200
	// maxBacklog is how far a watcher may fall behind before it gets a new
	// snapshot instead. Nothing is ever dropped without one.
	maxBacklog = 20_000
)

// A Feed holds what a front end should see, and numbers each change to it.
// States are copied shallowly, so their slices and maps are never written to.
type Feed struct {
	mu       sync.Mutex
	n        int64
	state    State
	events   []event.Event
	draft    strings.Builder
	shown    any // the conversation that is on screen
	watchers map[*watcher]bool
	closed   chan struct{}
	waiting  sync.Map // a question's ID → chan Answer
}

type watcher struct {
	backlog []Update
	wake    chan struct{}
}

// NewFeed returns an empty feed.
func NewFeed() *Feed { return &Feed{watchers: make(map[*watcher]bool), closed: make(chan struct{})} }

// Close ends every watch.
func (f *Feed) Close() { close(f.closed) }

// Watch yields a snapshot and then every change, in order, until ctx ends or
// the feed closes.
func (f *Feed) Watch(ctx context.Context) iter.Seq[Update] {
	return func(yield func(Update) bool) {
		w := &watcher{wake: make(chan struct{}, 1)}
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
func (f *Feed) State() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state
}

func (f *Feed) take(w *watcher) []Update {
	f.mu.Lock()
	defer f.mu.Unlock()
	backlog := w.backlog
	w.backlog = nil
	return backlog
}

func (f *Feed) snapshotLocked() Update {
	return Update{N: f.n, Snapshot: &Snapshot{State: f.state, Events: append([]event.Event{}, f.events...), Draft: f.draft.String()}}
}

func (f *Feed) sendLocked(u Update) {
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

// Change edits the state.
func (f *Feed) Change(edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.changeLocked(edit)
}

func (f *Feed) changeLocked(edit func(*State)) {
	next := f.state
	if edit(&next); !reflect.DeepEqual(next, f.state) {
		f.state = next
		f.sendLocked(Update{State: &next})
	}
}

// Show puts a conversation on screen in place of whatever was there.
func (f *Feed) Show(c any, events []event.Event, edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.shown, f.events = c, slices.Clone(latest(events))
	f.draft.Reset()
	edit(&f.state)
	f.sendLocked(f.snapshotLocked())
}

// Update sends a conversation's new events and its state as one step, if it is on screen.
func (f *Feed) Update(c any, events []event.Event, edit func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown != c {
		return
	}
	for _, e := range events {
		if e.Kind == event.KindReply || e.Kind == event.KindEnd {
			f.draft.Reset()
		}
		f.events = latest(append(f.events, e))
		f.sendLocked(Update{Event: &e})
	}
	f.changeLocked(edit)
}

// Stream sends more of a conversation's reply, if it is on screen.
func (f *Feed) Stream(c any, delta string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.shown == c {
		f.draft.WriteString(delta)
		f.sendLocked(Update{Delta: delta})
	}
}

func latest(events []event.Event) []event.Event { return events[max(len(events)-SnapshotEvents, 0):] }
