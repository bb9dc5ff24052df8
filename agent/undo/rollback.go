package undo

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
)

// ErrNothing means that none of a task's changes are kept.
var ErrNothing = errors.New("there is nothing to undo")

// A Rollback takes back one task. It holds only while the journal's lock does.
type Rollback struct {
	Paths   []string // what it will restore or remove
	Edited  []string // those of them that someone else has changed, which it will overwrite
	Lost    []string // what it cannot bring back, because that is no longer where the task put it
	Partial bool     // the task also made a change that was not recorded
	// Displaced is set by Run: the new names of folders that stood where something was put back.
	Displaced []string

	journal Journal
	task    string
	steps   []step // the last one first
	skipped map[int64]bool
}

// Undo prepares to take back a task, and changes no file.
func (j Journal) Undo(ctx context.Context, task string) (*Rollback, error) {
	r := &Rollback{journal: j, task: task, skipped: map[int64]bool{}}
	err := j.DB.QueryRowContext(ctx, `SELECT partial FROM undo_tasks WHERE task = ? AND owner = ?`, task, j.Owner).Scan(&r.Partial)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNothing
	} else if err != nil {
		return nil, err
	}
	if r.steps, err = j.steps(ctx, `task = ?`, task); err != nil {
		return nil, err
	}
	slices.Reverse(r.steps)
	var later reversal
	for _, s := range r.steps {
		switch s.kind {
		case folder:
			later = append(later, s)
		case moved, replaced:
			if r.skipped[s.id] = !r.examine(s, later); !r.skipped[s.id] {
				later = append(later, s)
			}
		}
	}
	if len(r.Paths)+len(r.Lost) == 0 { // it changed folders only
		for _, s := range r.steps {
			if s.kind != dated {
				r.Paths = append(r.Paths, s.path)
			}
		}
	}
	for _, list := range []*[]string{&r.Paths, &r.Edited, &r.Lost} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return r, nil
}

// A reversal is steps in the order in which they will be taken back.
type reversal []step

// source returns where the thing is now that will be at path once the steps
// have been taken back, or "" if nothing will be.
func (steps reversal) source(path string) string {
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		rest, ok := within(s.path, path)
		switch {
		case s.kind == folder && path != s.path: // what was in it has steps of its own
		case ok && s.kind == moved:
			path = s.target + rest
		case ok && s.aside != "":
			return s.aside + rest
		case ok:
			return ""
		}
		if _, vacated := within(s.target, path); vacated && !ok {
			return ""
		}
	}
	return path
}

// examine notes what taking a step back would mean, and reports whether there is anything to do.
func (r *Rollback) examine(s step, later reversal) bool {
	at, from := later.source(s.path), s.aside
	if s.kind == moved {
		from = later.source(s.target)
	}
	now, back := look(at), look(from)
	if back == nil && (s.kind == moved || s.aside != "") {
		// It may be back already, by an undo that was cut short or by hand.
		if now != nil && (s.kind == moved || now.ModTime().UnixNano() == s.date) {
			r.Paths = append(r.Paths, s.path)
		} else {
			r.Lost = append(r.Lost, s.path)
		}
		return false
	}
	r.Paths = append(r.Paths, s.path)
	if now == nil || now.IsDir() || os.SameFile(now, back) {
		return true // nothing there can be lost
	}
	if holds := digest(at); holds != s.after && (s.aside == "" || holds != digest(s.aside)) {
		r.Edited = append(r.Edited, s.path)
	}
	return true
}

// A Failure is the step at which a rollback stopped.
type Failure struct {
	Path string
	Err  error
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Run takes the steps back, the last one first. If it fails or is killed,
// every file is whole, and the steps that are left can be run again.
func (r *Rollback) Run(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // it takes a moment, and half a task is of no use to anyone
	for _, s := range r.steps {
		if !r.skipped[s.id] {
			displaced, err := s.revert()
			if displaced != "" {
				r.Displaced = append(r.Displaced, displaced)
			}
			if err != nil {
				return &Failure{s.path, err}
			}
		}
		if err := discard(s.aside); err != nil {
			return &Failure{s.path, err}
		}
		if _, err := r.journal.DB.ExecContext(ctx, `DELETE FROM undo_steps WHERE id = ?`, s.id); err != nil {
			return &Failure{s.path, err}
		}
	}
	return r.journal.forget(ctx, r.task)
}
