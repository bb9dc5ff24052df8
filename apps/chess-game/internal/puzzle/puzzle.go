// Package puzzle reads the puzzle database that Lichess publishes as CSV, and
// rates a learner's attempts.
package puzzle

import (
	"bufio"
	"bytes"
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

	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/apps/chess-game/internal/rules"
)

// A Puzzle is a position and the moves that solve it, in UCI notation.
type Puzzle struct {
	ID  string
	FEN string
	// Moves starts with the opponent's move that sets the puzzle, except in a
	// puzzle made from the learner's own mistake.
	Moves  []string
	Rating int
	Themes string // separated by spaces
	Played string // the learner's mistake, if it is one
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
const maxBytes = 64 << 20

// Read yields each row's puzzle, or an error that names the line.
func Read(file io.Reader) iter.Seq2[Puzzle, error] {
	return func(yield func(Puzzle, error) bool) {
		text := bufio.NewReader(transform.NewReader(io.LimitReader(file, maxBytes), unicode.BOMOverride(transform.Nop)))
		rows := csv.NewReader(text)
		rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator(text), -1, true
		columns := []string{"puzzleid", "fen", "moves", "rating", "", "", "", "themes"} // older files have no header
		for {
			row, err := rows.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Puzzle{}, err)
				}
				return
			}
			if names := asHeader(row); slices.Contains(names, "fen") {
				columns = names
				continue
			}
			if strings.TrimSpace(strings.Join(row, "")) == "" {
				continue
			}
			p, err := parse(columns, row)
			if line, _ := rows.FieldPos(0); err != nil {
				err = phrase.New("Line ${line}: ${why}", "line", line, "why", err)
			}
			if !yield(p, err) {
				return
			}
		}
	}
}

// separator allows for a spreadsheet having saved the file.
func separator(text *bufio.Reader) rune {
	head, _ := text.Peek(2048) // a shorter file is fine
	return slices.MaxFunc([]rune{',', ';', '\t', '|'}, func(a, b rune) int {
		return bytes.Count(head, []byte{byte(a)}) - bytes.Count(head, []byte{byte(b)})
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
			return strings.TrimSpace(row[i])
		}
		return ""
	}
	p := Puzzle{ID: cell("puzzleid"), FEN: cell("fen"), Moves: strings.Fields(strings.ToLower(cell("moves"))), Themes: cell("themes")}
	if p.ID == "" || p.FEN == "" || len(p.Moves) == 0 {
		return p, phrase.New("A Lichess puzzle needs the columns PuzzleId, FEN, Moves and Rating.")
	}
	var err error
	if p.Rating, err = strconv.Atoi(cell("rating")); err != nil || p.Rating < 1 || p.Rating > 4000 {
		return p, phrase.New("The rating “${rating}” is not a whole number from 1 to 4000.", "rating", phrase.Excerpt(cell("rating")))
	}
	if len(p.Moves)%2 == 1 || len(p.Moves) > 60 {
		return p, phrase.New("The moves must come in pairs, the opponent's first, and number at most 60.")
	}
	_, err = rules.New(p.FEN, p.Moves...)
	return p, err
}
