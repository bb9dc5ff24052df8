package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/apps"
	"agentforge/internal/words"
	"agentforge/mcpx/contract"
)

// A turn is the model's work on one task: ask, run its calls, and ask again
// until it has no more.
type turn struct {
	agent *Agent
	kit   *kit
	seat
	task int64

	steps    int
	tab      tab
	rations  rations
	history  []attempt // its calls so far
	answer   string    // the model's latest words
	nudged   bool      // it has been told that its plan is unfinished
	halted   error     // why its team stopped
	cutShort bool      // its reply reached max_tokens

	tools    []tool   // those that the model may call
	found    []string // names that find_tools gave
	recalled *recollection
}

// ending is why a turn ends, and what the user is told.
type ending struct {
	reason event.Reason
	text   string
}

func (t *turn) run(ctx context.Context) ending {
	ctx = t.tab.in(ctx)
	err := t.resumeTeam(ctx)
	for more := true; more && err == nil && ctx.Err() == nil; {
		if why := t.limit(); why != "" {
			return ending{event.Limit, why}
		}
		if more, err = t.step(ctx); more {
			t.conversation.try(func() { t.conversation.summarise(t.kit, &t.tab) })
		}
	}
	_, limited := errors.AsType[limitReached](err)
	switch {
	case ctx.Err() != nil:
		return ending{event.Stopped, t.agent.say("Stopped.", nil)}
	case limited:
		return ending{event.Limit, t.agent.sayError(err)}
	case err != nil:
		return ending{event.Error, t.agent.sayError(err)}
	}
	return ending{reason: event.Done}
}

// step asks the model once and runs its calls. It reports whether to ask again.
func (t *turn) step(ctx context.Context) (more bool, err error) {
	t.steps++
	t.agent.touch()
	t.gather(ctx)
	reply, err := t.ask(ctx)
	if err != nil {
		return false, err
	}
	calls := make([]call, len(reply.Calls))
	logged := &event.Reply{Model: reply.Model, Opaque: reply.Opaque, Usage: reply.Usage}
	for i, c := range reply.Calls {
		calls[i] = call{tool: t.find(ctx, c.Name), args: c.Args, caller: contract.Model, role: t.role, objection: c.Broken}
		entry := calls[i].entry(c.ID)
		logged.Calls = append(logged.Calls, event.Call{ID: c.ID, Name: c.Name, Args: entry.Args, Quiet: entry.Quiet})
	}
	t.answer = reply.Text
	if err := t.log(event.Event{Kind: event.KindReply, Text: reply.Text, Reply: logged}); err != nil {
		return false, err
	}
	if len(calls) == 0 {
		return t.conclude(reply)
	}

	failed := false
	for i, c := range calls {
		if c.objection == "" {
			c.objection = t.object(c)
		}
		result, err := t.agent.step(ctx, t.kit, t.conversation, t.task, reply.Calls[i].ID, c)
		if err != nil {
			return false, err
		}
		t.history = append(t.history, attempt{c.tool.id(), string(encode(object(c.args))), result.Text, result.Outcome, c.tool.run == nil && !c.tool.ReadOnly})
		failed = failed || result.Outcome != event.OK && !result.declined
	}
	if t.halted != nil {
		return false, t.halted
	}
	if failed && ctx.Err() == nil {
		return true, t.reconsider(ctx)
	}
	// In the text protocol, the words that come with cards and variables are the answer.
	return !reply.Final || slices.ContainsFunc(calls, func(c call) bool { return !presents(c.tool) }), nil
}

func (t *turn) log(events ...event.Event) error { return t.conversation.append(t.task, events...) }

func (t *turn) note(text string) error { return t.log(event.Event{Kind: event.KindNote, Text: text}) }

// conclude takes a reply with no calls.
func (t *turn) conclude(reply *llm.Reply) (more bool, err error) {
	if reply.Truncated {
		t.cutShort = true
		return true, nil
	}
	if plan := t.conversation.now().plan; t.kit.app.Agent.Strategy == apps.Plan && plan != nil && len(plan.Pending) > 0 && !t.nudged {
		t.nudged = true
		return true, t.note(prompt("unfinished"))
	}
	if strings.TrimSpace(reply.Text) == "" && len(t.history) == 0 {
		return false, t.agent.fail("The model gave no answer. Try again, or choose another model in Settings.", nil)
	}
	return false, nil
}

// reconsider is what the app's strategy does about a failed step.
func (t *turn) reconsider(ctx context.Context) error {
	switch strategy := t.kit.app.Agent.Strategy; {
	case strategy == apps.Plan && t.conversation.now().plan != nil:
		return t.note(prompt("replan"))
	case strategy == apps.Reflect:
		request, _, err := t.request(ctx, t.kit.budget(t.model()), prompt("reflect"))
		if err != nil {
			return err
		}
		reply, err := t.complete(ctx, t.model(), request)
		if err != nil {
			return err
		}
		return t.note("Your reflection on the failure: " + reply.Text)
	}
	return nil
}

func (t *turn) model() string { return t.kit.model(t.role) }

// overflowRetries is how often a request that proved too large is made smaller.
const overflowRetries = 3

// ask streams the model's next reply.
func (t *turn) ask(ctx context.Context) (*llm.Reply, error) {
	for try := 0; ; try++ {
		b := t.kit.budget(t.model())
		request, use, err := t.request(ctx, b, "")
		if err != nil {
			return nil, err
		}
		reply, err := t.stream(ctx, request, use)
		if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Overflow && try < overflowRetries {
			t.kit.narrow(t.model(), failure.Window, budget.Estimate(request)+request.MaxTokens)
			continue
		}
		if err == nil {
			t.kit.scales.Store(t.model(), b.Scale.Corrected(budget.Estimate(request), reply.Usage.Input))
		}
		return reply, err
	}
}

// maxBrokenReply bounds what is kept of a reply that did not end, which may have been endless.
const maxBrokenReply = 64 << 10

// stream sends a request and shows the reply as it comes. If it breaks off, the
// words that the user has seen are kept.
func (t *turn) stream(ctx context.Context, request llm.Request, use budget.Use) (*llm.Reply, error) {
	a, began := t.agent, time.Now()
	a.inspect(func(i *Inspection) { i.Budget = use })
	var seen strings.Builder
	for chunk, err := range t.kit.models.Stream(ctx, t.model(), request) {
		switch {
		case err != nil && seen.Len() > 0:
			return nil, errors.Join(err, t.log(event.Event{Kind: event.KindReply, Text: words.Clip(seen.String(), maxBrokenReply), Reply: &event.Reply{}}))
		case err != nil:
			return nil, err
		case chunk.Reply != nil:
			a.log.Debug("model reply", "model", chunk.Reply.Model, "took", time.Since(began), "budget", use, "usage", chunk.Reply.Usage)
			return chunk.Reply, nil
		case chunk.Text != "":
			seen.WriteString(chunk.Text)
			a.feed.stream(t.conversation, chunk.Text)
		case a.config.Dev:
			a.inspect(func(i *Inspection) { i.Request = chunk.Sent })
		}
	}
	return nil, errors.New("the model's stream ended with no reply")
}

// complete asks a model for something that the user does not watch being written.
func (t *turn) complete(ctx context.Context, model string, request llm.Request) (*llm.Reply, error) {
	return t.kit.models.Complete(ctx, model, request)
}

// close logs how the turn ended, and frees the conversation for the next.
func (t *turn) close(end ending) {
	a, c := t.agent, t.conversation
	if end.reason == event.Done {
		t.learn(context.WithoutCancel(c.life))
	}
	usage := t.tab.total()
	c.try(func() {
		if end.reason == event.Limit {
			end.text += a.account(&c.scene, t.task)
		}
		e := event.Event{Kind: event.KindEnd, Text: end.text, End: &event.End{Reason: end.reason, Usage: usage}}
		c.turn = nil
		if err := c.record(t.task, e); err != nil { // the front end must still learn that the turn is over
			e.Seq, e.Text, e.End.Reason = c.scene.seq()+1, err.Error(), event.Error
			c.publish(e)
		}
		if end.reason == event.Done {
			c.summarise(t.kit, &t.tab)
		}
	})
	a.log.Info("turn ended", "reason", end.reason, "steps", t.steps, "input", usage.Input, "output", usage.Output)
}
