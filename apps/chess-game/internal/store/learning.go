package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/internal/sqlite"
)

// AddPuzzles keeps the puzzles. One that is here already keeps its history.
func (s *Store) AddPuzzles(ctx context.Context, puzzles []puzzle.Puzzle) error {
	return sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		for _, p := range puzzles {
			data, err := json.Marshal(p)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO puzzles (id, own, rating, themes, data) VALUES (?, ?, ?, ?, ?)`,
				p.ID, p.Played != "", p.Rating, " "+strings.ToLower(p.Themes)+" ", string(data)); err != nil {
				return err
			}
		}
		return nil
	})
}

// DropMistake forgets an unsolved puzzle that was made from a move.
func (s *Store) DropMistake(ctx context.Context, p puzzle.Puzzle) error {
	return s.exec(ctx, `DELETE FROM puzzles WHERE id = ? AND NOT solved AND data ->> 'played' = ?`, p.ID, p.Played)
}

// waiting selects the unsolved puzzles of one source and theme. An empty theme is any.
const waiting = `FROM puzzles WHERE own = ?1 AND NOT solved AND (?2 = '' OR instr(themes, ' ' || ?2 || ' '))`

func themeKey(theme string) string { return strings.ToLower(strings.ReplaceAll(theme, " ", "")) }

// HasAnother reports whether a puzzle from the same source as p is waiting.
func (s *Store) HasAnother(ctx context.Context, p puzzle.Puzzle, theme string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 `+waiting+` AND id != ?3)`, p.Played != "", themeKey(theme), p.ID).Scan(&found)
	return found, err
}

// NextPuzzle picks the waiting puzzle nearest to a rating, among those shown
// least, and counts it as shown. The one on the board comes last.
func (s *Store) NextPuzzle(ctx context.Context, own bool, theme string, rating int) (p puzzle.Puzzle, found bool, err error) {
	err = s.db.QueryRowContext(ctx, `
		UPDATE puzzles SET shown = shown + 1 WHERE id = (
			SELECT id `+waiting+`
			ORDER BY id IS (SELECT board.data ->> '$.exercise.puzzle.id' FROM board), shown, abs(rating - ?3), rowid DESC LIMIT 1)
		RETURNING data`, own, themeKey(theme), rating).Scan(sqlite.JSON(&p))
	if errors.Is(err, sql.ErrNoRows) {
		return p, false, nil
	}
	return p, err == nil, err
}

// MarkSolved retires a puzzle.
func (s *Store) MarkSolved(ctx context.Context, id string) error {
	return s.exec(ctx, `UPDATE puzzles SET solved = 1 WHERE id = ?`, id)
}

// AddRating records the learner's puzzle rating after the first attempt at a
// puzzle. Later ones count for nothing, as the answer may be known by then.
func (s *Store) AddRating(ctx context.Context, id string, rating int) error {
	return sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO ratings (rating) SELECT ? FROM puzzles WHERE id = ? AND NOT counted`, rating, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE puzzles SET counted = 1 WHERE id = ?`, id)
		return err
	})
}

// SolveStep records that a step of a lesson was solved.
func (s *Store) SolveStep(ctx context.Context, lesson string, step int) error {
	return s.exec(ctx, `INSERT OR IGNORE INTO lesson_steps VALUES (?, ?)`, lesson, step)
}

// SolvedSteps lists a lesson's solved steps, which count from 0.
func (s *Store) SolvedSteps(ctx context.Context, lesson string) ([]int, error) {
	return sqlite.Rows(ctx, s.db, column[int], `SELECT step FROM lesson_steps WHERE lesson = ?`, lesson)
}

// FinishLesson records that every step of a lesson was solved.
func (s *Store) FinishLesson(ctx context.Context, id string) error {
	return s.exec(ctx, `INSERT OR IGNORE INTO lessons VALUES (?)`, id)
}

// Progress is what the learner has done, games aside.
type Progress struct {
	Lessons []string
	Ratings []int // oldest first, starting from the first rating
	Solved  int
	// The puzzles still to solve.
	Mistakes, Imported int
}

// Rating is the learner's puzzle rating now.
func (p Progress) Rating() int { return p.Ratings[len(p.Ratings)-1] }

// Progress reads the learner's progress.
func (s *Store) Progress(ctx context.Context) (p Progress, err error) {
	if p.Lessons, err = sqlite.Rows(ctx, s.db, column[string], `SELECT id FROM lessons`); err != nil {
		return p, err
	}
	if p.Ratings, err = sqlite.Rows(ctx, s.db, column[int], `SELECT rating FROM ratings ORDER BY id`); err != nil {
		return p, err
	}
	p.Ratings = append([]int{puzzle.FirstRating}, p.Ratings...)
	err = s.db.QueryRowContext(ctx, `
		SELECT count(*) FILTER (WHERE solved), count(*) FILTER (WHERE own AND NOT solved), count(*) FILTER (WHERE NOT own AND NOT solved)
		FROM puzzles`).Scan(&p.Solved, &p.Mistakes, &p.Imported)
	return p, err
}
