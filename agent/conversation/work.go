package conversation

import (
	"context"
	"maps"
	"slices"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/kit"
	"agentforge/internal/phrase"
)

// ErrBusy is the refusal of a turn, or an undo, while another turn runs.
var ErrBusy = phrase.New("The last message is still being answered. Wait for it, or press Stop.")

// work is something that Stop ends.
type work struct {
	stop context.CancelFunc
	done chan struct{}
}

// begin registers work, from inside do. Its context ends with Stop and with the
// conversation; the caller must [Conversation.finish] it.
func (c *Conversation) begin() (context.Context, *work, error) {
	if c.life.Err() != nil {
		return nil, nil, kit.ErrClosed
	}
	ctx, stop := context.WithCancel(c.life)
	w := &work{stop, make(chan struct{})}
	c.work[w] = true
	c.workers.Add(1)
	return ctx, w, nil
}

func (c *Conversation) finish(w *work) {
	w.stop()
	c.try(func() { delete(c.work, w) })
	close(w.done)
	c.workers.Done()
}

// Perform runs f as work on the caller's goroutine.
func (c *Conversation) Perform(ctx context.Context, f func(context.Context) error) error {
	var w *work
	var workCtx context.Context
	if err := c.do(func() (err error) { workCtx, w, err = c.begin(); return err }); err != nil {
		return err
	}
	defer c.finish(w)
	defer context.AfterFunc(ctx, w.stop)()
	return f(workCtx)
}

// StopTurn ends the model's turn, if there is one, and waits for it.
func (c *Conversation) StopTurn() {
	var turn *work
	if c.try(func() { turn = c.turn }); turn != nil {
		turn.stop()
		<-turn.done
	}
}

// Report shows how far a call has come. It returns what removes that again.
func (c *Conversation) Report(callID string) (update func(done, total float64, message string), remove func()) {
	finished := false
	set := func(entries ...display.Progress) {
		c.try(func() {
			if !finished {
				finished = len(entries) == 0
				others := slices.DeleteFunc(slices.Clone(c.progress), func(p display.Progress) bool { return p.CallID == callID })
				c.progress = slices.Concat(others, entries)
				c.publish()
			}
		})
	}
	return func(done, total float64, message string) {
		set(display.Progress{CallID: callID, Done: done, Total: total, Message: message})
	}, func() { set() }
}

// Stop ends the turn and the calls that are running. What has happened stays in the log.
func (c *Conversation) Stop() {
	c.try(func() {
		for w := range c.work {
			w.stop()
		}
	})
}

// A Turn is the model's work, as far as its conversation is concerned.
type Turn struct {
	// Task is the one to go on with. With 0, the last of Events begins a new one.
	Task   int64
	Events []event.Event
	// Run does the work. It returns the turn's last event, and any chore that should follow.
	Run func(ctx context.Context, task int64) (end event.Event, then Chore)
}

// Begin stores a turn's first events, and runs it in the background.
func (c *Conversation) Begin(t Turn) error {
	return c.do(func() error {
		if c.turn != nil {
			return ErrBusy
		}
		ctx, w, err := c.begin()
		if err != nil {
			return err
		}
		if t.Task == 0 {
			t.Events = append(c.handOver(), t.Events...)
			t.Task = c.scene.Seq() + int64(len(t.Events))
		}
		c.turn = w
		if err = c.record(t.Task, t.Events...); err != nil {
			c.turn = nil
			go c.finish(w)
			return err
		}
		c.publish()
		go func() {
			defer c.finish(w)
			end, then := t.Run(ctx, t.Task)
			c.try(func() { c.conclude(t.Task, end, then) })
		}()
		return nil
	})
}

// handOver returns what comes before a new task: what the panels have to tell, and the end of the last one's plan.
func (c *Conversation) handOver() (events []event.Event) {
	for _, id := range slices.Sorted(maps.Keys(c.notes)) {
		events = append(events, event.Event{Kind: event.KindNote, Text: c.notes[id]})
	}
	clear(c.notes)
	if c.scene.Plan != nil {
		events = append(events, event.Event{Kind: event.KindPlan})
	}
	return events
}

func (c *Conversation) conclude(task int64, end event.Event, then Chore) {
	c.turn = nil
	if err := c.record(task, end); err != nil { // the front end must still learn that the turn is over
		end.Seq, end.Text, end.End.Reason = c.scene.Seq()+1, c.kit().Tell(err), event.Error
		c.publish(end)
	}
	c.startChore(then)
}

// A Chore is work off the turn's path, such as writing summaries. Stop does not end it.
type Chore func(context.Context)

// Meanwhile starts a chore, unless one is under way.
func (c *Conversation) Meanwhile(chore Chore) { c.try(func() { c.startChore(chore) }) }

func (c *Conversation) startChore(chore Chore) {
	if chore == nil || c.chore != nil || c.life.Err() != nil {
		return
	}
	c.chore = make(chan struct{})
	c.workers.Go(func() {
		chore(c.life)
		c.try(func() { close(c.chore); c.chore = nil })
	})
}

// Settle waits for the chore that is under way.
func (c *Conversation) Settle(ctx context.Context) {
	var pending chan struct{}
	if c.try(func() { pending = c.chore }); pending != nil {
		select {
		case <-pending:
		case <-ctx.Done():
		}
	}
}
