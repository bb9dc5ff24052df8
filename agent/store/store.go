// Package store keeps one app's conversations, audit records and choices in SQLite.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"path/filepath"

	"agentforge/internal/sqlite"
)

//go:embed migrations spending
var schemas embed.FS

// ErrNotFound means that no conversation or event has that id.
var ErrNotFound = errors.New("not found")

// A Store is one app's database. Several processes may have it open.
type Store struct {
	db  *sql.DB
	dir string
}

// Open opens the store in an app's data folder.
func Open(ctx context.Context, dir string) (*Store, error) {
	db, err := open(ctx, filepath.Join(dir, "agent.db"), "migrations")
	if err != nil {
		return nil, err
	}
	return &Store{db: db, dir: dir}, nil
}

func open(ctx context.Context, path, schema string) (*sql.DB, error) {
	migrations, err := fs.Sub(schemas, schema)
	if err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, path, migrations)
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// DB is for the packages that keep tables of their own in the store.
func (s *Store) DB() *sql.DB { return s.db }

// Choice returns what was last set for key, or "".
func (s *Store) Choice(ctx context.Context, key string) (string, error) {
	var value string
	err := s.db.QueryRowContext(ctx, `SELECT coalesce(max(value), '') FROM choices WHERE key = ?`, key).Scan(&value)
	return value, err
}

// Choose records a choice of the user's.
func (s *Store) Choose(ctx context.Context, key, value string) error {
	_, err := s.db.ExecContext(ctx, `INSERT OR REPLACE INTO choices VALUES (?, ?)`, key, value)
	return err
}

// Unchoose removes a choice, if it was made.
func (s *Store) Unchoose(ctx context.Context, key string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM choices WHERE key = ?`, key)
	return err
}

// Chosen returns the keys that begin with prefix, in order.
func (s *Store) Chosen(ctx context.Context, prefix string) ([]string, error) {
	return sqlite.Rows(ctx, s.db, func(key *string) []any { return []any{key} },
		`SELECT key FROM choices WHERE instr(key, ?) = 1 ORDER BY key`, prefix)
}
