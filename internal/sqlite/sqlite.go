// Package sqlite opens a database the way every store here needs it.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"agentforge/internal/atomicfile"
	"agentforge/internal/phrase"
)

// ErrNewer means that a later release wrote the database. It is left untouched.
var ErrNewer = errors.New("it was written by a newer AgentForge; install that release to open it")

// Open opens or creates the database at path, in WAL mode and for its owner
// alone, and applies the goose migrations at the root of migrations. Before
// it migrates version N, it saves a copy at path.vN.
//
// The pool has one connection, so close rows before the next query.
func Open(ctx context.Context, path string, migrations fs.FS) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Two processes that start together must not both migrate.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, phrase.Errorf("open %s: %w", path, err)
	}
	defer lock.Close()

	db, err := connect(path, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db, path, migrations); err != nil {
		return nil, errors.Join(phrase.Errorf("open %s: %w", path, explain(err, path)), db.Close())
	}
	return db, nil
}

// ReadOnly opens a database that exists, beside whoever writes to it, and migrates nothing.
func ReadOnly(path string) (*sql.DB, error) { return connect(path, "mode=ro") }

func connect(path, options string) (*sql.DB, error) {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(10000)&" + options}
	return sql.Open("sqlite", uri.String())
}

// explain says what to do about a failure. It tries a write of its own, since SQLite
// reports a full or read-only disk only as "disk I/O error" or "unable to open database file".
func explain(err error, path string) error {
	if Damaged(err) {
		return phrase.Errorf("%w; put back a copy of the file, or move it away to go on without it", ErrDamaged)
	}
	failure, ok := errors.AsType[*driver.Error](err)
	if !ok || !slices.Contains([]int{codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY}, failure.Code()&0xff) {
		return err
	}
	probe := path + ".part"
	defer os.Remove(probe)
	switch cause := errors.Unwrap(os.WriteFile(probe, make([]byte, 64<<10), 0o600)); {
	case atomicfile.DiskFull(cause):
		return errors.New("the disk is full; free some space and try again")
	case cause != nil:
		return phrase.Errorf("its folder cannot be written to: %w", cause)
	}
	return err
}

func migrate(ctx context.Context, db *sql.DB, path string, migrations fs.FS) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case stored > known:
		return ErrNewer
	case stored == known:
		return nil
	case stored > 0:
		if err := backUp(ctx, db, fmt.Sprintf("%s.v%d", path, stored)); err != nil {
			return phrase.Errorf("making a copy before the upgrade: %w", err)
		}
	}
	_, err = provider.Up(ctx)
	return err
}

// backUp leaves at path either a whole copy of db or what was there before.
func backUp(ctx context.Context, db *sql.DB, path string) error {
	part := path + ".part"
	defer os.Remove(part)
	if err := os.WriteFile(part, nil, 0o600); err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", part); err != nil {
		return err
	}
	return os.Rename(part, path)
}
