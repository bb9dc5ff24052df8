// Package undo keeps what files were like before a task changed them, and puts them back.
package undo

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"agentforge/internal/sqlite"
)

// ErrNothing means that no task's changes are kept.
var ErrNothing = errors.New("there is nothing to undo")

// A Journal is one person's snapshots in an app's store.
type Journal struct {
	DB    *sql.DB
	Owner string
	Keep  int // how many tasks can be taken back
}

// meddled stands for the digest of a path that someone edited between two of a
// task's changes. No file has it, so undoing the task always asks first.
const meddled = "meddled"

// Before records paths, and all that is inside them, ahead of a change. A path
// keeps the state that it had when its task first touched it.
func (j Journal) Before(ctx context.Context, task string, paths []string) error {
	files, err := capture(withMissingParents(paths))
	if err != nil {
		return err
	}
	return sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error {
		for _, f := range files {
			if _, err := tx.Exec(`INSERT INTO snapshots (owner, task, path, mode, content) VALUES (?1, ?2, ?3, ?4, ?5)
				ON CONFLICT DO UPDATE SET after = iif(after != ?6, ?7, NULL)`, j.Owner, task, f.path, f.mode, f.content, f.digest(), meddled); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM snapshots WHERE owner = ?1 AND task NOT IN (
			SELECT task FROM snapshots WHERE owner = ?1 GROUP BY task ORDER BY max(id) DESC LIMIT ?2)`, j.Owner, j.Keep)
		return err
	})
}

// After records what the change left, so that a later edit can be told from it.
func (j Journal) After(ctx context.Context, task string, paths []string) error {
	known, err := sqlite.Rows(ctx, j.DB, func(path *string) []any { return []any{path} },
		`SELECT path FROM snapshots WHERE task = ? AND after IS NULL`, task)
	if err != nil {
		return err
	}
	// A task's other calls may be under way; their paths are theirs to close.
	known = slices.DeleteFunc(known, func(path string) bool {
		return !slices.ContainsFunc(paths, func(p string) bool { return inside(p, path) || inside(path, p) })
	})
	now, err := walk(paths)
	if err != nil {
		return err
	}
	return sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error {
		for _, path := range append(known, now...) {
			if _, err := tx.Exec(`INSERT INTO snapshots (owner, task, path, after) VALUES (?1, ?2, ?3, ?4)
				ON CONFLICT DO UPDATE SET after = ?4 WHERE after IS NOT ?5`, j.Owner, task, path, digestOf(path), meddled); err != nil {
				return err
			}
		}
		return nil
	})
}

// Latest returns the last task that has snapshots, or "".
func (j Journal) Latest(ctx context.Context) (task string, err error) {
	err = j.DB.QueryRowContext(ctx, `SELECT coalesce((SELECT task FROM snapshots WHERE owner = ? ORDER BY id DESC LIMIT 1), '')`, j.Owner).Scan(&task)
	return task, err
}

// A Rollback takes back one task.
type Rollback struct {
	Paths  []string // what it will restore or remove
	Edited []string // those of them that someone changed after the task

	journal Journal
	task    string
	files   []file
}

// Last prepares to take back the latest task that changed something.
func (j Journal) Last(ctx context.Context) (*Rollback, error) {
	type row struct {
		file
		task  string
		after sql.NullString
	}
	rows, err := sqlite.Rows(ctx, j.DB, func(r *row) []any { return []any{&r.task, &r.path, &r.mode, &r.content, &r.after} },
		`SELECT task, path, mode, content, after FROM snapshots
		WHERE task = (SELECT task FROM snapshots WHERE owner = ? ORDER BY id DESC LIMIT 1) ORDER BY path`, j.Owner)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNothing
	}
	r := &Rollback{journal: j, task: rows[0].task}
	for _, row := range rows {
		before, now := row.digest(), digestOf(row.path)
		if before == now || before == row.after.String {
			continue // it is as it was, or the task did not change it
		}
		r.files, r.Paths = append(r.files, row.file), append(r.Paths, row.path)
		if now != row.after.String {
			r.Edited = append(r.Edited, row.path)
		}
	}
	if len(r.files) > 0 {
		return r, nil
	}
	if err := r.forget(ctx); err != nil {
		return nil, err
	}
	return j.Last(ctx)
}

// Run restores the files. If it fails, the snapshots are kept for another try.
func (r *Rollback) Run(ctx context.Context) error {
	slices.SortFunc(r.files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	var errs []error
	for _, f := range slices.Backward(r.files) { // children before their folders
		errs = append(errs, f.clear())
	}
	for _, f := range r.files {
		errs = append(errs, f.restore())
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return r.forget(ctx)
}

func (r *Rollback) forget(ctx context.Context) error {
	_, err := r.journal.DB.ExecContext(ctx, `DELETE FROM snapshots WHERE task = ?`, r.task)
	return err
}
