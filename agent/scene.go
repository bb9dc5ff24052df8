package agent

import (
	"encoding/json"
	"maps"
	"slices"

	"agentforge/agent/budget"
	"agentforge/agent/event"
)

// recentEvents is how much of a log is held in memory. A request never needs more.
const recentEvents = 600

// A scene is a conversation as it stands: the fold of its events. A copy stays
// valid, because nothing that it refers to is ever written to again.
type scene struct {
	id        int64 // 0 until its first event is stored
	recent    []event.Event
	global    *event.Card
	assist    *event.Card
	panels    []event.Panel
	variables event.Variables
	plan      *event.Plan
	run       *event.Event // the team's latest checkpoint
	layers    budget.Layers
	// cards are the latest shown. A press may be on one that a refresh has just replaced.
	cards []event.Card
}

func (s *scene) seq() int64 {
	if len(s.recent) == 0 {
		return 0
	}
	return s.recent[len(s.recent)-1].Seq
}

// apply gives an event its lasting effect.
func (s *scene) apply(e event.Event) {
	switch e.Kind {
	case event.KindCard:
		s.show(*e.Card)
	case event.KindPanels:
		s.panels = e.Panels
	case event.KindVariables:
		s.variables = e.Variables
	case event.KindPlan:
		s.plan = e.Plan
	case event.KindRun:
		s.run = &e
	case event.KindSummary:
		s.layers = s.layers.With(e)
	}
}

func (s *scene) show(card event.Card) {
	shown := &card
	if card.Body == nil {
		shown = nil
	}
	// An assist card is pressed once, so one that has gone is forgotten.
	s.cards = slices.DeleteFunc(slices.Clone(tail(s.cards, 8)), func(old event.Card) bool {
		return old.Slot == card.Slot && (card.Slot == event.Assist || shown == nil)
	})
	slot := &s.global
	if card.Slot == event.Assist {
		slot = &s.assist
	}
	if *slot != nil && shown != nil && card.Slot == event.Global {
		s.cards = append(s.cards, **slot)
	}
	*slot = shown
}

// card finds a card that may still be pressed.
func (s *scene) card(id string) (event.Card, bool) {
	for _, c := range []*event.Card{s.global, s.assist} {
		if c != nil && c.ID == id {
			return *c, true
		}
	}
	i := slices.IndexFunc(s.cards, func(c event.Card) bool { return c.ID == id })
	if i < 0 {
		return event.Card{}, false
	}
	return s.cards[i], true
}

// remember adds a stored event to the recent ones. What the user said last
// stays, however long the turn runs.
func (s *scene) remember(e event.Event) {
	s.recent = append(s.recent, e)
	if len(s.recent) <= 2*recentEvents {
		return
	}
	kept := slices.Clone(tail(s.recent, recentEvents))
	if said, ok := s.lastSaid(); ok && said.Seq < kept[0].Seq {
		kept = slices.Insert(kept, 0, said)
	}
	s.recent = kept
}

// lastSaid returns the latest words that the user meant for the model.
func (s *scene) lastSaid() (event.Event, bool) {
	for _, e := range slices.Backward(s.recent) {
		if opensTurn(e) {
			return e, true
		}
	}
	return event.Event{}, false
}

// task returns the task that the model last worked on, which is the number of
// the event that began it, or 0.
func (s *scene) task() int64 {
	for _, e := range slices.Backward(s.recent) {
		if e.Kind == event.KindReply {
			return e.Task
		}
	}
	return 0
}

func opensTurn(e event.Event) bool { return e.Kind == event.KindUser && e.Source != event.Button }

// unfinished returns the calls that have no result, and whether a turn has no end.
func (s *scene) unfinished() (calls []event.Call, turn bool) {
	for _, e := range s.recent {
		switch {
		case opensTurn(e):
			turn = true
		case e.Kind == event.KindReply:
			calls, turn = append(calls, e.Reply.Calls...), true
		case e.Kind == event.KindCall:
			calls = append(without(calls, e.Call.ID), *e.Call)
		case e.Kind == event.KindResult:
			calls = without(calls, e.Result.CallID)
		case e.Kind == event.KindEnd:
			turn = false
		}
	}
	return calls, turn
}

func without(calls []event.Call, id string) []event.Call {
	return slices.DeleteFunc(calls, func(c event.Call) bool { return c.ID == id })
}

// steps returns the titles of a task's steps that succeeded.
func (s *scene) steps(task int64) []string {
	titles := make(map[string]string)
	var done []string
	for _, e := range s.recent {
		switch {
		case e.Task != task:
		case e.Kind == event.KindCall && !e.Call.Quiet:
			titles[e.Call.ID] = e.Call.Title
		case e.Kind == event.KindResult && e.Result.Outcome == event.OK && titles[e.Result.CallID] != "":
			done = append(done, titles[e.Result.CallID])
		}
	}
	return done
}

// values returns the variables: the app's initial ones until the model has set any.
func (s *scene) values(initial event.Variables) event.Variables {
	if s.variables == nil {
		return initial
	}
	// A deleted variable is kept as null, so that only those which the app has
	// gained since take their initial values.
	all := make(event.Variables)
	maps.Copy(all, initial)
	maps.Copy(all, s.variables)
	maps.DeleteFunc(all, func(_ string, v json.RawMessage) bool { return string(v) == "null" })
	return all
}
