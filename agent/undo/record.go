package undo

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentforge/internal/phrase"
	"agentforge/internal/sqlite"
	"agentforge/mcpx/contract"
)

// Begin records a change that is about to be made. For a deletion it returns
// the path that the server is to rename the file or folder to.
func (j Journal) Begin(ctx context.Context, task, workspace string, p contract.Preview) (aside string, err error) {
	var steps []step
	if p.Operation != nil {
		steps, err = j.operation(*p.Operation, workspace)
	} else {
		steps, err = j.copies(p.Paths, workspace)
	}
	if err != nil {
		return "", err
	}
	for i := range steps {
		steps[i].pending = true
	}
	if err := sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error { return add(tx, j.Owner, task, false, steps) }); err != nil {
		return "", err
	}
	for _, s := range steps {
		if err := s.prepare(p.Operation != nil); err != nil {
			return "", errors.Join(err, j.End(context.WithoutCancel(ctx), task, false))
		}
	}
	if p.Operation != nil && p.Operation.Kind == contract.Delete {
		aside = steps[len(steps)-1].aside
	}
	return aside, nil
}

// operation returns the steps of an operation. Its own comes last.
func (j Journal) operation(op contract.Operation, workspace string) ([]step, error) {
	if !filepath.IsAbs(op.Path) || op.Kind == contract.Move && !filepath.IsAbs(op.To) {
		return nil, errors.New("the preview's operation has a path that is not absolute")
	}
	path := filepath.Clean(op.Path)
	there := look(path)
	s, around := stepAt(replaced, path, there), parents(path)
	switch {
	case op.Kind == contract.Move && there != nil:
		s.kind, s.target = moved, filepath.Clean(op.To)
		if taken := look(s.target); taken == nil || os.SameFile(there, taken) {
			return append(append(around, parents(s.target)...), s), nil
		}
	case op.Kind == contract.Delete && there != nil:
		s.after = absent
	case op.Kind == contract.Write && !isDir(path):
		s.after = op.SHA256
	}
	if s.after == "" {
		return nil, phrase.Errorf("the preview's operation does not fit %s", path)
	}
	if there != nil {
		s.aside = j.beside(path, workspace)
		if top := filepath.Dir(filepath.Dir(s.aside)); top != j.Dir {
			around = append(around, stepAt(dated, top, look(top)))
		}
	}
	return append(around, s), nil
}

// parents returns the steps for the folders that an entry at path would change or make.
func parents(path string) (steps []step) {
	dir := filepath.Dir(path)
	for ; look(dir) == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		steps = append(steps, step{kind: made, path: dir})
	}
	steps = append(steps, stepAt(dated, dir, look(dir)))
	slices.Reverse(steps)
	return steps
}

// prepare keeps what the step will replace. A server that declares its
// operation writes a new file, so a second name for the old one is enough.
func (s step) prepare(declared bool) error {
	if s.aside == "" {
		return nil
	}
	if err := makeRoom(s.aside); err != nil {
		return err
	}
	if declared && (s.after == absent || os.Link(s.path, s.aside) == nil) {
		return nil
	}
	if !declared && hasOtherNames(look(s.path)) {
		_ = os.Link(s.path, s.aside+original) // without it, only this name gets its content back
	}
	// Only a whole copy gets the name, or a kill could have half of one put back.
	if err := clone(s.path, s.aside+unfinished); err != nil {
		return err
	}
	return os.Rename(s.aside+unfinished, s.aside)
}

// unfinished ends the name of a copy that is being made.
const unfinished = ".part"

// End records what came of the change that [Journal.Begin] announced. A task
// whose only call failed and changed nothing is no task to undo.
func (j Journal) End(ctx context.Context, task string, succeeded bool) error {
	if err := j.settle(ctx, false); err != nil {
		return err
	}
	if !succeeded {
		if _, err := j.DB.ExecContext(ctx, `DELETE FROM undo_tasks WHERE task = ?1 AND NOT partial
			AND NOT EXISTS (SELECT 1 FROM undo_steps WHERE task = ?1)`, task); err != nil {
			return err
		}
	}
	return j.expire(ctx, time.Now())
}

// settle replaces the pending steps, which are all of one call, with those that
// the disk shows to have been taken. If it comes late, someone may have edited
// the files since the call.
func (j Journal) settle(ctx context.Context, late bool) error {
	pending, err := j.steps(ctx, `pending`)
	if len(pending) == 0 {
		return err
	}
	var taken []step
	if pending[0].kind == watched {
		taken = compare(pending, late)
	} else if pending[len(pending)-1].conclude() {
		taken = pending
	}
	kept := map[string]bool{}
	for i, s := range taken {
		s.preferOriginal()
		kept[s.aside], taken[i].bytes = true, sizeOf(s.aside)
	}
	for _, s := range slices.Backward(pending) {
		if s.aside != "" && !kept[s.aside] {
			_ = os.Remove(s.aside + unfinished)
			if err := discard(s.aside); err != nil {
				return err
			}
		}
		if len(taken) == 0 && (s.kind == made || s.kind == dated) {
			_, _ = s.revert() // neither kind can fail
		}
	}
	return sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM undo_steps WHERE pending`); err != nil {
			return err
		}
		return insert(tx, pending[0].task, taken)
	})
}

// conclude clears up after an operation, and reports whether it took place.
func (s step) conclude() bool {
	now := look(s.path)
	switch {
	case s.kind == moved: // where letter case is ignored, both names may find the file
		there := look(s.target)
		return there != nil && (now == nil || os.SameFile(now, there) || there.ModTime().UnixNano() == s.date)
	case s.after == absent:
		return now == nil || look(s.aside) != nil
	}
	_ = os.Remove(contract.Draft(s.path, s.after))
	if s.aside == "" {
		return now != nil
	}
	return s.changed()
}

// changed reports whether the path no longer holds what was kept of it.
func (s step) changed() bool {
	now := look(s.path)
	if look(s.aside) == nil {
		return false // the call did not begin
	}
	return now == nil || now.Mode() != s.mode || now.ModTime().UnixNano() != s.date || digest(s.path) != digest(s.aside)
}
