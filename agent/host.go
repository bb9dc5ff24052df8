package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/internal/deck"
	"agentforge/internal/words"
	"agentforge/mcpx"
)

// host is what servers may ask of the app.
func (a *Agent) host() mcpx.Host {
	return mcpx.Host{Elicit: a.elicit, Sample: a.sample, Roots: a.roots, Input: a.input, OpenURL: a.openURL}
}

func (a *Agent) about(server string) deck.Vars {
	return deck.Vars{"server": a.kit.Load().translate(phrase(server))}
}

// sample lets a server use the model. Only its exact name in [tools] allow, or
// the user's "always", spares the question: a pattern for its tools does not.
func (a *Agent) sample(ctx context.Context, server string, r mcpx.SampleRequest) (mcpx.SampleReply, error) {
	k, s := a.kit.Load(), a.seated()
	if err := a.mayChat(k, s.role); err != nil {
		return mcpx.SampleReply{}, err
	}
	if why := a.dailyLimit(ctx, k); why != "" {
		return mcpx.SampleReply{}, errors.New(why)
	}
	request := llm.Request{Verbatim: true, Temperature: r.Temperature, MaxTokens: min(cmp.Or(r.MaxTokens, k.app.Agent.MaxTokens), k.app.Agent.MaxTokens)}
	if r.System != "" {
		request.Messages = append(request.Messages, llm.Message{Role: llm.System, Text: r.System})
	}
	for _, m := range r.Messages {
		message := llm.Message{Role: llm.Role(m.Role), Text: m.Text}
		for _, image := range m.Images {
			message.Images = append(message.Images, event.Image(image))
		}
		request.Messages = append(request.Messages, message)
	}
	q := Question{Kind: AskApproval, Title: a.say("Let ${server} ask the model?", a.about(server)), Always: true}
	for i, m := range request.Messages {
		q.Fields = append(q.Fields, Field{Name: fmt.Sprint(i), Title: a.say("It would send", nil), Value: words.Clip(m.Text, maxResult)})
	}
	if subject := server + "/" + sampling; !slices.Contains(k.app.Tools.Allow, subject) && !a.confirm(ctx, subject, q) {
		return mcpx.SampleReply{}, errors.New("the user did not allow this")
	}
	// A hint may name one of the user's model roles, never a provider.
	model := k.model(s.role)
	if i := slices.IndexFunc(r.Hints, func(hint string) bool { return len(k.settings.Models[hint]) > 0 }); i >= 0 {
		model = r.Hints[i]
	}
	reply, err := k.models.Complete(ctx, model, request)
	if err != nil {
		return mcpx.SampleReply{}, err
	}
	return mcpx.SampleReply{Text: reply.Text, Model: reply.Model, Truncated: reply.Truncated}, nil
}

func (a *Agent) input(ctx context.Context, in mcpx.Input) (string, error) {
	answer := a.dialogs.ask(ctx, Question{
		Kind: AskSecret, Title: a.say("${server} asks", a.about(in.Server)),
		Fields: []Field{{Name: in.ID, Title: cmp.Or(in.Description, phrase(in.ID)), Hint: in.Default, Skip: in.Default != ""}},
	})
	if !answer.Yes {
		return "", fmt.Errorf("no value was given for ${input:%s}", in.ID)
	}
	return cmp.Or(answer.Values[in.ID], in.Default), nil
}

func (a *Agent) openURL(ctx context.Context, server, url string) error {
	q := Question{
		Kind: AskApproval, Title: a.say("Let ${server} open a page in your browser?", a.about(server)),
		Fields: []Field{{Name: "url", Title: a.say("Address", nil), Value: url, Literal: true}},
	}
	if !a.dialogs.ask(ctx, q).Yes {
		return fmt.Errorf("%s was not opened: %w", url, ErrDeclined)
	}
	if a.config.OpenURL == nil {
		return nil // the address was shown, for them to open themselves
	}
	return a.config.OpenURL(url)
}
