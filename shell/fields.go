package shell

import (
	"context"
	"encoding/json"

	"agentforge/agent"
	"agentforge/agent/event"
	"agentforge/internal/card"
)

// typing is the text in a field, and how the field reads it.
type typing struct {
	card.Typed
	Text   string `json:"text"`
	Stored bool   `json:"stored"`
}

// fieldFunctions serve someone who is filling in a card.
func fieldFunctions(a *agent.Agent) map[string]function {
	type editing struct {
		Card  string
		Slot  event.Slot
		Edits json.RawMessage
	}
	return map[string]function{
		"readField": bind(func(_ context.Context, in typing) (card.Reading, error) {
			return a.ReadField(in.Typed, in.Text, in.Stored), nil
		}),
		"keepEdits": do(func(_ context.Context, in editing) error { a.KeepEdits(in.Card, in.Edits); return nil }),
		"edits":     bind(func(_ context.Context, in editing) (json.RawMessage, error) { return a.Edits(in.Slot), nil }),
		"active":    act(a.Active),
	}
}
