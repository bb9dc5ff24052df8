// Package quiz makes maths questions from a seed, marks answers, and decides
// what they earn. It keeps no state and does no I/O.
package quiz

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"

	"agentforge/internal/phrase"
)

// A Level is a school grade from 1 to 7, or 8 for AMC 8 style. Questions also
// come from one level below the first and one above the last.
type Level int

// The levels that a parent can set.
const (
	FirstLevel Level = 1
	LastLevel  Level = 8
)

// A Topic groups questions in the reports. It is English, for translating.
type Topic string

// The topics.
const (
	Arithmetic Topic = "Arithmetic"
	Fractions  Topic = "Fractions and percents"
	Geometry   Topic = "Geometry"
	Algebra    Topic = "Algebra"
	Numbers    Topic = "Number theory"
	Counting   Topic = "Counting and chance"
	Stories    Topic = "Word problems"
)

// A Question is the same for the same level and seed, in any language.
type Question struct {
	Kind     string
	Topic    Topic
	Text     string
	Figure   string // SVG, or ""
	Answer   *big.Rat
	Solution string
}

// A kind of question has a generator here and its words in each language's quiz.json.
type kind struct {
	name  string
	level Level
	topic Topic
	make  func(dice) puzzle
}

// A puzzle is the numbers of one question. Its words call the answer ${x}.
type puzzle struct {
	answer *big.Rat
	vars   vars
	figure string
}

type vars map[string]any

func kinds() []kind { return slices.Concat(schoolKinds(), geometryKinds(), contestKinds()) }

// New makes a question.
func New(level Level, seed uint64, l *phrase.Language) Question {
	level = min(max(level, FirstLevel-1), LastLevel+1)
	d := dice{rand.New(rand.NewPCG(seed, uint64(level)))}
	choices := slices.DeleteFunc(kinds(), func(k kind) bool { return k.level != level })
	return choices[d.IntN(len(choices))].question(d, l)
}

func (k kind) question(d dice, l *phrase.Language) Question {
	p := k.make(d)
	fill := func(text string) string {
		return os.Expand(text, func(name string) string {
			if v, ok := p.vars[name]; ok {
				return fmt.Sprint(v)
			}
			if name == "x" {
				return p.answer.RatString()
			}
			return "${" + name + "}"
		})
	}
	ask, solve := l.Wording("quiz."+k.name+".ask"), l.Wording("quiz."+k.name+".solve")
	return Question{Kind: k.name, Topic: k.topic, Text: fill(ask), Figure: p.figure, Answer: p.answer, Solution: fill(solve)}
}

type dice struct{ *rand.Rand }

// roll returns a number from lo to hi, both included.
func (d dice) roll(lo, hi int) int { return lo + d.IntN(hi-lo+1) }

func (d dice) pick(from ...int) int { return from[d.IntN(len(from))] }

func whole(x int, v vars) puzzle { return ratio(x, 1, v) }

func ratio(top, bottom int, v vars) puzzle {
	return puzzle{answer: big.NewRat(int64(top), int64(bottom)), vars: v}
}

func (p puzzle) with(figure string) puzzle {
	p.figure = figure
	return p
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func lcm(a, b int) int { return a / gcd(a, b) * b }

func choose(n, k int) int { return int(new(big.Int).Binomial(int64(n), int64(k)).Int64()) }
