package agent

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"

	"agentforge/agent/event"
	"agentforge/internal/card"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// screen reads what a result puts on screen. It does the slow part at once, and
// returns the part that must see the scene.
func (a *Agent) screen(k *kit, c call, entry event.Call, r Result) func(*scene) []event.Event {
	var events []event.Event
	if cards := r.screen.Cards; cards != nil {
		events = append(a.serverCard(c.tool, event.Global, cards.Global), a.serverCard(c.tool, event.Assist, cards.Assist)...)
	}
	opened := a.panelsOf(k, c, entry, r)
	return func(s *scene) []event.Event {
		if len(opened) == 0 {
			return events
		}
		return append(events, event.Event{Kind: event.KindPanels, Panels: withPanels(s.panels, opened...)})
	}
}

func (a *Agent) serverCard(t tool, slot event.Slot, body json.RawMessage) []event.Event {
	if body == nil {
		return nil
	}
	e, err := cardEvent(slot, body, t.Server)
	if err != nil {
		a.log.Warn("a server's card cannot be shown", "tool", t.id(), "error", err)
		e = event.Event{Kind: event.KindNotice, Text: a.say("A card could not be shown: ${reason}", deck.Vars{"reason": a.sayError(err)})}
	}
	return []event.Event{e}
}

// cardEvent shows a card or, if body is empty, clears its slot.
func cardEvent(slot event.Slot, body json.RawMessage, server string) (event.Event, error) {
	shown := &event.Card{ID: rand.Text(), Slot: slot, Server: server}
	var err error
	if trimmed := string(bytes.Join(bytes.Fields(body[:min(len(body), 32)]), nil)); trimmed != "" && trimmed != "{}" && trimmed != "null" {
		shown.Body, _, err = card.Mend(body)
	}
	return event.Event{Kind: event.KindCard, Card: shown}, err
}

// greet draws the app's first screen for a seat, with no model.
func (a *Agent) greet(s seat) {
	k := a.kit.Load()
	if !a.config.Interactive || !k.servers.agreed.Load() {
		return
	}
	var presses int
	s.conversation.try(func() { presses = s.conversation.presses })
	a.background(func() {
		a.warn("open the app", s.conversation.perform(a.life, func(ctx context.Context) error {
			if name := k.app.Agent.OnOpen; name != "" {
				a.fetch(ctx, k, s, call{tool: a.find(ctx, k, name)}, func(*scene) bool {
					return s.conversation.presses == presses // else the user has gone on to another screen
				})
			}
			a.renewAddresses(ctx, k, s)
			// An app with a tool for unfinished runs shows its own screen after one.
			if last := s.conversation.now().run; last != nil && !last.Run.Phase.Over() && k.app.Team.Unfinished == "" {
				board := a.board(k, *last.Run)
				s.conversation.try(func() { s.conversation.flash(board...) })
			}
			return nil
		}))
	})
}

// fetch makes a call of the host's own and shows its result, if that is still
// wanted. Nothing is logged but the audit record.
func (a *Agent) fetch(ctx context.Context, k *kit, s seat, c call, wanted func(*scene) bool) {
	c.caller, c.role, c.conversation = contract.Host, s.role, s.conversation.now().id
	result := a.gate(ctx, k, c)
	if result.Outcome != event.OK && ctx.Err() == nil {
		a.log.Warn("a screen could not be fetched", "tool", c.tool.id(), "error", result.Text)
		if s.conversation.now().global == nil && result.screen.Cards == nil {
			body, _ := a.wording.Card(k.language, "failed", deck.Vars{"reason": result.Text, "verb": c.tool.id()})
			result.screen.Cards = &contract.Cards{Global: body}
			c.tool.Server = "host"
		}
	}
	shown := a.screen(k, c, c.entry(rand.Text()), result)
	s.conversation.try(func() {
		if wanted(&s.conversation.scene) {
			s.conversation.flash(shown(&s.conversation.scene)...)
		}
	})
}

// refresh fetches the global card again, if it says how.
func (a *Agent) refresh(ctx context.Context) {
	a.refreshing.Lock()
	defer a.refreshing.Unlock()
	k, s := a.kit.Load(), a.seated()
	shown := s.conversation.now().global
	if shown == nil || shown.Server == "" || !a.config.Interactive {
		return
	}
	verb, data, ok := card.Refresh(shown.Body)
	if !ok {
		return
	}
	c := call{tool: a.find(ctx, k, verb), args: data}
	if !c.tool.ReadOnly {
		c.objection = "A card can refresh itself only with a read-only tool."
	}
	// The user may have moved on to another card meanwhile.
	a.fetch(ctx, k, s, c, func(now *scene) bool { return now.global == shown })
}

func cleared(slot event.Slot) event.Event {
	return event.Event{Kind: event.KindCard, Card: &event.Card{ID: rand.Text(), Slot: slot}}
}
