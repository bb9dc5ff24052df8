package ledger

import (
	"context"
	"database/sql"
	"time"

	"agentforge/internal/sqlite"
)

// MissingFrom returns the part of h that have lacks, or has less of. ids maps
// h's children to have's, and newID numbers the entries.
func (h History) MissingFrom(have History, ids map[string]string, newID func() int64) (missing History) {
	type key struct {
		child, what string
		at          int64
	}
	days, spans, entries := map[key]time.Duration{}, map[key]bool{}, map[key]bool{}
	for _, d := range have.Days {
		days[key{d.Child, string(d.Date), 0}] = d.Tally.Used
	}
	for _, s := range have.Spans {
		spans[key{s.Child, s.Game, s.From.UnixMilli()}] = true
	}
	for _, e := range have.Entries {
		entries[key{e.Child, string(e.Kind), e.At.UnixNano()}] = true
	}
	for _, d := range h.Days {
		d.Child = ids[d.Child]
		if used, ok := days[key{d.Child, string(d.Date), 0}]; d.Child != "" && (!ok || used < d.Tally.Used) {
			missing.Days = append(missing.Days, d)
		}
	}
	for _, s := range h.Spans {
		if s.Child = ids[s.Child]; s.Child != "" && !spans[key{s.Child, s.Game, s.From.UnixMilli()}] {
			missing.Spans = append(missing.Spans, s)
		}
	}
	for _, e := range h.Entries {
		if e.Child = ids[e.Child]; !entries[key{e.Child, string(e.Kind), e.At.UnixNano()}] {
			e.ID = newID()
			missing.Entries = append(missing.Entries, e)
		}
	}
	return missing
}

// Import writes all of h, or none of it.
func (s *Store) Import(ctx context.Context, h History) error {
	if err := s.open(ctx); err != nil {
		return err
	}
	return sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error { return h.write(ctx, tx) })
}
