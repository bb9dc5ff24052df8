package undo

import (
	"context"
	"time"

	"agentforge/internal/sqlite"
)

// A task is kept for keepFor, while it is among its owner's last
// [Journal.Keep]. Once it and the later ones hold more than keepBytes, it is
// kept for keepLargeFor.
const (
	keepFor      = 30 * 24 * time.Hour
	keepBytes    = 10 << 30
	keepLargeFor = 24 * time.Hour
)

// expire forgets everyone's tasks that are past a limit. A task takes all
// earlier ones with it, so that going back never skips one.
func (j Journal) expire(ctx context.Context, now time.Time) error {
	tasks, err := sqlite.Rows(ctx, j.DB, func(task *string) []any { return []any{task} }, `
		WITH kept AS (
			SELECT id, owner, changed, row_number() OVER later AS place,
				sum((SELECT total(bytes) FROM undo_steps s WHERE s.task = t.task)) OVER later AS bytes
			FROM undo_tasks t WINDOW later AS (PARTITION BY owner ORDER BY id DESC))
		SELECT task FROM undo_tasks t WHERE id <= (
			SELECT max(id) FROM kept WHERE owner = t.owner AND (place > ? OR changed < ? OR bytes > ? AND changed < ?))
		ORDER BY id`,
		j.Keep, now.Add(-keepFor).Unix(), int64(keepBytes), now.Add(-keepLargeFor).Unix())
	for _, task := range tasks {
		_ = j.forget(ctx, task) // a file that cannot be removed must not stop new work; it is tried again next time
	}
	return err
}
