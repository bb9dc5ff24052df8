package store

import (
	"context"
	"database/sql"
	"path/filepath"
	"time"

	"agentforge/agent/event"
)

// Spending is the tokens and cost of each day. Every app shares it, because
// the daily caps are for all of them together.
type Spending struct{ db *sql.DB }

// OpenSpending opens the spending record in a home's data folder.
func OpenSpending(ctx context.Context, dir string) (*Spending, error) {
	db, err := open(ctx, filepath.Join(dir, "spending.db"), "spending")
	if err != nil {
		return nil, err
	}
	return &Spending{db}, nil
}

// Close closes the database.
func (s *Spending) Close() error { return s.db.Close() }

// Add records one request.
func (s *Spending) Add(ctx context.Context, now time.Time, app, model string, u event.Usage) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO spending VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET input = input + ?4, cached = cached + ?5, output = output + ?6, cost = cost + ?7`,
		now.Format(time.DateOnly), app, model, u.Input, u.Cached, u.Output, u.Cost)
	return err
}

// On returns the total of one day.
func (s *Spending) On(ctx context.Context, day time.Time) (u event.Usage, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT coalesce(sum(input), 0), coalesce(sum(cached), 0), coalesce(sum(output), 0), total(cost)
		FROM spending WHERE day = ?`, day.Format(time.DateOnly)).Scan(&u.Input, &u.Cached, &u.Output, &u.Cost)
	return u, err
}
