// Package course holds the lessons, which are written in lessons.toml.
package course

import (
	_ "embed" // the lessons
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/words"
)

//go:embed lessons.toml
var source string

// A Lesson is a few positions about one idea.
type Lesson struct {
	ID    string
	Title string
	Steps []Step `toml:"step"`
}

// A Step is one position to solve: by playing Line, whose every other move is
// the opponent's, or by giving mate within a number of moves.
type Step struct {
	FEN        string
	Task       string
	Line       string
	MateWithin int `toml:"mate_within"`
}

// Load returns the lessons in the order that they are taught.
func Load() ([]Lesson, error) {
	var file struct{ Lesson []Lesson }
	if _, err := toml.Decode(source, &file); err != nil {
		return nil, fmt.Errorf("lessons.toml: %w", err)
	}
	return file.Lesson, nil
}

// Solution is the step with its line played out.
func (s Step) Solution() (rules.Game, error) {
	g, err := rules.New(s.FEN)
	if err != nil {
		return g, err
	}
	for san := range strings.FieldsSeq(s.Line) {
		m, err := words.ParseSAN(g.Position(), san)
		if err != nil {
			return g, fmt.Errorf("lessons.toml: %s: %w", san, err)
		}
		g = g.Play(m)
	}
	return g, nil
}
