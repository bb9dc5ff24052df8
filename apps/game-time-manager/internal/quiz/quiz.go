// Package quiz makes maths questions from a seed, marks answers, and decides
// what they earn. It keeps no state and does no I/O.
package quiz

import (
	"embed"
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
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

// A kind of question has a generator here and its words in wording/.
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

// New makes a question. A language other than "zh" gives English.
func New(level Level, seed uint64, language string) Question {
	level = min(max(level, FirstLevel-1), LastLevel+1)
	d := dice{rand.New(rand.NewPCG(seed, uint64(level)))}
	choices := slices.DeleteFunc(kinds(), func(k kind) bool { return k.level != level })
	return choices[d.IntN(len(choices))].question(d, wordingIn(language))
}

func (k kind) question(d dice, words map[string]wording) Question {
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
	w := words[k.name]
	return Question{Kind: k.name, Topic: k.topic, Text: fill(w.Ask), Figure: p.figure, Answer: p.answer, Solution: fill(w.Solve)}
}

//go:embed wording
var wordingFiles embed.FS

type wording struct{ Ask, Solve string }

func wordingIn(language string) (words map[string]wording) {
	if language != "zh" {
		language = "en"
	}
	data, err := wordingFiles.ReadFile("wording/" + language + ".json")
	if err == nil {
		err = json.Unmarshal(data, &words)
	}
	if err != nil {
		panic(err) // embedded, and read by every test
	}
	return words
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
