// Package undo keeps a journal of what each task did to files, and runs it backwards.
//
// A move is recorded as a move. What is deleted or replaced is set aside on its
// own file system, so neither keeping it nor putting it back needs time or
// room. Each step is in the journal before it is taken, and leaves it only once
// it has been taken back, so a kill at any moment loses nothing.
package undo

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agentforge/internal/sqlite"
)

// A Journal is one person's tasks in an app's store.
type Journal struct {
	DB    *sql.DB
	Dir   string // the app's data folder
	Owner string
	Keep  int // how many tasks can be taken back
}

// Lock waits until no other goroutine or process of this app is changing files,
// and finishes the records of one that was killed. Hold it for
// [Journal.Begin] until [Journal.End], and for [Journal.Undo].
func (j Journal) Lock(ctx context.Context) (io.Closer, error) {
	lock := j.lockFile()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	if err := j.catchUp(context.WithoutCancel(ctx)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// Tidy removes what has been kept for long enough. While files are being
// changed it does nothing, since whoever holds the lock does the same.
func (j Journal) Tidy(ctx context.Context) error {
	lock := j.lockFile()
	if free, err := lock.TryLock(); !free {
		return err
	}
	defer lock.Close()
	return j.catchUp(ctx)
}

func (j Journal) lockFile() *flock.Flock { return flock.New(filepath.Join(j.Dir, ".undo.lock")) }

func (j Journal) catchUp(ctx context.Context) error {
	if err := j.adoptSnapshots(ctx); err != nil {
		return err
	}
	if err := j.settle(ctx, true); err != nil {
		return err
	}
	return j.expire(ctx, time.Now())
}

// Latest returns the task that changed files last, or "".
func (j Journal) Latest(ctx context.Context) (task string, err error) {
	err = j.DB.QueryRowContext(ctx, `SELECT coalesce((SELECT task FROM undo_tasks WHERE owner = ? ORDER BY id DESC LIMIT 1), '')`, j.Owner).Scan(&task)
	return task, err
}

// Missed notes that a task made a change which was not recorded. The task is
// then the latest, so an Undo that is meant for it cannot reach the one before.
func (j Journal) Missed(ctx context.Context, task string) error {
	return sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error { return add(tx, j.Owner, task, true, nil) })
}

// add appends steps to a task, and makes it the latest.
func add(tx *sql.Tx, owner, task string, partial bool, steps []step) error {
	if _, err := tx.Exec(`INSERT INTO undo_tasks (task, owner, changed, partial) VALUES (?1, ?2, unixepoch(), ?3)
		ON CONFLICT DO UPDATE SET id = (SELECT max(id) + 1 FROM undo_tasks), changed = unixepoch(), partial = partial OR ?3`,
		task, owner, partial); err != nil {
		return err
	}
	return insert(tx, task, steps)
}

func insert(tx *sql.Tx, task string, steps []step) error {
	for _, s := range steps {
		if _, err := tx.Exec(`INSERT INTO undo_steps (task, pending, kind, path, target, aside, mode, date, after, bytes)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, task, s.pending, s.kind, s.path, s.target, s.aside, s.mode, s.date, s.after, s.bytes); err != nil {
			return err
		}
	}
	return nil
}

// steps returns the steps that meet a condition, in the order in which they were taken.
func (j Journal) steps(ctx context.Context, where string, args ...any) ([]step, error) {
	return sqlite.Rows(ctx, j.DB, func(s *step) []any {
		return []any{&s.id, &s.task, &s.kind, &s.path, &s.target, &s.aside, &s.mode, &s.date, &s.after}
	}, `SELECT id, task, kind, path, target, aside, mode, date, after FROM undo_steps WHERE `+where+` ORDER BY id`, args...)
}

// forget removes a task, and what was set aside for it.
func (j Journal) forget(ctx context.Context, task string) error {
	steps, err := j.steps(ctx, `task = ?`, task)
	if err != nil {
		return err
	}
	for _, s := range steps {
		if err := discard(s.aside); err != nil {
			return err
		}
	}
	return sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM undo_steps WHERE task = ?`, task); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM undo_tasks WHERE task = ?`, task)
		return err
	})
}
