// Package memory keeps what an app has learnt for the long term, person by person.
package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"agentforge/internal/sqlite"
	"agentforge/internal/words"
)

// maxField is the most that one part of an entry holds, in bytes.
const maxField = 2000

// An Entry says that in some situation an action is expected to give a result.
type Entry struct {
	ID        int64  `json:"id"`
	Situation string `json:"situation"`
	Action    string `json:"action"`
	Expected  string `json:"expected"`
	Frequency int    `json:"frequency"` // how often it has been learnt
}

func (e Entry) String() string {
	return fmt.Sprintf("When: %s | Do: %s | Expect: %s", e.Situation, e.Action, e.Expected)
}

func (e Entry) text() string { return e.Situation + "\n" + e.Action + "\n" + e.Expected }

// gist is the same for entries that differ only in case, punctuation or the result.
func (e Entry) gist() string { return words.Index(e.Situation) + "|" + words.Index(e.Action) }

func (e Entry) check() error {
	if strings.TrimSpace(e.Situation) == "" {
		return errors.New("a memory needs a situation: say when it applies")
	}
	if max(len(e.Situation), len(e.Action), len(e.Expected)) > maxField {
		return fmt.Errorf("each part of a memory holds at most %d bytes; shorten it", maxField)
	}
	return nil
}

// Memory is one person's entries in an app's store.
type Memory struct {
	DB    *sql.DB
	Owner string
	// Embed, if set, lets entries be found by meaning as well as by their words.
	Embed func(ctx context.Context, texts []string) ([][]float32, error)
}

// Learn adds an entry. A repeat raises the frequency and updates the result.
func (m Memory) Learn(ctx context.Context, e Entry) error {
	return m.write(ctx, e, `INSERT INTO memories (owner, gist, situation, action, expected) VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT DO UPDATE SET frequency = frequency + 1, expected = ?5, vector = NULL RETURNING id`)
}

// Edit rewrites the entry with e's ID.
func (m Memory) Edit(ctx context.Context, e Entry) error {
	return m.write(ctx, e, `UPDATE OR REPLACE memories SET gist = ?2, situation = ?3, action = ?4, expected = ?5, vector = NULL
		WHERE owner = ?1 AND id = ?6 RETURNING id`, e.ID)
}

func (m Memory) write(ctx context.Context, e Entry, query string, more ...any) error {
	if err := e.check(); err != nil {
		return err
	}
	return sqlite.Tx(ctx, m.DB, func(tx *sql.Tx) error {
		var id int64
		args := append([]any{m.Owner, e.gist(), e.Situation, e.Action, e.Expected}, more...)
		if err := tx.QueryRow(query, args...).Scan(&id); errors.Is(err, sql.ErrNoRows) {
			return errors.New("that memory has been deleted")
		} else if err != nil {
			return err
		}
		_, err := tx.Exec(`INSERT OR REPLACE INTO memory_words (rowid, words) VALUES (?, ?)`, id, words.Index(e.text()))
		return err
	})
}

// Forget deletes an entry.
func (m Memory) Forget(ctx context.Context, id int64) error {
	return sqlite.Tx(ctx, m.DB, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM memory_words WHERE rowid IN (SELECT id FROM memories WHERE owner = ?1 AND id = ?2);
			DELETE FROM memories WHERE owner = ?1 AND id = ?2`, m.Owner, id)
		return err
	})
}

// List returns the entries that hold every word of query, newest first.
func (m Memory) List(ctx context.Context, query string) ([]Entry, error) {
	if match := words.All(query); match != "" {
		return m.entries(ctx, matching+` ORDER BY id DESC`, m.Owner, match)
	}
	return m.entries(ctx, `memories WHERE owner = ? ORDER BY id DESC`, m.Owner)
}

const matching = `memory_words JOIN memories ON id = memory_words.rowid WHERE owner = ? AND memory_words MATCH ?`

func (m Memory) entries(ctx context.Context, from string, args ...any) ([]Entry, error) {
	return sqlite.Rows(ctx, m.DB, func(e *Entry) []any { return []any{&e.ID, &e.Situation, &e.Action, &e.Expected, &e.Frequency} },
		`SELECT id, situation, action, expected, frequency FROM `+from, args...)
}
