package conversation

import (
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
func (c *Conversation) KeepEdits(cardID string, typed json.RawMessage) {
	c.try(func() {
		switch shown, ok := c.scene.Card(cardID); {
		case !ok: // it was the last person's
		case len(typed) == 0 || string(typed) == "null":
			delete(c.edits, shown.Slot)
		default:
			c.edits[shown.Slot] = edits{cardID, typed}
		}
	})
}

// Edits returns what [Conversation.KeepEdits] holds, or nil.
func (c *Conversation) Edits(slot event.Slot) (typed json.RawMessage) {
	c.try(func() {
		kept := c.edits[slot]
		// A global card is drawn again under new ids. An assist card is used once.
		if _, shown := c.scene.Card(kept.card); shown || slot == event.Global && c.scene.Global != nil {
			typed = kept.typed
		}
	})
	return typed
}

// Note sets what the model is told of a panel at the next turn. The latest wins.
func (c *Conversation) Note(panel, text string) { c.try(func() { c.notes[panel] = text }) }

// FirstUse reports, once for each server, that its tools had not been used since the conversation was opened.
func (c *Conversation) FirstUse(server string) (first bool) {
	c.try(func() { first, c.used[server] = !c.used[server], true })
	return first
}
