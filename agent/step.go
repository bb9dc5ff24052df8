package agent

import (
	"cmp"
	"context"

	"agentforge/agent/event"
	"agentforge/internal/words"
	"agentforge/mcpx/contract"
)

// A result of more than maxResult bytes is stored whole, and its event holds
// the first previewResult of them.
const (
	maxResult     = 16 << 10
	previewResult = 3 << 10
)

// entry is the call as the log holds it.
func (c call) entry(id string) event.Call {
	t := c.tool
	return event.Call{ID: id, Name: t.WireName, Tool: t.id(), Title: t.Title, Args: t.redact(c.args), Quiet: t.run != nil, Aside: c.aside}
}

// step runs a call as part of the conversation. The call is in the log before
// it runs, so after a crash it is known to be in doubt and is never run again unasked.
func (a *Agent) step(ctx context.Context, k *kit, conv *conversation, task int64, id string, c call) (Result, error) {
	entry := c.entry(id)
	if err := conv.append(task, event.Event{Kind: event.KindCall, Call: &entry}); err != nil {
		return Result{}, err
	}
	c.conversation = conv.now().id
	c.owner, c.task = conv.owner.id, undoKey(c.conversation, task)
	progress, done := conv.report(id)
	c.progress = progress
	result := a.gate(ctx, k, c)
	done()
	if c.tool.Preview != "" { // even a call that failed may have changed files
		conv.offerUndo()
	}

	outcome := resultEvent(entry, result)
	if result.Outcome != event.OK && !result.declined {
		outcome.Result.Message = words.Clip(cmp.Or(result.screen.Message, result.Text), previewResult)
	} else if c.pressed {
		outcome.Result.Message = result.screen.Message
	}
	shown := a.screen(k, c, entry, result)
	if err := conv.do(func() error { return conv.record(task, append([]event.Event{outcome}, shown(&conv.scene)...)...) }); err != nil {
		return result, err
	}
	if result.Outcome == event.OK && c.caller != contract.Host {
		a.embed(ctx, k, seat{c.role, conv}, c.tool)
	}
	return result, nil
}

func resultEvent(c event.Call, r Result) event.Event {
	e := event.Event{Kind: event.KindResult, Text: r.Text, Result: &event.Result{
		CallID: c.ID, Outcome: r.Outcome, Images: r.images, Change: r.change, Quiet: c.Quiet,
	}}
	if len(r.Text) > maxResult {
		e.Text, e.Whole, e.Result.Size = words.Head(r.Text, previewResult), r.Text, len(r.Text)
	}
	return e
}

// mend closes whatever a crash left open, so that the history is valid again
// and the user can choose to continue.
func (c *conversation) mend() error {
	return c.do(func() error {
		a := c.agent
		calls, inTurn := c.scene.unfinished()
		var events []event.Event
		for _, call := range calls {
			e := resultEvent(call, Result{Outcome: event.Interrupted, Text: a.say(interrupted, nil)})
			e.Result.Message = e.Text
			events = append(events, e)
		}
		said, _ := c.scene.lastSaid()
		if inTurn {
			text := a.say("The app closed before this was finished.", nil) + a.account(&c.scene, said.Task)
			events = append(events, event.Event{Kind: event.KindEnd, Text: text, End: &event.End{Reason: event.Crashed}})
		}
		return c.record(said.Task, events...)
	})
}
