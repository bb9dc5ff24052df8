// Package seat joins the gate to a conversation. It makes the calls that come
// from a screen or a turn, logs them, and shows the cards and panels that they return.
package seat

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"sync"

	"agentforge/agent/access"
	"agentforge/agent/conversation"
	"agentforge/agent/event"
	"agentforge/agent/gate"
	"agentforge/agent/kit"
	"agentforge/internal/deck"
	"agentforge/internal/words"
	"agentforge/mcpx/contract"
)

// A Room is what the seats of one open app share.
type Room struct {
	Gate     *gate.Gate
	Requests gate.Requests

	refreshing sync.Mutex // held while the open card is fetched again
	origins    sync.Map   // a web origin → the server that gave it
}

// A Seat is someone's role and conversation, which change together, so that what
// one role may see never lands in another's log.
type Seat struct {
	*Room
	Kit          *kit.Kit
	Role         access.Role
	Conversation *conversation.Conversation
}

//go:embed cards
var files embed.FS

var cards = deck.Embedded(files)

// A result of more than MaxResult bytes is stored whole, and its event holds
// the first previewResult of them.
const (
	MaxResult     = 16 << 10
	previewResult = 3 << 10
)

// NewCall begins a call of the named tool, in the seat's role.
func (s Seat) NewCall(ctx context.Context, caller contract.Caller, name string, args json.RawMessage) gate.Call {
	return gate.Call{
		Tool: gate.Find(ctx, s.Kit, name), Args: args, Caller: caller, Role: s.Role,
		Conversation: s.Conversation.Now().ID, Owner: s.Conversation.Owner().ID,
	}
}

// Step runs a call as part of the conversation. The call is in the log before
// it runs, so after a crash it is known to be in doubt and is never run again unasked.
func (s Seat) Step(ctx context.Context, task int64, id string, c gate.Call) (gate.Result, error) {
	conv, entry := s.Conversation, c.Entry(id)
	if err := conv.Append(task, event.Event{Kind: event.KindCall, Call: &entry}); err != nil {
		return gate.Result{}, err
	}
	c.Conversation, c.Owner, c.Task = conv.Now().ID, conv.Owner().ID, conv.UndoKey(task)
	progress, done := conv.Report(id)
	c.Progress = progress
	result := s.Gate.Call(ctx, s.Kit, c)
	done()
	if c.Tool.Preview != "" { // even a call that failed may have changed files
		conv.OfferUndo()
	}

	outcome, shown := resultEvent(c, entry, result), s.screen(c, entry, result)
	err := conv.Record(task, func(now *conversation.Scene) []event.Event { return append([]event.Event{outcome}, shown(now)...) })
	if err == nil && result.Outcome == event.OK && c.Caller != contract.Host {
		s.embed(ctx, c.Tool)
	}
	return result, err
}

func resultEvent(c gate.Call, entry event.Call, r gate.Result) event.Event {
	e := event.Event{Kind: event.KindResult, Text: r.Text, Result: &event.Result{
		CallID: entry.ID, Outcome: r.Outcome, Images: r.Images, Change: r.Change, Quiet: entry.Quiet,
	}}
	if len(r.Text) > MaxResult {
		e.Text, e.Whole, e.Result.Size = words.Head(r.Text, previewResult), r.Text, len(r.Text)
	}
	if r.Outcome != event.OK && !r.Declined {
		e.Result.Message = words.Clip(cmp.Or(r.Screen.Message, r.Text), previewResult)
	} else if c.Pressed {
		e.Result.Message = r.Screen.Message
	}
	return e
}
