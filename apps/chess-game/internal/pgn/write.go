package pgn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/rules"
)

const columns = 79

// FromGame makes a game ready to write. It adds the Result header, and the
// starting position if that is not the usual one.
func FromGame(played rules.Game, outcome chess.Outcome, tags ...Tag) Game {
	g := Game{Tags: append(tags, Tag{"Result", string(outcome)}), Result: outcome}
	if fen := played.Until(0).FEN(); fen != rules.StartFEN {
		g.Tags = append(g.Tags, Tag{"SetUp", "1"}, Tag{"FEN", fen})
	}
	for ply := range played.Len() {
		pos, m := played.Until(ply).Position(), played.Move(ply)
		g.Line.Moves = append(g.Line.Moves, Move{Number: rules.Number(pos), SAN: rules.SAN(pos, m), UCI: m.String()})
	}
	return g
}

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ")

// String writes the game as PGN.
func (g Game) String() string {
	var out strings.Builder
	for _, t := range g.Tags {
		fmt.Fprintf(&out, "[%s \"%s\"]\n", t.Name, escape.Replace(t.Value))
	}
	out.WriteByte('\n')
	column := 0
	for _, word := range append(g.Line.words(), string(g.Result)) {
		switch {
		case column == 0:
		case column+1+len(word) > columns && word[0] != '[' && word[0] != '%': // at a line's start, these would begin a header or an escape
			out.WriteByte('\n')
			column = 0
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += len(word)
	}
	return out.String() + "\n"
}

func (l Line) words() []string {
	out := l.Comment.words()
	interrupted := true
	for _, m := range l.Moves {
		word := m.SAN
		if interrupted || !strings.Contains(m.Number, "...") {
			word = m.Number + word
		}
		glyphs := m.Glyphs
		if len(glyphs) > 0 && strings.Trim(glyphs[0], "!?") == "" && m.SAN != nullMove {
			word, glyphs = word+glyphs[0], glyphs[1:]
		}
		out = append(out, slices.Concat([]string{word}, glyphs, m.Comment.words())...)
		for _, variation := range m.Instead {
			out = append(out, enclose("(", variation.words(), ")")...)
		}
		interrupted = len(m.Comment) > 0 || len(m.Instead) > 0
	}
	return out
}

func (c Comment) words() []string { return enclose("{", slices.Clone(c), "}") }

func enclose(left string, words []string, right string) []string {
	if len(words) > 0 {
		words[0] = left + words[0]
		words[len(words)-1] += right
	}
	return words
}
