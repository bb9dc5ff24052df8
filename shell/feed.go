package shell

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"agentforge/agent/display"
)

const (
	// gather holds an event back for those that follow it, so that a press and
	// its answer are one redraw.
	gather = 12 * time.Millisecond
	// textEvery merges the words of a fast model to one update for each frame.
	textEvery = time.Second / 60
	// pollLimit ends a quiet request before a webview gives up on it.
	pollLimit = 25 * time.Second
	// maxBacklog bounds what a hung page can cost. Past it the feed ends, and
	// the page's next request starts again from a snapshot.
	maxBacklog = 10_000
)

// A feed keeps an agent's updates, numbered from 1, until the page has
// acknowledged them.
type feed struct {
	stop context.CancelFunc

	mu      sync.Mutex
	pending []display.Update
	last    int64 // the number of the newest update
	sent    int64 // updates up to this one must not change
	sentAt  time.Time
	wake    chan struct{} // closed and replaced at each update
	lost    bool          // the backlog was too long
}

func newFeed(ctx context.Context, watch func(context.Context) iter.Seq[display.Update]) *feed {
	ctx, stop := context.WithCancel(ctx)
	f := &feed{stop: stop, wake: make(chan struct{})}
	go func() {
		for u := range watch(ctx) {
			if !f.add(u) {
				return
			}
		}
	}()
	return f
}

func (f *feed) add(u display.Update) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch n := len(f.pending); {
	case n >= maxBacklog:
		f.pending, f.lost = nil, true
	case u.Delta != "" && f.last > f.sent && f.pending[n-1].Delta != "":
		f.pending[n-1].Delta += u.Delta
	default:
		f.last++
		u.N = f.last
		f.pending = append(f.pending, u)
	}
	close(f.wake)
	f.wake = make(chan struct{})
	return !f.lost
}

// follows reports whether the feed can go on from the update numbered after.
func (f *feed) follows(after int64) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return !f.lost && 0 < after && after <= f.sent
}

// next waits for the updates that follow after. It returns none if the wait
// is long.
func (f *feed) next(ctx context.Context, after int64) []display.Update {
	ctx, cancel := context.WithTimeout(ctx, pollLimit)
	defer cancel()
	if wake := f.acknowledge(after); wake != nil {
		select {
		case <-wake:
		case <-ctx.Done():
			return f.take()
		}
	}
	if after > 0 { // nothing is gained by keeping the first screen waiting
		f.hold(time.After(f.pause()))
	}
	return f.take()
}

// hold waits until it is time, or until a call's card has come.
func (f *feed) hold(until <-chan time.Time) {
	for {
		f.mu.Lock()
		card := slices.IndexFunc(f.pending, func(u display.Update) bool { return u.Event != nil && u.Event.Card != nil })
		drawn := card >= 0 && f.pending[len(f.pending)-1].State != nil
		wake := f.wake
		f.mu.Unlock()
		if drawn {
			return
		}
		select {
		case <-wake:
		case <-until:
			return
		}
	}
}

func (f *feed) pause() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.pending) > 0 && f.pending[0].Delta != "" {
		return textEvery - time.Since(f.sentAt)
	}
	return gather
}

// acknowledge forgets what the page has seen. If that leaves nothing, it returns what to wait on.
func (f *feed) acknowledge(after int64) (wake <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending = slices.DeleteFunc(f.pending, func(u display.Update) bool { return u.N <= after })
	if len(f.pending) > 0 || f.lost {
		return nil
	}
	return f.wake
}

func (f *feed) take() []display.Update {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sent, f.sentAt = f.last, time.Now()
	return append([]display.Update{}, f.pending...)
}
