package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/sqlite"
)

// The first and last days that there can be.
const (
	FirstDay rules.Date = "0000-01-01"
	LastDay  rules.Date = "9999-12-31"
)

// maxUnsaved bounds the memory that a disk which stays full can cost.
const maxUnsaved = 5000

func bounded[T any](list []T, v T) []T { return append(list[max(0, len(list)+1-maxUnsaved):], v) }

// Record notes new facts for the next save.
func (s *Store) Record(facts ...family.Fact) {
	for _, f := range facts {
		s.unsaved.Facts = bounded(s.unsaved.Facts, f)
	}
}

// RecordUse notes a counter that has been raised.
func (s *Store) RecordUse(uses ...family.Use) { (*family.Counters)(&s.unsaved.Uses).Join(uses...) }

// RecordSpan notes a new span, or one that has grown.
func (s *Store) RecordSpan(span family.Span) {
	same := func(o family.Span) bool {
		return o.Child == span.Child && o.Game == span.Game && o.From.Equal(span.From)
	}
	if i := slices.IndexFunc(s.unsaved.Spans, same); i >= 0 {
		s.unsaved.Spans[i] = span
	} else {
		s.unsaved.Spans = bounded(s.unsaved.Spans, span)
	}
}

// recordRecent notes all the history that a checkpoint holds, for a database that may lack it.
func (s *Store) recordRecent(state *State) {
	s.RecordUse(state.Counters...)
	s.Record(state.Family.Given...)
}

// insert never loses what is there: a fact is kept once, and a counter or a span only grows.
func insert(ctx context.Context, tx *sql.Tx, all ...family.Records) (err error) {
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, query, args...)
		}
	}
	text := func(v any) string {
		encoded, encodeErr := json.Marshal(v)
		err = cmp.Or(err, encodeErr)
		return string(encoded)
	}
	for _, r := range all {
		for _, f := range r.Facts {
			exec("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?)", f.Day(), f.ID, f.Folds(), text(f))
		}
		for _, u := range r.Uses {
			var stored rules.Tally
			row := tx.QueryRowContext(ctx, "SELECT json FROM uses WHERE (day, child, budget, device) = (?, ?, ?, ?)", u.Day, u.Child, u.Budget, u.Device)
			if readErr := row.Scan(sqlite.JSON(&stored)); !errors.Is(readErr, sql.ErrNoRows) {
				err = cmp.Or(err, readErr)
			}
			exec("REPLACE INTO uses VALUES (?, ?, ?, ?, ?)", u.Day, u.Child, u.Budget, u.Device, text(stored.Max(u.Tally)))
		}
		for _, s := range r.Spans {
			exec("INSERT INTO plays VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET stop = max(stop, excluded.stop)",
				s.Day, s.Child, s.Device, s.Game, s.From.UnixMilli(), s.To.UnixMilli())
		}
	}
	return err
}

// Records returns what has been saved for the days from one to another.
func (s *Store) Records(ctx context.Context, from, to rules.Date) (r family.Records, err error) {
	if r.Uses, err = s.Uses(ctx, from, to); err != nil {
		return r, err
	}
	var spanErr error
	r.Facts, err = s.facts(ctx, "day BETWEEN ? AND ?", from, to)
	r.Spans, spanErr = sqlite.Rows(ctx, s.db, func(s *family.Span) []any {
		return []any{&s.Day, &s.Child, &s.Device, &s.Game, sqlite.Millis(&s.From), sqlite.Millis(&s.To)}
	}, "SELECT day, child, device, game, start, stop FROM plays WHERE day BETWEEN ? AND ? ORDER BY day, start", from, to)
	return r, errors.Join(err, spanErr)
}

// Uses returns the counters among [Store.Records].
func (s *Store) Uses(ctx context.Context, from, to rules.Date) ([]family.Use, error) {
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	return sqlite.Rows(ctx, s.db, func(u *family.Use) []any { return []any{&u.Day, &u.Child, &u.Budget, &u.Device, sqlite.JSON(&u.Tally)} },
		"SELECT day, child, budget, device, json FROM uses WHERE day BETWEEN ? AND ?", from, to)
}

// Folding returns every fact, saved or not, that can change the family's state.
func (s *Store) Folding(ctx context.Context) ([]family.Fact, error) {
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	facts, err := s.facts(ctx, "folds")
	if s.converted != nil {
		facts = append(facts, s.converted.Facts...)
	}
	return slices.DeleteFunc(append(facts, s.unsaved.Facts...), func(f family.Fact) bool { return !f.Folds() }), err
}

func (s *Store) facts(ctx context.Context, where string, args ...any) ([]family.Fact, error) {
	return sqlite.Rows(ctx, s.db, func(f *family.Fact) []any { return []any{sqlite.JSON(f)} }, "SELECT json FROM facts WHERE "+where, args...)
}
