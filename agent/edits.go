package agent

import (
	"context"
	"encoding/json"

	"agentforge/agent/event"
)

// edits are what someone has typed into a card and not yet sent. The page does
// not outlive its window, so their conversation holds them, in memory only.
type edits struct {
	card  string
	typed json.RawMessage
}

// KeepEdits holds what has been typed into a card, in a form that only the
// front end reads. Null forgets it.
func (a *Agent) KeepEdits(cardID string, typed json.RawMessage) {
	c := a.seated().conversation
	if c == nil {
		return
	}
	c.try(func() {
		switch shown, ok := c.scene.card(cardID); {
		case !ok: // it was the last person's
		case len(typed) == 0 || string(typed) == "null":
			delete(c.edits, shown.Slot)
		case c.edits == nil:
			c.edits = map[event.Slot]edits{shown.Slot: {cardID, typed}}
		default:
			c.edits[shown.Slot] = edits{cardID, typed}
		}
	})
}

// Edits returns what [Agent.KeepEdits] holds for the user, or nil.
func (a *Agent) Edits(slot event.Slot) json.RawMessage {
	if c := a.seated().conversation; c != nil {
		return c.unsent(slot)
	}
	return nil
}

func (c *conversation) unsent(slot event.Slot) (typed json.RawMessage) {
	c.try(func() {
		kept := c.edits[slot]
		// A global card is drawn again under new ids. An assist card is used once.
		if _, shown := c.scene.card(kept.card); shown || slot == event.Global && c.scene.global != nil {
			typed = kept.typed
		}
	})
	return typed
}

// Active tells the agent that the user is typing or pointing, so that a guarded role stays unlocked.
func (a *Agent) Active(ctx context.Context) error {
	_, err := a.current(ctx)
	return err
}
