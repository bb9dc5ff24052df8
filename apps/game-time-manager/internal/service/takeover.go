package service

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"agentforge/internal/atomicfile"
)

// takeOver copies an account's set-up into the store, unless the store has one.
// The original stays, so a failed install loses nothing.
func (p Place) takeOver(ctx context.Context, from string) (copied []string, err error) {
	have, err := os.ReadDir(p.Store)
	if err != nil || from == "" || slices.ContainsFunc(have, isDatabase) {
		return nil, err
	}
	files, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, f := range files {
		src, dst := filepath.Join(from, f.Name()), filepath.Join(p.Store, f.Name())
		switch {
		case !f.Type().IsRegular(): // a link could point at a file that only root may read
			continue
		case strings.HasSuffix(src, "-wal") || strings.HasSuffix(src, "-shm") || strings.HasSuffix(src, ".lock"):
			continue
		case isDatabase(f):
			err = errors.Join(err, copyDatabase(ctx, src, dst))
		default:
			err = errors.Join(err, atomicfile.Copy(src, dst, 0o600))
		}
		copied = append(copied, dst)
	}
	if err != nil {
		err = fmt.Errorf("taking over the set-up in %s: %w", from, err)
	}
	return copied, err
}

func isDatabase(f fs.DirEntry) bool { return filepath.Ext(f.Name()) == ".db" }

// copyDatabase takes a consistent copy while the account's guard is still writing.
func copyDatabase(ctx context.Context, src, dst string) error {
	db, err := sql.Open("sqlite", src+"?_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", dst)
	return err
}
