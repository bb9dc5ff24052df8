package quiz

import (
	"slices"

	"agentforge/internal/phrase"
)

// Progress is all that must be kept about one child's quizzes. Its seeds give
// away the answers, so it must never leave the server.
type Progress struct {
	Level   Level     `json:"level"`
	Best    Level     `json:"best"`               // the highest level reached
	AtLevel []outcome `json:"at_level,omitempty"` // the last few at this level
	Set     Level     `json:"set,omitempty"`      // the parent's level when the last question was asked
	Day     string    `json:"day,omitempty"`
	Lead    int       `json:"lead,omitempty"` // Day's right answers, less its wrong ones

	Round Round `json:"round"`
	Open  *Turn `json:"open,omitempty"` // asked, and not yet answered
	Last  *Turn `json:"last,omitempty"` // answered
}

// Clone returns progress that can go on without changing p.
func (p Progress) Clone() Progress {
	if p.Open != nil {
		p.Open = new(*p.Open)
	}
	return p
}

// A Round is one sitting.
type Round struct {
	Size     int `json:"size"`
	Answered int `json:"answered"`
	Right    int `json:"right"`
	Minutes  int `json:"minutes"`
}

// Over reports whether the round has no question left.
func (r Round) Over() bool { return r.Answered >= r.Size }

// A Turn is one question as it was put to the child.
type Turn struct {
	Level  Level  `json:"level"`
	Seed   uint64 `json:"seed,string"`
	Helped bool   `json:"helped,omitempty"`
	Chat   string `json:"chat,omitempty"` // where the chat with a model stood when it was asked

	Typed   string `json:"typed,omitempty"` // "" if it was skipped
	Right   bool   `json:"right,omitempty"`
	Minutes int    `json:"minutes,omitempty"`
}

// Question returns the turn's question.
func (t Turn) Question(l *phrase.Language) Question { return New(t.Level, t.Seed, l) }

// Terms are what the parent's rules and the day allow.
type Terms struct {
	Level Level  // 0 follows the child, and never back down
	Day   string // today
	Room  int    // the minutes that can still be earned today
}

func (p *Progress) set(t Terms) Level {
	if t.Level == 0 {
		return max(FirstLevel, p.Best-1)
	}
	return t.Level
}

// Begin starts a round. A question that is still open stays, so that starting
// again is no way to look for an easy one.
func (p *Progress) Begin(size int) { p.Round = Round{Size: min(max(size, 1), MaxRound)} }

// Ask opens the next question, unless one of the right level is open or the round is over.
func (p *Progress) Ask(t Terms, seed uint64) {
	if p.Set != 0 && p.Set != t.Level { // the parent has chosen another level
		p.Open, p.Level, p.AtLevel = nil, p.set(t), nil
	}
	if p.Set = t.Level; p.Open != nil || p.Round.Over() {
		return
	}
	if p.Last == nil {
		p.Level = p.set(t)
	}
	if next := nextLevel(p.Level, p.set(t), p.AtLevel); next != p.Level {
		p.Level, p.Best, p.AtLevel = next, max(p.Best, next), nil
	}
	p.Open = &Turn{Level: p.Level, Seed: seed}
}

// Owed returns how many right answers the child must give before right answers
// earn minutes again today. Someone who is trying seldom owes any. Someone who
// guesses owes more with every try, so a thousand guesses earn no more than ten.
func (p *Progress) Owed(t Terms) int {
	const slack = 2
	if p.Day != t.Day {
		return 0
	}
	return max(0, -p.Lead-slack)
}

// Worth returns the minutes that a right answer to the open question earns.
func (p *Progress) Worth(t Terms) int {
	if p.Open == nil || p.Open.Helped || p.Owed(t) > 0 {
		return 0
	}
	return max(0, min(worth(p.Open.Level, p.set(t)), t.Room))
}

// Answer marks the open question, once, and makes it [Progress.Last]. What is
// not a number is an error, and changes nothing.
func (p *Progress) Answer(t Terms, typed string) error {
	right, err := p.Open.Question(phrase.In(phrase.English)).Mark(typed)
	if err == nil {
		p.Open.Typed = typed
		p.finish(t, right)
	}
	return err
}

// Skip gives up on the open question, which counts as a wrong answer.
func (p *Progress) Skip(t Terms) { p.finish(t, false) }

func (p *Progress) finish(t Terms, right bool) {
	if p.Day != t.Day {
		p.Day, p.Lead = t.Day, 0
	}
	turn, result := *p.Open, wrong
	if turn.Right = right; right {
		turn.Minutes, result = p.Worth(t), unaided
		if turn.Helped {
			result = helped
		}
		p.Round.Right++
	}
	p.Lead += int(result)
	p.AtLevel = append(slices.Clone(p.AtLevel[max(0, len(p.AtLevel)-2):]), result)
	p.Round.Answered++
	p.Round.Minutes += turn.Minutes
	p.Open, p.Last = nil, &turn
}
