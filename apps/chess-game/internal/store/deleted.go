package store

import (
	"context"
	"database/sql"
	"time"

	"agentforge/internal/phrase"
	"agentforge/internal/sqlite"
)

// KeepDeletedDays is how long a deleted game can be brought back.
const KeepDeletedDays = 30

// Delete sets a game aside, and takes it off the board if it is there.
func (s *Store) Delete(ctx context.Context, id int64) error {
	return sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO deleted_games (deleted, id, fingerprint, title, touched, data)
			SELECT ?, id, fingerprint, title, touched, data FROM games WHERE id = ?`, time.Now().Unix(), id); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM games WHERE id = ?`, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE board SET data = json_remove(data, '$.game', '$.back') WHERE data ->> 'game' = ?`, id)
		return err
	})
}

// restorable leaves out the deleted games that have been imported again.
const restorable = `FROM deleted_games AS d WHERE NOT EXISTS (SELECT 1 FROM games WHERE fingerprint = d.fingerprint)`

// LastDeleted is the latest game that can be brought back, or 0.
func (s *Store) LastDeleted(ctx context.Context) (id int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT coalesce((SELECT id `+restorable+` ORDER BY turn DESC LIMIT 1), 0)`).Scan(&id)
	return id, err
}

// Restore brings a deleted game back, with its number and its place in the list.
func (s *Store) Restore(ctx context.Context, id int64) error {
	return sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `
			INSERT INTO games (id, fingerprint, title, touched, data)
			SELECT id, fingerprint, title, touched, data `+restorable+` AND id = ?`, id)
		if err != nil {
			return err
		}
		if restored, _ := result.RowsAffected(); restored == 0 { // SQLite always knows the count
			return phrase.New("There is no such deleted game to bring back.")
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM deleted_games WHERE id = ?`, id)
		return err
	})
}

// forgetDeleted erases the games that were deleted too long before now.
func (s *Store) forgetDeleted(ctx context.Context, now time.Time) error {
	return s.exec(ctx, `DELETE FROM deleted_games WHERE deleted < ?`, now.AddDate(0, 0, -KeepDeletedDays).Unix())
}
