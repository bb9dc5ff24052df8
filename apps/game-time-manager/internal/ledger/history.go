package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/sqlite"
)

// History is what happened over some days, oldest first.
type History struct {
	Days    []Day   `json:"days"`
	Spans   []Span  `json:"spans"`
	Entries []Entry `json:"entries"`
}

// maxUnsaved bounds the memory that a disk which stays full can cost.
const maxUnsaved = 5000

func replace[T any](list []T, v T, same func(T) bool) []T {
	if i := slices.IndexFunc(list, same); i >= 0 {
		list[i] = v
		return list
	}
	return append(list[max(0, len(list)+1-maxUnsaved):], v)
}

func (h History) write(ctx context.Context, tx *sql.Tx) (err error) {
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, query, args...)
		}
	}
	text := func(v any) string {
		encoded, encodeErr := json.Marshal(v)
		err = errors.Join(err, encodeErr)
		return string(encoded)
	}
	for _, d := range h.Days {
		exec("REPLACE INTO days VALUES (?, ?, ?)", d.Date, d.Child, text(d.Tally))
	}
	for _, s := range h.Spans {
		exec("REPLACE INTO spans VALUES (?, ?, ?, ?, ?)", s.Day, s.Child, s.Game, s.From.UnixMilli(), s.To.UnixMilli())
	}
	for _, e := range h.Entries {
		exec("REPLACE INTO entries VALUES (?, ?, ?)", rules.DateOf(e.At), e.ID, text(e))
	}
	return err
}

// History returns what has been saved for the days from first to last.
func (s *Store) History(ctx context.Context, first, last rules.Date) (h History, err error) {
	if err := s.open(ctx); err != nil {
		return h, err
	}
	const within = " WHERE day BETWEEN ? AND ? "
	var dayErr, spanErr, entryErr error
	h.Days, dayErr = sqlite.Rows(ctx, s.db, func(d *Day) []any { return []any{&d.Date, &d.Child, sqlite.JSON(&d.Tally)} },
		"SELECT day, child, json FROM days"+within+"ORDER BY day, child", first, last)
	h.Spans, spanErr = sqlite.Rows(ctx, s.db, func(s *Span) []any { return []any{&s.Day, &s.Child, &s.Game, millis{&s.From}, millis{&s.To}} },
		"SELECT day, child, game, start, stop FROM spans"+within+"ORDER BY day, start", first, last)
	h.Entries, entryErr = sqlite.Rows(ctx, s.db, func(e *Entry) []any { return []any{sqlite.JSON(e)} },
		"SELECT json FROM entries"+within+"ORDER BY day, id", first, last)
	return h, errors.Join(dayErr, spanErr, entryErr)
}

// Children returns the id of every child who has a day on record.
func (s *Store) Children(ctx context.Context) ([]string, error) {
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	return sqlite.Rows(ctx, s.db, func(id *string) []any { return []any{id} }, "SELECT DISTINCT child FROM days ORDER BY child")
}

// millis scans a column of Unix milliseconds.
type millis struct{ into *time.Time }

func (m millis) Scan(src any) error {
	n, ok := src.(int64)
	if !ok {
		return errDamaged
	}
	*m.into = time.UnixMilli(n).UTC()
	return nil
}
