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
			return in.Read(in.Text, in.Stored, a.Kit().Language), nil
		}),
		"keepEdits": do(func(_ context.Context, in editing) error {
			if c := a.Seated().Conversation; c != nil {
				c.KeepEdits(in.Card, in.Edits)
			}
			return nil
		}),
		"edits": bind(func(_ context.Context, in editing) (json.RawMessage, error) {
			if c := a.Seated().Conversation; c != nil {
				return c.Edits(in.Slot), nil
			}
			return nil, nil
		}),
		// Typing or pointing keeps a guarded role unlocked.
		"active": act(func(ctx context.Context) error { _, err := a.Seat(ctx); return err }),
	}
}
