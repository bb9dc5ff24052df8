package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/kit"
	"agentforge/agent/llm"
	"agentforge/internal/words"
	"agentforge/mcpx"
)

// maxShown is how much of each message an approval of sampling shows.
const maxShown = 16 << 10

// Requests are what comes the other way through the gate: what servers ask of the user and of the model.
type Requests struct {
	Gate *Gate
	Kit  func() *kit.Kit
	// Browse opens an address in the user's browser. It may be nil.
	Browse func(url string) error
}

// Host returns the functions that the servers' clients call.
func (r Requests) Host() mcpx.Host {
	return mcpx.Host{Elicit: r.elicit, Sample: r.sample, Roots: r.roots, Input: r.input, OpenURL: r.OpenURL}
}

func serverTitle(k *kit.Kit, server string) string { return k.Translate(words.Title(server)) }

func (r Requests) roots() []string {
	if dir := r.Gate.Workspace(); dir != "" {
		return []string{dir}
	}
	return nil
}

// sample lets a server use the model. Only its exact name in [tools] allow, or
// the user's "always", spares the question: a pattern for its tools does not.
func (r Requests) sample(ctx context.Context, server string, asked mcpx.SampleRequest) (mcpx.SampleReply, error) {
	k, role := r.Kit(), r.Gate.Desk.Role()
	if err := r.Gate.Desk.MayChat(k, role); err != nil {
		return mcpx.SampleReply{}, err
	}
	if err := k.Meter.Today(ctx); err != nil {
		return mcpx.SampleReply{}, err
	}
	request := llm.Request{Verbatim: true, Temperature: asked.Temperature, MaxTokens: min(cmp.Or(asked.MaxTokens, k.App.Agent.MaxTokens), k.App.Agent.MaxTokens)}
	if asked.System != "" {
		request.Messages = append(request.Messages, llm.Message{Role: llm.System, Text: asked.System})
	}
	for _, m := range asked.Messages {
		message := llm.Message{Role: llm.Role(m.Role), Text: m.Text}
		for _, image := range m.Images {
			message.Images = append(message.Images, event.Image(image))
		}
		request.Messages = append(request.Messages, message)
	}
	q := display.Question{Kind: display.AskApproval, Title: k.Say("Let ${server} ask the model?", "server", serverTitle(k, server)), Always: true}
	for i, m := range request.Messages {
		q.Fields = append(q.Fields, display.Field{Name: fmt.Sprint(i), Title: k.Say("It would send"), Value: words.Clip(m.Text, maxShown)})
	}
	if subject := server + "/" + sampling; !slices.Contains(k.App.Tools.Allow, subject) && !r.Gate.confirm(ctx, k, subject, q) {
		return mcpx.SampleReply{}, errors.New("the user did not allow this")
	}
	// A hint may name one of the user's model roles, never a provider.
	model := role.ModelIn(k)
	if i := slices.IndexFunc(asked.Hints, func(hint string) bool { return len(k.Settings.Models[hint]) > 0 }); i >= 0 {
		model = asked.Hints[i]
	}
	reply, err := k.Models.Complete(ctx, model, request)
	if err != nil {
		return mcpx.SampleReply{}, err
	}
	return mcpx.SampleReply{Text: reply.Text, Model: reply.Model, Truncated: reply.Truncated}, nil
}

func (r Requests) input(ctx context.Context, in mcpx.Input) (string, error) {
	k := r.Kit()
	answer := r.Gate.Dialogs.Ask(ctx, display.Question{
		Kind: display.AskSecret, Title: k.Say("${server} asks", "server", serverTitle(k, in.Server)),
		Fields: []display.Field{{Name: in.ID, Title: cmp.Or(in.Description, words.Title(in.ID)), Hint: in.Default, Skip: in.Default != ""}},
	})
	if !answer.Yes {
		return "", fmt.Errorf("no value was given for ${input:%s}", in.ID)
	}
	return cmp.Or(answer.Values[in.ID], in.Default), nil
}

// OpenURL opens a server's page in the browser, if the user agrees.
func (r Requests) OpenURL(ctx context.Context, server, url string) error {
	k := r.Kit()
	q := display.Question{
		Kind: display.AskApproval, Title: k.Say("Let ${server} open a page in your browser?", "server", serverTitle(k, server)),
		Fields: []display.Field{{Name: "url", Title: k.Say("Address"), Value: url, Literal: true}},
	}
	if !r.Gate.Dialogs.Ask(ctx, q).Yes {
		return fmt.Errorf("%s was not opened: %w", url, display.ErrDeclined)
	}
	if r.Browse == nil {
		return nil // the address was shown, for them to open themselves
	}
	return r.Browse(url)
}
