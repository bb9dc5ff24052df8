package ledger

import (
	"context"

	"agentforge/apps/game-time-manager/internal/ledger/first"
)

// upgrade returns a checkpoint in today's format. It also converts any history
// that release 1.0 left in the database. The next save writes both and drops the
// old tables in one transaction, so a kill leaves either the old store or the new.
func (s *Store) upgrade(ctx context.Context, c copyOf, o Opening) Opening {
	o.State = c.State
	if c.old == nil && c.Lineage == "" {
		return o
	}
	var past first.History
	found := false
	if s.db != nil {
		var err error
		past, err = first.Read(ctx, s.db)
		found = err == nil // if not, the tables have gone, or wait for a later start
	}
	if c.old != nil {
		o.Format, o.Lineage, o.Incomplete = format, c.old.Lineage(past), true
		o.Family, o.Counters, o.Device = c.old.Convert(o.Lineage)
		s.recordRecent(o.State)
	}
	if found {
		records := past.Convert(o.Lineage, &o.Family, &o.Device.Pen)
		s.converted, o.Incomplete = &records, true
	}
	return o
}
