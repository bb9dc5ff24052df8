package agent

import (
	"context"
	"errors"
	"strings"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/internal/words"
)

// summaryModel is the model role that writes summaries.
const summaryModel = "summary"

// summarise writes the summaries that are due, off the turn's path. Call it
// from inside do. If one fails nothing is lost: old messages leave the request
// all the same, stay searchable, and the next step tries again.
func (c *conversation) summarise(k *kit, turn *tab) {
	if c.summarising != nil || c.life.Err() != nil {
		return
	}
	c.summarising = make(chan struct{})
	c.workers.Go(func() {
		defer c.try(func() { close(c.summarising); c.summarising = nil })
		for more := true; more; {
			var err error
			more, err = c.summariseNext(turn.in(c.life), k)
			c.agent.warn("summarise", err)
		}
	})
}

func (c *conversation) summariseNext(ctx context.Context, k *kit) (more bool, err error) {
	now := c.now()
	job, due := now.layers.Due(k.budget(k.app.Agent.Model), budget.History(now.recent))
	if !due {
		return false, nil
	}
	request, err := job.Request(k.budget(summaryModel), prompt("summarise"))
	if err != nil {
		return false, err
	}
	reply, err := k.models.Complete(ctx, summaryModel, request)
	if _, capped := errors.AsType[limitReached](err); capped {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if strings.TrimSpace(reply.Text) == "" {
		return false, errors.New("the model gave an empty summary")
	}
	const maxSummary = 2400 // bytes, whatever the model was asked for
	err = c.append(0, event.Event{Kind: event.KindSummary, Text: words.Clip(reply.Text, maxSummary), Summary: &job.Summary})
	return err == nil, err
}

// Settle waits for the summaries that are being written. A command calls it
// before it ends; a window has no need to.
func (a *Agent) Settle(ctx context.Context) {
	c := a.seated().conversation
	if c == nil {
		return
	}
	var pending chan struct{}
	if c.try(func() { pending = c.summarising }); pending != nil {
		select {
		case <-pending:
		case <-ctx.Done():
		}
	}
}
