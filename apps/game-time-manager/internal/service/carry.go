package service

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"agentforge/internal/atomicfile"

	_ "modernc.org/sqlite" // the driver of copyDatabase
)

// IncomingDir is the folder of a guard's store in which the other kind of guard
// leaves a copy of its database, to be merged at the next start.
const IncomingDir = "incoming"

const database = "ledger.db"

// takeOver leaves the service a copy of an account's set-up, if it has one.
// The original stays, so a failed install loses nothing.
func (p Place) takeOver(ctx context.Context, from string) error {
	// A link could point at a file that only root may read.
	if file, err := os.Lstat(filepath.Join(from, database)); from == "" || err != nil || !file.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no set-up to take over
	}
	incoming := filepath.Join(p.Store, IncomingDir)
	err := cmp.Or(os.RemoveAll(incoming), os.Mkdir(incoming, 0o700), copyDatabase(ctx, filepath.Join(from, database), filepath.Join(incoming, database)))
	if err != nil {
		return fmt.Errorf("taking over the set-up in %s: %w", from, err)
	}
	return nil
}

// handBack leaves an account's guard a copy of the service's records, written
// with that account's own rights. A folder that is not there gets none.
func (p Place) handBack(ctx context.Context, to string, mark func() error) error {
	owner, err := ownerOf(to)
	if _, missing := os.Stat(filepath.Join(p.Store, database)); err != nil || missing != nil {
		return nil // nobody to hand to, or nothing to hand
	}
	whole := filepath.Join(p.Store, "leaving.db")
	_ = os.Remove(whole) // left by a kill; if it stays, the copy says so
	defer os.Remove(whole)
	if err := mark(); err != nil {
		return err
	}
	if err := copyDatabase(ctx, filepath.Join(p.Store, database), whole); err != nil {
		return err
	}
	data, err := os.ReadFile(whole)
	if err != nil {
		return err
	}
	return As(owner, func() error {
		incoming := filepath.Join(to, IncomingDir)
		return cmp.Or(os.RemoveAll(incoming), os.Mkdir(incoming, 0o700), atomicfile.Write(filepath.Join(incoming, database), data, 0o600))
	})
}

// copyDatabase takes a consistent copy, even while a guard is writing.
func copyDatabase(ctx context.Context, src, dst string) error {
	db, err := sql.Open("sqlite", src+"?_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", dst)
	return err
}
