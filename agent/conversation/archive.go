package conversation

import (
	"context"
	"fmt"

	"agentforge/agent/access"
	"agentforge/agent/event"
	"agentforge/agent/kit"
	"agentforge/agent/store"
)

// An Archive is the stored conversations, as far as one person may read them.
type Archive struct {
	Kit    *kit.Kit
	Reader access.Person
	// ReadsAll is true in a role that may read everyone's.
	ReadsAll bool
}

// List returns the conversations that hold every word of query, newest first.
func (a Archive) List(ctx context.Context, query string) ([]store.Conversation, error) {
	if a.ReadsAll {
		return a.Kit.Store.List(ctx, a.Reader.ID, store.Everyone, query)
	}
	return a.Kit.Store.List(ctx, a.Reader.ID, a.Reader.ID, query)
}

// Owner returns whose a conversation is. One that may not be read is as good as missing.
func (a Archive) Owner(ctx context.Context, id int64) (string, error) {
	who, err := a.Kit.Store.Owner(ctx, id)
	if err == nil && who != a.Reader.ID && !a.ReadsAll {
		err = fmt.Errorf("conversation %d: %w", id, store.ErrNotFound)
	}
	return who, err
}

// Events returns the last limit events of a conversation before the one
// numbered before, oldest first. A zero before is the end, and a zero limit all.
func (a Archive) Events(ctx context.Context, id, before int64, limit int) ([]event.Event, error) {
	if _, err := a.Owner(ctx, id); err != nil {
		return nil, err
	}
	return a.Kit.Store.Events(ctx, id, before, limit)
}
