// Package puzzle reads the puzzle database that Lichess publishes as CSV, and
// rates a learner's attempts.
package puzzle

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentforge/apps/chess-game/internal/rules"
	"agentforge/internal/phrase"
)

// A Puzzle is a position and the moves that solve it, in UCI notation.
type Puzzle struct {
	ID  string `json:"id,omitempty"`
	FEN string `json:"fen"`
	// Moves starts with the opponent's move that sets the puzzle, except in a
	// puzzle made from the learner's own mistake.
	Moves  []string `json:"moves,omitempty"`
	Rating int      `json:"rating,omitempty"`
	Themes string   `json:"themes,omitempty"` // separated by spaces
	Played string   `json:"played,omitempty"` // the learner's mistake, if it is one
}

// FirstRating is where a learner's puzzle rating starts.
const FirstRating = 800

// Rate returns the learner's rating after an attempt, by Elo's formula.
func Rate(learner, puzzle int, solved bool) int {
	const step = 40
	change := -1 / (1 + math.Pow(10, float64(puzzle-learner)/400))
	if solved {
		change++
	}
	return learner + int(math.Round(step*change))
}

// maxBytes bounds how much of a file is read. The whole database is over a
// gigabyte, and its first rows are as varied as the rest.
const maxBytes = 8 << 20

// Read yields each row's puzzle, or an error that names the line.
func Read(file io.Reader) iter.Seq2[Puzzle, error] {
	return func(yield func(Puzzle, error) bool) {
		data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes))
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
		if len(data) == maxBytes {
			text = text[:strings.LastIndex(text, "\n")+1]
			err = phrase.New("Only the first ${size} MiB of a file are read.", "size", maxBytes>>20)
		}
		if readRows(text, yield) && err != nil {
			yield(Puzzle{}, err)
		}
	}
}

// readRows reports whether yield took every row.
func readRows(text string, yield func(Puzzle, error) bool) bool {
	const titleLines = 10
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator(text), -1, true
	columns := []string{"puzzleid", "fen", "moves", "rating", "", "", "", "themes"} // older files have no header
	for begun := false; ; {
		row, err := rows.Read()
		if err != nil {
			return errors.Is(err, io.EOF) || yield(Puzzle{}, err)
		}
		if names := asHeader(row); slices.Contains(names, "fen") {
			columns, begun = names, true
			continue
		}
		line, _ := rows.FieldPos(0)
		cells := strings.TrimSpace(strings.Join(row, ""))
		if title := !begun && line <= titleLines && strings.Count(cells, "/") < 7; title || cells == "" {
			continue
		}
		begun = true
		p, err := parse(columns, row)
		if err != nil {
			err = phrase.New("Line ${line}: ${why}", "line", line, "why", err)
		}
		if !yield(p, err) {
			return false
		}
	}
}

// separator allows for a spreadsheet having saved the file.
func separator(text string) rune {
	head := text[:min(len(text), 2048)]
	return slices.MaxFunc([]rune{',', ';', '\t', '|'}, func(a, b rune) int {
		return strings.Count(head, string(a)) - strings.Count(head, string(b))
	})
}

func asHeader(row []string) []string {
	names := make([]string, len(row))
	for i, cell := range row {
		names[i] = strings.ToLower(strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r == ' ' || r == '_' }), ""))
	}
	return names
}

func parse(columns, row []string) (Puzzle, error) {
	cell := func(name string) string {
		if i := slices.Index(columns, name); i >= 0 && i < len(row) {
			return strings.Join(strings.Fields(row[i]), " ")
		}
		return ""
	}
	p := Puzzle{ID: cell("puzzleid"), FEN: cell("fen"), Moves: strings.Fields(strings.ToLower(cell("moves"))), Themes: cell("themes")}
	if p.ID == "" || p.FEN == "" || len(p.Moves) == 0 {
		return p, phrase.New("A Lichess puzzle needs the columns PuzzleId, FEN, Moves and Rating.")
	}
	// The other cells are quoted in errors, so the row must first show that it is about chess.
	if _, err := rules.New(p.FEN); err != nil {
		return p, err
	}
	rating, err := strconv.ParseFloat(cell("rating"), 64) // a spreadsheet may write 633.0
	if p.Rating = int(rating); err != nil || float64(p.Rating) != rating || rating < 1 || rating > 4000 {
		return p, phrase.New("The rating “${rating}” is not a whole number from 1 to 4000.", "rating", phrase.Excerpt(cell("rating")))
	}
	if len(p.Moves)%2 == 1 || len(p.Moves) > 60 {
		return p, phrase.New("The moves must come in pairs, the opponent's first, and number at most 60.")
	}
	_, err = rules.New(p.FEN, p.Moves...)
	return p, err
}
