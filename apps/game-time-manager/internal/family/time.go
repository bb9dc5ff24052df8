package family

import (
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
)

// Grant gives a child extra time for one day.
type Grant struct {
	Budget rules.Budget  `json:"budget"`
	Day    rules.Date    `json:"day"`
	Length time.Duration `json:"length"`
	// Answers is the request that it settles, if any. Of two grants for one request on one day, only the first counts.
	Answers ID `json:"answers,omitempty"`
}

func (b Grant) fold(s *State, f Fact) {
	if !slices.ContainsFunc(s.Given, b.rivals) {
		s.dismiss(b.Answers)
		s.give(f)
	}
}

func (b Grant) rivals(f Fact) bool {
	other, ok := f.Body.(Grant)
	return ok && b.Answers != "" && b.Answers == other.Answers && b.Day == other.Day
}

// Decline refuses a request.
type Decline struct {
	Length  time.Duration `json:"length"`
	Answers ID            `json:"answers"`
}

func (b Decline) fold(s *State, f Fact) {
	s.dismiss(b.Answers)
	s.give(f)
}

// Corrected adds to a day's tally, or takes from it. No counter ever goes down,
// so this is how play is moved when the calendar turns out to have run ahead.
type Corrected struct {
	Budget rules.Budget `json:"budget"`
	Day    rules.Date   `json:"day"`
	By     rules.Tally  `json:"by"`
}

func (Corrected) fold(s *State, f Fact) { s.give(f) }

// give forgets what is both old and far down the list. Age alone would let one
// fact from a computer whose clock is years ahead wipe out today's grants.
func (s *State) give(f Fact) {
	const alwaysKept = 32
	old := f.Day().Add(-DaysKept)
	cut := max(0, len(s.Given)+1-alwaysKept)
	s.Given = slices.Concat(slices.DeleteFunc(s.Given[:cut:cut], func(o Fact) bool { return o.Day() < old }), s.Given[cut:], []Fact{f})
}

// Day returns the day that a fact belongs to in the history.
func (f Fact) Day() rules.Date {
	if use, ok := f.asUse(); ok {
		return use.Day
	}
	return rules.DateOf(f.At)
}

// asUse returns what a fact adds to a day's tally, if it does.
func (f Fact) asUse() (Use, bool) {
	switch b := f.Body.(type) {
	case Grant:
		return Use{Day: b.Day, Child: f.Child, Budget: b.Budget, Tally: rules.Tally{Granted: b.Length}}, true
	case Corrected:
		return Use{Day: b.Day, Child: f.Child, Budget: b.Budget, Tally: b.By}, true
	}
	return Use{}, false
}

// LastAnswer returns a parent's latest grant or refusal to a child. Its Kind is empty if there is none.
func (s *State) LastAnswer(c *Child) Entry {
	for _, f := range slices.Backward(s.Given) {
		if e, shown := entryOf(f); shown && c.Is(f.Child) {
			return e
		}
	}
	return Entry{}
}
