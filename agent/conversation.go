package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/store"
)

var errClosed = errors.New("the conversation has been closed")

// A conversation is one open log. Its own goroutine numbers, stores and
// publishes every event; turns and presses run beside it and hand it theirs.
type conversation struct {
	agent *Agent
	owner owner

	inbox   chan func()
	closed  chan struct{}
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	// The rest belongs to the goroutine: touch it only inside do.
	scene       scene
	claim       io.Closer
	work        map[*work]bool
	turn        *work
	progress    []Progress
	undoable    int64                // as in [State]
	summarising chan struct{}        // closed when the summaries that are being written are done
	presses     int                  // how many there have been, so that a late screen can tell that it is stale
	embedded    map[string]bool      // the servers whose own page has been offered
	edits       map[event.Slot]edits // what the owner has typed into its cards
	viewContext map[string]string    // what each panel last told the model, until a turn takes it
}

// An owner is the person whom conversations, memories and changes to files belong to.
type owner struct{ id, name string }

// work is something that Stop ends.
type work struct {
	stop context.CancelFunc
	done chan struct{}
}

// openConversation opens a stored conversation or, for id 0, an empty one.
func (a *Agent) openConversation(ctx context.Context, who owner, id int64) (*conversation, error) {
	c := &conversation{
		agent: a, owner: who, scene: scene{id: id},
		inbox: make(chan func()), closed: make(chan struct{}),
		work: make(map[*work]bool), viewContext: make(map[string]string), embedded: make(map[string]bool),
	}
	if id != 0 {
		var err error
		if c.claim, err = a.store.Claim(id); err != nil {
			return nil, err
		}
		if err := c.load(ctx, a.store); err != nil {
			return nil, errors.Join(err, c.claim.Close())
		}
	}
	c.life, c.end = context.WithCancel(a.life)
	go c.run()
	if err := c.mend(); err != nil {
		c.close()
		return nil, err
	}
	c.tidy()
	c.workers.Go(c.tidyHourly)
	return c, nil
}

func (c *conversation) load(ctx context.Context, s *store.Store) error {
	standing, err := s.Standing(ctx, c.scene.id)
	if err != nil {
		return err
	}
	for _, e := range standing {
		c.scene.apply(e)
	}
	// A message is seldom more than four events.
	limit := min(max(snapshotEvents, 4*c.agent.kit.Load().app.Agent.MaxHistoryMessages), recentEvents)
	if c.scene.recent, err = s.Events(ctx, c.scene.id, 0, limit); err != nil {
		return err
	}
	if task := c.scene.task(); task > 0 && task < c.scene.recent[0].Seq {
		return c.loadTask(ctx, s, task)
	}
	return nil
}

// loadTask reads more of a long task: its steps, and the words that began it.
func (c *conversation) loadTask(ctx context.Context, s *store.Store, task int64) (err error) {
	if c.scene.recent, err = s.Events(ctx, c.scene.id, 0, recentEvents); err != nil || task >= c.scene.recent[0].Seq {
		return err
	}
	said, err := s.Events(ctx, c.scene.id, task+1, 1)
	c.scene.recent = append(said, c.scene.recent...)
	return err
}

func (c *conversation) run() {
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
func (c *conversation) do(f func() error) error {
	result := make(chan error, 1)
	select {
	case c.inbox <- func() { result <- f() }:
		return <-result
	case <-c.closed:
		return errClosed
	}
}

// try is [conversation.do] for what no longer matters once it has closed.
func (c *conversation) try(f func()) {
	_ = c.do(func() error { f(); return nil })
}

// close ends the work under way, lets it log how it ended, and gives up the claim.
func (c *conversation) close() {
	c.try(c.end) // on the goroutine, so that no work begins after it
	c.workers.Wait()
	c.try(func() {
		if c.claim != nil {
			c.claim.Close()
		}
		close(c.closed)
	})
}

func (c *conversation) now() (s scene) {
	c.try(func() { s = c.scene })
	return s
}

// append adds events to the log, all or none.
func (c *conversation) append(task int64, events ...event.Event) error {
	return c.do(func() error { return c.record(task, events...) })
}

// record is [conversation.append] from inside do.
func (c *conversation) record(task int64, events ...event.Event) error {
	if len(events) == 0 {
		return nil
	}
	// What has happened is stored even while everything is being stopped.
	ctx := context.WithoutCancel(c.life)
	for i := range events {
		events[i].Seq, events[i].Time, events[i].Task = c.scene.seq()+int64(i)+1, time.Now(), task
	}
	err := c.create(ctx)
	if err == nil {
		err = c.agent.store.Append(ctx, c.scene.id, events...)
	}
	if err != nil {
		return fmt.Errorf("the conversation could not be saved: %w", err)
	}
	for i := range events {
		events[i].Whole = ""
		c.scene.apply(events[i])
		c.scene.remember(events[i])
	}
	c.publish(events...)
	return nil
}

// flash is [conversation.record] for cards and panels that the host can fetch
// again at any time: they are shown and not stored.
func (c *conversation) flash(events ...event.Event) {
	for _, e := range events {
		c.scene.apply(e)
	}
	c.publish()
}

func (c *conversation) create(ctx context.Context) error {
	if c.scene.id != 0 {
		return nil
	}
	id, err := c.agent.store.Create(ctx, c.owner.id, c.owner.name)
	if err != nil {
		return err
	}
	if c.claim, err = c.agent.store.Claim(id); err == nil {
		c.scene.id = id
	}
	return err
}

func (c *conversation) publish(events ...event.Event) { c.agent.feed.update(c, events, c.describe) }

func (c *conversation) describe(s *State) {
	s.Conversation, s.Busy, s.Progress = c.scene.id, c.turn != nil, c.progress
	s.Global, s.Assist, s.Panels, s.Plan = c.scene.global, c.scene.assist, c.scene.panels, c.scene.plan
	s.Undoable = c.undoable
	s.Variables = c.scene.values(c.agent.kit.Load().app.Variables)
}

// begin registers work, from inside do. Its context ends with Stop and with the
// conversation; the caller must [conversation.finish] it.
func (c *conversation) begin() (context.Context, *work, error) {
	if c.life.Err() != nil {
		return nil, nil, errClosed
	}
	ctx, stop := context.WithCancel(c.life)
	w := &work{stop, make(chan struct{})}
	c.work[w] = true
	c.workers.Add(1)
	return ctx, w, nil
}

func (c *conversation) finish(w *work) {
	w.stop()
	c.try(func() { delete(c.work, w) })
	close(w.done)
	c.workers.Done()
}

// perform runs f as work on the caller's goroutine.
func (c *conversation) perform(ctx context.Context, f func(context.Context) error) error {
	var w *work
	var workCtx context.Context
	if err := c.do(func() (err error) { workCtx, w, err = c.begin(); return err }); err != nil {
		return err
	}
	defer c.finish(w)
	defer context.AfterFunc(ctx, w.stop)()
	return f(workCtx)
}

// stopTurn ends the model's turn, if there is one, and waits for it.
func (c *conversation) stopTurn() {
	var turn *work
	if c.try(func() { turn = c.turn }); turn != nil {
		turn.stop()
		<-turn.done
	}
}

// report shows how far a call has come. It returns what removes that again.
func (c *conversation) report(callID string) (update func(done, total float64, message string), remove func()) {
	finished := false
	set := func(entries ...Progress) {
		c.try(func() {
			if !finished {
				finished = len(entries) == 0
				others := slices.DeleteFunc(slices.Clone(c.progress), func(p Progress) bool { return p.CallID == callID })
				c.progress = slices.Concat(others, entries)
				c.publish()
			}
		})
	}
	return func(done, total float64, message string) { set(Progress{callID, done, total, message}) }, func() { set() }
}
