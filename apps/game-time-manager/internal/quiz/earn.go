package quiz

// MaxRound is the most questions in a round.
const MaxRound = 25

// An Outcome is how one question went. A skipped question is Wrong.
type Outcome int

// The outcomes.
const (
	Wrong  Outcome = iota
	Right          // and unaided
	Helped         // right, after a hint
)

// Worth is the minutes that a question earns a child whose parent chose the
// level set: 1 below it, 2 at it, 3 above it.
func Worth(question, set Level) int { return min(max(2+int(question-set), 1), 3) }

// Next returns the level of the next question, given the child's outcomes at
// the current one, oldest first. Three right in a row go up and two wrong go
// down, but never so far down that failing on purpose would pay.
func Next(current, set Level, outcomes []Outcome) Level {
	streak := func(o Outcome) (n int) {
		for n < len(outcomes) && outcomes[len(outcomes)-1-n] == o {
			n++
		}
		return n
	}
	switch {
	case streak(Right) >= 3:
		current++
	case streak(Wrong) >= 2:
		current--
	}
	return min(max(current, set-1), set+2, LastLevel+1)
}

// slack is how far wrong answers may outnumber right ones in a day.
const slack = 2

// Owed returns how many right answers a child must give, after today's
// outcomes, before right answers earn minutes again. Someone who is trying
// seldom owes any. Someone who guesses soon owes more with every try, so a
// thousand guesses earn no more than ten.
func Owed(today []Outcome) int {
	owed := -slack
	for _, o := range today {
		switch o {
		case Wrong:
			owed++
		case Right:
			owed--
		case Helped:
		}
	}
	return max(owed, 0)
}
