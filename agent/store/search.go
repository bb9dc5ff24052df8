package store

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"agentforge/internal/sqlite"
	"agentforge/internal/words"
)

// FTS5's own ranking scores every match, so its cost grows with the log, and it
// buries a long result that has all the terms under short messages that have
// one. A search here reads a bounded part of the index and ranks that itself.
const (
	newestPerTerm = 128
	shortlisted   = 48
)

// A Scope is where to search: all of Owner's conversations or, if Conversation
// is set, the part of that one that comes before Seq.
type Scope struct {
	Owner             string
	Conversation, Seq int64
}

// Search returns the events that best match query.
func (s *Store) Search(ctx context.Context, in Scope, query string, limit int) ([]Found, error) {
	rows, err := s.span(ctx, in)
	if err != nil {
		return nil, err
	}
	scores, err := s.score(ctx, rows, words.Each(query))
	if err != nil {
		return nil, err
	}
	type sized struct{ id, bytes int64 }
	shortlist, err := sqlite.Rows(ctx, s.db, func(e *sized) []any { return []any{&e.id, &e.bytes} },
		`SELECT e.id, coalesce(octet_length(whole), octet_length(body))
		FROM json_each(?1) CROSS JOIN events e ON e.id = value CROSS JOIN conversations c ON c.id = e.conversation
		WHERE c.owner = ?2 AND ?3 IN (0, c.id) LIMIT ?4`, best(scores, len(scores)), in.Owner, in.Conversation, shortlisted)
	if err != nil {
		return nil, err
	}
	final := make(map[int64]float64)
	for _, e := range shortlist { // a long text has more terms by chance
		final[e.id] = scores[e.id] / math.Log(float64(e.bytes))
	}
	return s.find(ctx, `json_each(?) CROSS JOIN events e ON e.id = value ORDER BY key`, best(final, limit))
}

// best returns the ids with the highest scores, as JSON. Of equals, the newest is first.
func best(scores map[int64]float64, limit int) string {
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b int64) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
	encoded, _ := json.Marshal(append([]int64{}, ids[:min(limit, len(ids))]...)) // numbers
	return string(encoded)
}

// A span is a range of rows, ends included.
type span struct{ first, last int64 }

func (s *Store) span(ctx context.Context, in Scope) (rows span, err error) {
	query, args := `SELECT 1, coalesce(max(id), 0) FROM events`, []any{}
	if in.Conversation != 0 {
		query, args = `SELECT coalesce((SELECT id FROM events WHERE conversation = ?1 ORDER BY seq LIMIT 1), 1),
			coalesce((SELECT id FROM events WHERE conversation = ?1 AND seq < ?2 ORDER BY seq DESC LIMIT 1), 0)`, []any{in.Conversation, in.Seq}
	}
	err = s.db.QueryRowContext(ctx, query, args...).Scan(&rows.first, &rows.last)
	return rows, err
}

// score gives each row the weight of the terms that it holds; a rare one weighs more.
func (s *Store) score(ctx context.Context, rows span, terms []string) (map[int64]float64, error) {
	type common struct {
		weight  float64
		reached int64 // older rows were not read
	}
	scores, cut := make(map[int64]float64), make(map[string]common)
	for _, term := range terms {
		ids, err := s.newest(ctx, rows, term)
		if err != nil {
			return nil, err
		}
		reached := rows.first
		if len(ids) == newestPerTerm {
			reached = slices.Min(ids)
		}
		weight := math.Log(1 + float64(rows.last-reached+1)/float64(len(ids)))
		for _, id := range ids {
			scores[id] += weight
		}
		if reached > rows.first {
			cut[term] = common{weight, reached}
		}
	}
	if len(cut) < 2 {
		return scores, nil
	}
	// Common terms may be rare together, and so lead further back.
	ids, err := s.newest(ctx, rows, strings.Join(slices.Sorted(maps.Keys(cut)), " AND "))
	for _, term := range terms {
		for _, id := range ids {
			if id < cut[term].reached {
				scores[id] += cut[term].weight
			}
		}
	}
	return scores, err
}

func (s *Store) newest(ctx context.Context, rows span, match string) (ids []int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT json_group_array(rowid) FROM (
		SELECT rowid FROM event_words WHERE event_words MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?)`,
		match, rows.first, rows.last, newestPerTerm).Scan(sqlite.JSON(&ids))
	return ids, err
}
