package undo

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentforge/internal/sqlite"
	"agentforge/mcpx/contract"
)

// A snapshot is how release 1.0 kept a path: in the store, as it was before its task.
type snapshot struct {
	id      int64
	path    string
	mode    sql.Null[fs.FileMode] // null if nothing was there
	content []byte
	after   sql.NullString // "absent", or a mode and a SHA-256; anything else is unknown
}

// adoptSnapshots moves the snapshots into the journal, a task at a time.
func (j Journal) adoptSnapshots(ctx context.Context) error {
	type task struct{ owner, name string }
	tasks, err := sqlite.Rows(ctx, j.DB, func(t *task) []any { return []any{&t.owner, &t.name} },
		`SELECT owner, task FROM snapshots GROUP BY task ORDER BY max(id)`)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		steps, err := j.unpack(ctx, t.name)
		if err != nil {
			return err
		}
		if err := sqlite.Tx(ctx, j.DB, func(tx *sql.Tx) error {
			if _, err := tx.Exec(`DELETE FROM snapshots WHERE task = ?`, t.name); err != nil {
				return err
			}
			return add(tx, t.owner, t.name, false, steps)
		}); err != nil {
			return err
		}
	}
	return nil
}

// unpack sets a task's snapshots aside as files, and returns its steps in the order that [compare] gives.
func (j Journal) unpack(ctx context.Context, task string) ([]step, error) {
	snapshots, err := sqlite.Rows(ctx, j.DB, func(s *snapshot) []any { return []any{&s.id, &s.path, &s.mode, &s.content, &s.after} },
		`SELECT id, path, mode, content, after FROM snapshots WHERE task = ? ORDER BY path`, task)
	if err != nil {
		return nil, err
	}
	var folders, files, added []step
	for _, old := range snapshots {
		before, after := absent, unknown
		if old.mode.Valid {
			before = fmt.Sprintf("%s %x", old.mode.V, sha256.Sum256(old.content))
		}
		if before == old.after.String || old.mode.V.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		if mode, sum, ok := strings.Cut(old.after.String, " "); ok && mode[0] == 'd' || !old.after.Valid && isDir(old.path) {
			after = aFolder
		} else if ok {
			after = sum
		} else if old.after.String == absent {
			after = absent
		}
		s := step{kind: replaced, path: old.path, mode: old.mode.V, after: after}
		wasFile := old.mode.Valid && !s.mode.IsDir()
		switch {
		case after == aFolder && !s.mode.IsDir():
			added = append(added, step{kind: made, path: s.path})
		case after != aFolder && after != absent && !wasFile:
			added = append(added, s)
		}
		if s.mode.IsDir() {
			s.kind = folder
			folders = append(folders, s)
		} else if wasFile {
			// A second try, after a kill or a full disk, takes the same name.
			s.aside = filepath.Join(j.Dir, contract.Attic, fmt.Sprintf("snapshot-%x", sha256.Sum256(fmt.Append(nil, task, old.id))))
			if err := old.save(s.aside); err != nil {
				return nil, err
			}
			s.date, s.bytes = stepAt(replaced, s.aside, look(s.aside)).date, int64(len(old.content))
			files = append(files, s)
		}
	}
	return slices.Concat(folders, files, added), nil
}

func (s snapshot) save(path string) error {
	if err := makeRoom(path); err != nil {
		return err
	}
	_ = os.Remove(path)
	if s.mode.V.Type() == fs.ModeSymlink {
		return os.Symlink(string(s.content), path)
	}
	if err := os.WriteFile(path, s.content, 0o600); err != nil {
		return err
	}
	return os.Chmod(path, s.mode.V)
}
