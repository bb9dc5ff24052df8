package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/store"
	"agentforge/internal/deck"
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

// Delete removes a conversation for good. Where a role may read everyone's, only it may delete.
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
	}
	return a.store.Delete(ctx, id)
}

// Export returns a conversation as Markdown.
func (a *Agent) Export(ctx context.Context, id int64) (string, error) {
	events, err := a.Events(ctx, id, 0, 0)
	if err != nil {
		return "", err
	}
	k := a.kit.Load()
	name := k.translate(k.app.Name)
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", name)
	for _, e := range events {
		switch {
		case e.Kind == event.KindUser:
			fmt.Fprintf(&b, "\n## %s\n\n%s\n", a.say("You, ${time}", deck.Vars{"time": e.Time.Local().Format("2006-01-02 15:04")}), e.Text)
		case e.Kind == event.KindReply && e.Text != "":
			fmt.Fprintf(&b, "\n## %s\n\n%s\n", name, e.Text)
		case e.Kind == event.KindCall && !e.Call.Quiet:
			fmt.Fprintf(&b, "\n- *%s*\n", e.Call.Title)
		case e.Kind == event.KindResult && e.Result.Message != "" && !e.Result.Quiet:
			fmt.Fprintf(&b, "\n%s\n", e.Result.Message)
		case (e.Kind == event.KindEnd || e.Kind == event.KindNotice) && e.Text != "":
			fmt.Fprintf(&b, "\n> %s\n", strings.ReplaceAll(e.Text, "\n", "\n> "))
		}
	}
	return b.String(), nil
}
