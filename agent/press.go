package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/apps"
	"agentforge/internal/card"
	"agentforge/mcpx/contract"
)

// sentenceKey, in an action's data, is what the press says in the conversation.
const sentenceKey = "sentence"

// clearKey is the argument that lists the fields whose "none" box is ticked.
const clearKey = "clear"

// Press handles a click on a card. An Action.Execute calls its tool and returns
// when that is done; an Action.Submit starts a turn.
func (a *Agent) Press(ctx context.Context, p Press) error {
	s, err := a.current(ctx)
	if err != nil {
		return err
	}
	now := s.conversation.now()
	pressed, ok := now.card(p.Card)
	if !ok || p.Verb != "" && !slices.Contains(card.Verbs(pressed.Body), p.Verb) {
		return a.fail("That card is no longer on screen.", nil)
	}
	var used []event.Event
	if pressed.Slot == event.Assist {
		used = append(used, cleared(event.Assist))
	}
	if p.Verb == "" {
		return a.tell(s, append(used, p.submission(pressed, a.kit.Load().language)...)...)
	}
	return a.execute(ctx, s, p, pressed, used)
}

func (a *Agent) execute(ctx context.Context, s seat, p Press, pressed event.Card, used []event.Event) error {
	k := a.kit.Load()
	c := call{tool: a.find(ctx, k, p.Verb), caller: contract.Button, pressed: true, button: p.Title}
	if pressed.Server == "" {
		c.caller = contract.Model
	}
	if r, ok := k.guardedRoleFor(c.tool.id()); ok && c.tool.missing == nil && !apps.Match(s.role.Tools, c.tool.ID()) {
		if err := a.Unlock(ctx, r.name); err != nil {
			return err
		}
		s.conversation.try(func() { s.conversation.flash(used...) })
		s, used = a.seated(), nil
	}
	c.role = s.role
	c.args = encode(p.arguments(pressed, c.tool.inSchema()))
	said := event.Event{Kind: event.KindUser, Source: event.Button, Text: p.sentence(pressed, c.tool.inSchema().secrets(), false, k.language)}

	conv := s.conversation
	return conv.perform(ctx, func(ctx context.Context) error {
		var task int64
		if err := conv.do(func() error {
			conv.presses++
			task = conv.scene.seq() + 1
			return conv.record(task, append([]event.Event{said}, used...)...)
		}); err != nil {
			return err
		}
		result, err := a.step(ctx, k, conv, task, "press_"+rand.Text()[:12], c)
		if err == nil && result.declined && c.caller == contract.Button && len(used) > 0 && conv.now().assist == nil {
			return conv.append(task, event.Event{Kind: event.KindCard, Card: &pressed}) // it was not used after all
		}
		if err != nil || result.token == "" || c.caller != contract.Button {
			return err
		}
		// A tool that has just set the secret may hand over the role's token.
		r, ok := k.roleWith(func(r role) bool { return strings.HasPrefix(r.Unlock, c.tool.Server+"/") })
		if !ok {
			return nil
		}
		r.token, r.server = result.token, c.tool.Server
		a.background(func() { a.warn("enter a role", a.enter(a.life, r)) })
		return nil
	})
}

// arguments merges the inputs that the tool takes into the action's data.
func (p Press) arguments(c event.Card, s schema) map[string]any {
	args := object(p.Data)
	if _, takesIt := s.Properties[sentenceKey]; !takesIt {
		delete(args, sentenceKey)
	}
	for id, value := range p.Inputs {
		if field, listed := s.Properties[id]; value != "" && (listed || s.Properties == nil) {
			args[id] = field.convert(value)
		}
	}
	for _, input := range card.Inputs(c.Body) {
		switch value := p.Inputs[input.ID]; {
		case input.None != "" && value == card.None:
			delete(args, input.ID)
			if s.Properties[clearKey].is("array") {
				cleared, _ := args[clearKey].([]any)
				args[clearKey] = append(cleared, input.ID)
			}
		case input.Typed.Kind != "" && s.Properties[input.ID].Reads != "" && value != "":
			// The field has settled what 10:30 means. In words, it cannot be read another way.
			args[input.ID] = input.Show(value, "en")
		}
	}
	return args
}

// submission is what an Action.Submit says: a sentence for the user to read,
// and any data besides for the model.
func (p Press) submission(c event.Card, language string) []event.Event {
	events := []event.Event{{Kind: event.KindUser, Source: event.Submit, Text: p.sentence(c, nil, true, language)}}
	data := object(p.Data)
	delete(data, sentenceKey)
	if len(data) == 0 && len(p.Data) > 0 && p.Data[0] != '{' && string(p.Data) != "null" {
		data["data"] = p.Data
	}
	for _, input := range card.Inputs(c.Body) {
		if value := p.Inputs[input.ID]; value != "" && !input.Password {
			data[input.ID] = value
		}
	}
	if len(data) == 0 {
		return events
	}
	return slices.Insert(events, 0, event.Event{Kind: event.KindNote, Text: fmt.Sprintf("The user pressed a button, with this data: %s", encode(data))})
}

// sentence is the press in words: the action's own sentence with its
// {placeholders} filled in, or else its title and, if wanted, its inputs.
func (p Press) sentence(c event.Card, secrets []string, withInputs bool, language string) string {
	data := object(p.Data)
	values := make(map[string]string)
	for key, value := range data {
		values[key] = plain(value)
	}
	var filled []string
	for _, input := range card.Inputs(c.Body) {
		value, ok := p.Inputs[input.ID]
		if !ok {
			continue
		}
		if values[input.ID] = input.Show(value, language); input.Password || slices.Contains(secrets, input.ID) {
			values[input.ID] = redacted
		} else if value != "" {
			filled = append(filled, input.Label+": "+values[input.ID])
		}
	}
	if own, _ := data[sentenceKey].(string); own != "" {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(values)) {
			pairs = append(pairs, "{"+key+"}", values[key])
		}
		return strings.NewReplacer(pairs...).Replace(own)
	}
	title := cmp.Or(p.Title, phrase(p.Verb), "OK")
	if !withInputs || len(filled) == 0 {
		return title
	}
	return title + " (" + strings.Join(filled, "; ") + ")"
}
