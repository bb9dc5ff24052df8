package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agentforge/agent/event"
	"agentforge/agent/memory"
	"agentforge/agent/store"
)

// Conversations lists the past conversations that the user may read and that
// hold every word of query, newest first.
func (a *Agent) Conversations(ctx context.Context, query string) ([]store.Conversation, error) {
	s, err := a.current(ctx)
	if err != nil {
		return nil, err
	}
	reader := s.conversation.owner.id
	if s.role.ReadsAll {
		return a.store.List(ctx, reader, store.Everyone, query)
	}
	return a.store.List(ctx, reader, reader, query)
}

// readable returns the seat, if it may read conversation id, and whose that is.
// Someone else's conversation is as good as missing.
func (a *Agent) readable(ctx context.Context, id int64) (seat, string, error) {
	s, err := a.current(ctx)
	if err != nil {
		return s, "", err
	}
	who, err := a.store.Owner(ctx, id)
	if err == nil && who != s.conversation.owner.id && !s.role.ReadsAll {
		err = fmt.Errorf("conversation %d: %w", id, store.ErrNotFound)
	}
	return s, who, err
}

// Events returns the last limit events of a conversation before the one
// numbered before, oldest first. A zero before is the end, and a zero limit all.
func (a *Agent) Events(ctx context.Context, id, before int64, limit int) ([]event.Event, error) {
	if _, _, err := a.readable(ctx, id); err != nil {
		return nil, err
	}
	return a.store.Events(ctx, id, before, limit)
}

// Switch goes to another of the user's own conversations or, for id 0, a new one.
func (a *Agent) Switch(ctx context.Context, id int64) error {
	s, err := a.current(ctx)
	if err != nil || id == s.conversation.now().id {
		return err
	}
	who := s.conversation.owner
	if id != 0 {
		if stored, err := a.store.Owner(ctx, id); err != nil || stored != who.id {
			return cmp.Or(err, fmt.Errorf("conversation %d: %w", id, store.ErrNotFound))
		}
	}
	return a.replace(ctx, s.conversation, id)
}

// replace closes old, and gives its owner conversation id in its place.
func (a *Agent) replace(ctx context.Context, old *conversation, id int64) error {
	next, err := a.openConversation(ctx, old.owner, id)
	if err != nil {
		return err
	}
	a.seating.Lock()
	a.mu.Lock()
	s, stale := a.seat, a.closed || a.open[old.owner.id] != old
	if !stale {
		a.open[old.owner.id] = next
	}
	a.mu.Unlock()
	if !stale && s.conversation == old {
		s.conversation = next
		a.sit(s, true)
		a.greet(s)
	}
	a.seating.Unlock()
	if stale { // another call came first
		old = next
	}
	old.close()
	return nil
}

// Delete removes a conversation for good, with all that was drawn from it.
// Where a role may read everyone's, only it may delete.
func (a *Agent) Delete(ctx context.Context, id int64) error {
	s, _, err := a.readable(ctx, id)
	if err != nil {
		return err
	}
	if reader, ok := a.kit.Load().roleWith(func(r role) bool { return r.ReadsAll }); ok && !s.role.ReadsAll {
		if err := a.require(ctx, reader.name); err != nil {
			return err
		}
	}
	_, who, err := a.readable(ctx, id)
	if err != nil {
		return err
	}
	a.mu.Lock()
	open := a.open[who]
	a.mu.Unlock()
	if open != nil && open.now().id == id {
		if err := a.replace(ctx, open, 0); err != nil {
			return err
		}
		open = nil
	}
	if err := a.store.Delete(ctx, id, memory.Unlearn); err != nil || open == nil {
		return err
	}
	return open.do(func() error { return open.dropQuotations(ctx) })
}

// dropQuotations does to the events in memory what a deletion has done to the stored ones.
func (c *conversation) dropQuotations(ctx context.Context) error {
	events := slices.Clone(c.scene.recent)
	for i, e := range events {
		if e.Result == nil || !e.Result.Quiet {
			continue
		}
		stored, err := c.agent.store.Event(ctx, c.scene.id, e.Seq)
		if err != nil {
			return err
		}
		if stored.Text == store.Unquoted {
			events[i] = stored.Event
		}
	}
	c.scene.recent = events
	return nil
}
