// Package store keeps the games, what is on the board, and the learner's
// progress. Nothing is cached, so several processes can share one folder.
package store

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/internal/sqlite"
)

//go:embed migrations
var migrations embed.FS

// A Store is the chess database.
type Store struct{ db *sql.DB }

// Open opens or creates the database in a folder.
func Open(ctx context.Context, folder string) (*Store, error) {
	steps, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	db, err := sqlite.Open(ctx, filepath.Join(folder, "chess.db"), steps)
	if err != nil {
		return nil, err
	}
	s := &Store{db}
	if err := s.forgetDeleted(ctx, time.Now()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Revision is a number that rises with every change, whichever process made it.
func (s *Store) Revision(ctx context.Context) (number int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT number FROM revision`).Scan(&number)
	return number, err
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// A Board says what is on the board: the exercise if there is one, and
// otherwise the game, which waits underneath.
type Board struct {
	Game     int64     `json:"game,omitempty"`
	Back     int       `json:"back,omitempty"` // half-moves stepped back from the game's last
	Exercise *Exercise `json:"exercise,omitempty"`
}

// An Exercise is an attempt at a puzzle or at one step of a lesson.
type Exercise struct {
	// Puzzle gives the position and the solution. A lesson's has no ID.
	Puzzle     puzzle.Puzzle `json:"puzzle"`
	Lesson     string        `json:"lesson,omitempty"`
	Step       int           `json:"step,omitempty"`
	MateWithin int           `json:"mate_within,omitempty"`
	Theme      string        `json:"theme,omitempty"` // that the learner asked for

	Moves  []string `json:"moves,omitempty"` // played so far, by both sides
	Solved bool     `json:"solved,omitempty"`
}

// Board returns what is on the board.
func (s *Store) Board(ctx context.Context) (b Board, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT data FROM board`).Scan(sqlite.JSON(&b))
	return b, err
}

// SetBoard replaces what is on the board.
func (s *Store) SetBoard(ctx context.Context, b Board) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return s.exec(ctx, `UPDATE board SET data = ?`, string(data))
}

func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	_, err := s.db.ExecContext(ctx, query, args...)
	return err
}

func column[T any](value *T) []any { return []any{value} }
