package quiz

// MaxRound is the most questions in a round.
const MaxRound = 25

// An outcome is how one question went.
type outcome int

const (
	wrong   outcome = -1
	helped  outcome = 0 // right, after a hint
	unaided outcome = 1
)

// worth is the minutes that a question earns a child whose level is set: 1
// below it, 2 at it, 3 above it.
func worth(question, set Level) int { return min(max(2+int(question-set), 1), 3) }

// nextLevel goes up after three right in a row and down after two wrong, but
// never so far down that failing on purpose would pay.
func nextLevel(current, set Level, outcomes []outcome) Level {
	streak := func(o outcome) (n int) {
		for n < len(outcomes) && outcomes[len(outcomes)-1-n] == o {
			n++
		}
		return n
	}
	switch {
	case streak(unaided) >= 3:
		current++
	case streak(wrong) >= 2:
		current--
	}
	return min(max(current, set-1), set+2, LastLevel+1)
}

// WithFractions is the first level at which a child has met them.
const WithFractions Level = 4
