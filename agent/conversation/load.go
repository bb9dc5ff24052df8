package conversation

import (
	"context"
	"slices"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/store"
)

func (c *Conversation) load(ctx context.Context, s *store.Store) error {
	standing, err := s.Standing(ctx, c.scene.ID)
	if err != nil {
		return err
	}
	for _, e := range standing {
		c.scene.apply(e)
	}
	// A message is seldom more than four events.
	limit := min(max(display.SnapshotEvents, 4*c.kit().App.Agent.MaxHistoryMessages), RecentEvents)
	if c.scene.Recent, err = s.Events(ctx, c.scene.ID, 0, limit); err != nil {
		return err
	}
	if task := c.scene.task(); task > 0 && task < c.scene.Recent[0].Seq {
		return c.loadTask(ctx, s, task)
	}
	return nil
}

// loadTask reads more of a long task: its steps, and the words that began it.
func (c *Conversation) loadTask(ctx context.Context, s *store.Store, task int64) (err error) {
	if c.scene.Recent, err = s.Events(ctx, c.scene.ID, 0, RecentEvents); err != nil || task >= c.scene.Recent[0].Seq {
		return err
	}
	said, err := s.Events(ctx, c.scene.ID, task+1, 1)
	c.scene.Recent = append(said, c.scene.Recent...)
	return err
}

// mend closes whatever a crash left open, so that the history is valid again
// and the user can choose to continue.
func (c *Conversation) mend() error {
	k := c.kit()
	calls, inTurn := c.scene.unfinished()
	var events []event.Event
	for _, call := range calls {
		text := k.Say(event.InDoubt)
		events = append(events, event.Event{Kind: event.KindResult, Text: text, Result: &event.Result{
			CallID: call.ID, Outcome: event.Interrupted, Message: text, Quiet: call.Quiet,
		}})
	}
	said, _ := c.scene.LastSaid()
	if inTurn {
		text := k.Say("The app closed before this was finished.") + c.scene.Account(k.Language, said.Task)
		events = append(events, event.Event{Kind: event.KindEnd, Text: text, End: &event.End{Reason: event.Crashed}})
	}
	return c.record(said.Task, events...)
}

// DropQuotations does to the events in memory what a deletion has done to the stored ones.
func (c *Conversation) DropQuotations(ctx context.Context) error {
	return c.do(func() error {
		events := slices.Clone(c.scene.Recent)
		for i, e := range events {
			if e.Result == nil || !e.Result.Quiet {
				continue
			}
			stored, err := c.kit().Store.Event(ctx, c.scene.ID, e.Seq)
			if err != nil {
				return err
			}
			if stored.Text == store.Unquoted {
				events[i] = stored.Event
			}
		}
		c.scene.Recent = events
		return nil
	})
}
