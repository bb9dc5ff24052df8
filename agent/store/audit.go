package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"agentforge/agent/event"
	"agentforge/internal/sqlite"
)

// keptRecords is how many audit records an app keeps.
const keptRecords = 100_000

// A Record is the audit entry of one tool call. Secrets are already redacted.
type Record struct {
	Time    time.Time     `json:"time"`
	Tool    string        `json:"tool"`
	Caller  string        `json:"caller"`
	Role    string        `json:"role,omitempty"`
	Args    string        `json:"args,omitempty"` // JSON, cut short if long
	Outcome event.Outcome `json:"outcome"`
	Detail  string        `json:"detail,omitempty"` // why it failed or was refused
	Millis  int64         `json:"ms"`
	// Conversation is where the call was a step, or 0. Deleting that removes Args and Detail.
	Conversation int64 `json:"conversation,omitempty"`
}

// Record adds an audit record, and drops the oldest beyond [keptRecords].
func (s *Store) Record(ctx context.Context, r Record) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO audit (body) VALUES (?1);
		DELETE FROM audit WHERE id <= last_insert_rowid() - ?2`, string(body), keptRecords)
	return err
}

// Audit returns the last limit records, oldest first.
func (s *Store) Audit(ctx context.Context, limit int) ([]Record, error) {
	records, err := sqlite.Rows(ctx, s.db, func(r *Record) []any { return []any{sqlite.JSON(r)} },
		`SELECT body FROM audit ORDER BY id DESC LIMIT ?`, limit)
	slices.Reverse(records)
	return records, err
}
