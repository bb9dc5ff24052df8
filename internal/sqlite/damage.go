package sqlite

import (
	"context"
	"database/sql"
	"errors"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrDamaged is damage that was found by looking for it, where SQLite itself did not fail.
var ErrDamaged = errors.New("the database is damaged")

// Damaged reports whether err comes of what is in a file, so that trying again will not help.
func Damaged(err error) bool {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		code := e.Code() & 0xff
		return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
	}
	return errors.Is(err, ErrDamaged)
}

// Verify reads the whole of a database.
func Verify(ctx context.Context, db *sql.DB) error {
	var check string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&check); err != nil || check == "ok" {
		return err
	}
	return ErrDamaged
}

// VerifyFile is [Verify] beside whoever has the database open.
func VerifyFile(ctx context.Context, path string) error {
	db, err := ReadOnly(path)
	if err != nil {
		return err
	}
	defer db.Close()
	return explain(Verify(ctx, db), path)
}
