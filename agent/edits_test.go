package agent

import (
	"encoding/json"
	"testing"

	"agentforge/agent/display"
	"agentforge/agent/event"
)

const ownedShelf = `name = "Reading Log"
[agent]
on_open = "books/home"
[roles.reader]
default = true
tools = ["books/home"]
[roles.owner]
tools = ["*"]
unlock = "books/unlock"
`

func TestEditsGoBackOnlyToWhoeverMadeThem(t *testing.T) {
	b := newBench(t, ownedShelf)
	unlock := func() *event.Card {
		unlocked := async(func() error { return b.Unlock(t.Context(), "owner") })
		b.answer(display.AskSecret, secret("secret", pin))
		b.must(unlocked())
		return b.card("for the owner")
	}
	form := unlock()
	b.Seated().Conversation.KeepEdits(form.ID, json.RawMessage(`"Emma"`))

	b.Lock(t.Context())
	b.card("for the reader")
	b.Seated().Conversation.KeepEdits(form.ID, json.RawMessage(`"a key that came late"`))
	equal(t, "the reader's edits", string(b.Seated().Conversation.Edits(event.Global)), "")

	unlock()
	equal(t, "the owner's edits", string(b.Seated().Conversation.Edits(event.Global)), `"Emma"`)
	b.Seated().Conversation.KeepEdits(form.ID, json.RawMessage("null"))
	equal(t, "edits that were sent", string(b.Seated().Conversation.Edits(event.Global)), "")
}
