// Package conversation keeps a person's append-only log of events, the scene that
// they add up to, and the work that is under way in it. It calls no tool and no model.
package conversation

import (
	"context"
	"errors"
	"io"
	"sync"

	"agentforge/agent/access"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/kit"
	"agentforge/agent/store"
)

// A Conversation is one open log. Its own goroutine numbers, stores and
// publishes every event; turns and presses run beside it and hand it theirs.
type Conversation struct {
	owner access.Person
	kit   func() *kit.Kit
	feed  *display.Feed

	inbox   chan func()
	closed  chan struct{}
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	// The rest belongs to the goroutine: touch it only inside do.
	scene    Scene
	claim    io.Closer
	work     map[*work]bool
	turn     *work
	chore    chan struct{} // closed when the one under way is done
	progress []display.Progress
	undoable int64                // as in [display.State]
	used     map[string]bool      // the servers whose tools have been
	edits    map[event.Slot]edits // what the owner has typed into its cards
	notes    map[string]string    // what each panel last told the model, until a turn takes it
}

// Open opens a stored conversation or, for id 0, an empty one.
func Open(ctx context.Context, current func() *kit.Kit, feed *display.Feed, owner access.Person, id int64) (*Conversation, error) {
	c := &Conversation{
		owner: owner, kit: current, feed: feed, scene: Scene{ID: id},
		inbox: make(chan func()), closed: make(chan struct{}),
		work: map[*work]bool{}, used: map[string]bool{}, edits: map[event.Slot]edits{}, notes: map[string]string{},
	}
	k := current()
	if id != 0 {
		var err error
		if c.claim, err = k.Store.Claim(id); err != nil {
			return nil, err
		}
		if err := c.load(ctx, k.Store); err != nil {
			return nil, errors.Join(err, c.claim.Close())
		}
	}
	c.life, c.end = context.WithCancel(k.Life)
	go c.run()
	if err := c.do(c.mend); err != nil {
		c.Close()
		return nil, err
	}
	c.tidy()
	c.workers.Go(c.tidyHourly)
	return c, nil
}

// Latest opens the conversation that someone last used. If another process has
// it, or there is none, they get a new one.
func Latest(ctx context.Context, current func() *kit.Kit, feed *display.Feed, owner access.Person) (*Conversation, error) {
	id, err := current().Store.Latest(ctx, owner.ID)
	if err != nil {
		return nil, err
	}
	c, err := Open(ctx, current, feed, owner, id)
	if errors.Is(err, store.ErrInUse) {
		return Open(ctx, current, feed, owner, 0)
	}
	return c, err
}

func (c *Conversation) run() {
	for f := range c.inbox {
		f()
		select {
		case <-c.closed:
			return
		default:
		}
	}
}

// do runs f on the conversation's goroutine and returns what it returns.
func (c *Conversation) do(f func() error) error {
	result := make(chan error, 1)
	select {
	case c.inbox <- func() { result <- f() }:
		return <-result
	case <-c.closed:
		return kit.ErrClosed
	}
}

// try is [Conversation.do] for what no longer matters once it has closed.
func (c *Conversation) try(f func()) {
	_ = c.do(func() error { f(); return nil })
}

// Close ends the work under way, lets it log how it ended, and gives up the claim.
func (c *Conversation) Close() {
	c.try(c.end) // on the goroutine, so that no work begins after it
	c.workers.Wait()
	c.try(func() {
		if c.claim != nil {
			c.claim.Close()
		}
		close(c.closed)
	})
}

// Owner returns whose conversation it is.
func (c *Conversation) Owner() access.Person { return c.owner }

// Now returns the conversation as it stands.
func (c *Conversation) Now() (s Scene) {
	c.try(func() { s = c.scene })
	return s
}

// Show puts the conversation on screen.
func (c *Conversation) Show() { c.try(func() { c.feed.Show(c, c.scene.Recent, c.describe) }) }

// Stream shows more of the reply that is being written.
func (c *Conversation) Stream(delta string) { c.feed.Stream(c, delta) }

func (c *Conversation) publish(events ...event.Event) { c.feed.Update(c, events, c.describe) }

func (c *Conversation) describe(s *display.State) {
	s.Conversation, s.Busy, s.Progress = c.scene.ID, c.turn != nil, c.progress
	s.Global, s.Assist, s.Panels, s.Plan = c.scene.Global, c.scene.Assist, c.scene.Panels, c.scene.Plan
	s.Undoable = c.undoable
	s.Variables = c.scene.Values(c.kit().App.Variables)
}
