package conversation

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/internal/phrase"
)

// RecentEvents is how much of a log is held in memory. A request never needs more.
const RecentEvents = 600

// A Scene is a conversation as it stands: the fold of its events. A copy stays
// valid, because nothing that it refers to is ever written to again.
type Scene struct {
	ID        int64 // 0 until its first event is stored
	Recent    []event.Event
	Global    *event.Card
	Assist    *event.Card
	Panels    []event.Panel
	Variables event.Variables
	Plan      *event.Plan
	Run       *event.Event // the team's latest checkpoint
	Layers    budget.Layers
	// Presses is how many there have been, so that a late screen can tell that it is stale.
	Presses int

	// cards are the latest shown. A press may be on one that a refresh has just replaced.
	cards []event.Card
}

// Seq returns the number of the last event.
func (s *Scene) Seq() int64 {
	if len(s.Recent) == 0 {
		return 0
	}
	return s.Recent[len(s.Recent)-1].Seq
}

// apply gives an event its lasting effect.
func (s *Scene) apply(e event.Event) {
	switch e.Kind {
	case event.KindCard:
		s.show(*e.Card)
	case event.KindPanels:
		s.Panels = e.Panels
	case event.KindVariables:
		s.Variables = e.Variables
	case event.KindPlan:
		s.Plan = e.Plan
	case event.KindRun:
		s.Run = &e
	case event.KindSummary:
		s.Layers = s.Layers.With(e)
	}
}

func (s *Scene) show(card event.Card) {
	shown := &card
	if card.Body == nil {
		shown = nil
	}
	// An assist card is pressed once, so one that has gone is forgotten.
	s.cards = slices.DeleteFunc(slices.Clone(s.cards[max(len(s.cards)-8, 0):]), func(old event.Card) bool {
		return old.Slot == card.Slot && (card.Slot == event.Assist || shown == nil)
	})
	slot := &s.Global
	if card.Slot == event.Assist {
		slot = &s.Assist
	}
	if *slot != nil && shown != nil && card.Slot == event.Global {
		s.cards = append(s.cards, **slot)
	}
	*slot = shown
}

// Card finds a card that may still be pressed.
func (s *Scene) Card(id string) (event.Card, bool) {
	for _, c := range []*event.Card{s.Global, s.Assist} {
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
func (s *Scene) remember(e event.Event) {
	s.Recent = append(s.Recent, e)
	if len(s.Recent) <= 2*RecentEvents {
		return
	}
	kept := slices.Clone(s.Recent[len(s.Recent)-RecentEvents:])
	if said, ok := s.LastSaid(); ok && said.Seq < kept[0].Seq {
		kept = slices.Insert(kept, 0, said)
	}
	s.Recent = kept
}

// LastSaid returns the latest words that the user meant for the model.
func (s *Scene) LastSaid() (event.Event, bool) {
	for _, e := range slices.Backward(s.Recent) {
		if opensTurn(e) {
			return e, true
		}
	}
	return event.Event{}, false
}

// task returns the task that the model last worked on, which is the number of
// the event that began it, or 0.
func (s *Scene) task() int64 {
	for _, e := range slices.Backward(s.Recent) {
		if e.Kind == event.KindReply {
			return e.Task
		}
	}
	return 0
}

func opensTurn(e event.Event) bool { return e.Kind == event.KindUser && e.Source != event.Button }

// unfinished returns the calls that have no result, and whether a turn has no end.
func (s *Scene) unfinished() (calls []event.Call, turn bool) {
	for _, e := range s.Recent {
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

// Steps returns the titles of a task's steps that succeeded.
func (s *Scene) Steps(task int64) []string {
	titles := make(map[string]string)
	var done []string
	for _, e := range s.Recent {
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

// Values returns the variables: the app's initial ones until the model has set any.
func (s *Scene) Values(initial event.Variables) event.Variables {
	if s.Variables == nil {
		return initial
	}
	// A deleted variable is kept as null, so that only those which the app has
	// gained since take their initial values.
	all := make(event.Variables)
	maps.Copy(all, initial)
	maps.Copy(all, s.Variables)
	maps.DeleteFunc(all, func(_ string, v json.RawMessage) bool { return string(v) == "null" })
	return all
}

// Account says what a task has done and what it has left, starting on a new line.
func (s *Scene) Account(l *phrase.Language, task int64) string {
	done, left := tally(s.Steps(task)), []string(nil)
	if s.Plan != nil {
		left = s.Plan.Pending
		if len(s.Plan.Done) > 0 {
			done = s.Plan.Done
		}
	}
	var b strings.Builder
	if len(done) > 0 {
		b.WriteString("\n" + l.Say("Done so far: ${steps}.", "steps", strings.Join(done, "; ")))
	}
	if len(left) > 0 {
		b.WriteString("\n" + l.Say("Left to do: ${steps}.", "steps", strings.Join(left, "; ")))
	} else if len(done) > 0 {
		b.WriteString("\n" + l.Say("Left to do: the rest of the request."))
	}
	return b.String()
}

// tally lists each title once, with its count if it came more often.
func tally(titles []string) (list []string) {
	counts := make(map[string]int)
	for _, title := range titles {
		if counts[title]++; counts[title] == 1 {
			list = append(list, title)
		}
	}
	for i, title := range list {
		if counts[title] > 1 {
			list[i] += " × " + strconv.Itoa(counts[title])
		}
	}
	return list
}
