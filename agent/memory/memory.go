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
	// Source is the conversation in which entries are learnt, or 0 for those that the user writes.
	Source int64
	// Embed, if set, lets entries be found by meaning as well as by their words.
	Embed func(ctx context.Context, texts []string) ([][]float32, error)
}

// Learn adds an entry. A repeat raises the frequency and updates the result.
func (m Memory) Learn(ctx context.Context, e Entry) error {
	if err := e.check(); err != nil {
		return err
	}
	return sqlite.Tx(ctx, m.DB, func(tx *sql.Tx) error {
		if err := tx.QueryRow(`INSERT INTO memories (owner, gist, situation, action, expected) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET frequency = frequency + 1, expected = ?5, vector = NULL RETURNING id`,
			m.Owner, e.gist(), e.Situation, e.Action, e.Expected).Scan(&e.ID); err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO memory_sources (memory, conversation, expected) VALUES (?, nullif(?, 0), ?)`, e.ID, m.Source, e.Expected); err != nil {
			return err
		}
		return index(tx, e)
	})
}

// Edit rewrites the entry with e's ID.
func (m Memory) Edit(ctx context.Context, e Entry) error {
	if err := e.check(); err != nil {
		return err
	}
	return sqlite.Tx(ctx, m.DB, func(tx *sql.Tx) error {
		var before string
		var taken bool
		switch err := tx.QueryRow(`SELECT expected, EXISTS (SELECT 1 FROM memories WHERE owner = ?1 AND id != ?2 AND gist = ?3)
			FROM memories WHERE owner = ?1 AND id = ?2`, m.Owner, e.ID, e.gist()).Scan(&before, &taken); {
		case errors.Is(err, sql.ErrNoRows):
			return errors.New("that memory has been deleted")
		case err != nil:
			return err
		case taken:
			return errors.New("another memory has the same situation and action; edit that one, or forget it first")
		}
		if _, err := tx.Exec(`UPDATE memories SET gist = ?2, situation = ?3, action = ?4, expected = ?5, vector = NULL WHERE id = ?1;
			UPDATE memory_sources SET expected = ?5 WHERE memory = ?1 AND ?5 != ?6`,
			e.ID, e.gist(), e.Situation, e.Action, e.Expected, before); err != nil {
			return err
		}
		return index(tx, e)
	})
}

func index(tx *sql.Tx, e Entry) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO memory_words (rowid, words) VALUES (?, ?)`, e.ID, words.Index(e.text()))
	return err
}

// Unlearn removes what was learnt in a conversation. An entry that was also
// learnt elsewhere stays, with the result that it had there.
func Unlearn(tx *sql.Tx, conversation int64) error {
	for {
		var id int64
		if err := tx.QueryRow(`SELECT coalesce(min(memory), 0) FROM memory_sources WHERE conversation = ?`, conversation).Scan(&id); err != nil {
			return err
		}
		if id == 0 { // an index keeps deleted words until it is merged
			_, err := tx.Exec(`INSERT INTO memory_words (memory_words) VALUES ('optimize')`)
			return err
		}
		if err := unlearn(tx, id, conversation); err != nil {
			return err
		}
	}
}

func unlearn(tx *sql.Tx, id, conversation int64) error {
	if _, err := tx.Exec(`DELETE FROM memory_sources WHERE memory = ?1 AND conversation = ?2;
		DELETE FROM memory_words WHERE rowid = ?1;
		DELETE FROM memories WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM memory_sources WHERE memory = ?1)`, id, conversation); err != nil {
		return err
	}
	e := Entry{ID: id}
	err := tx.QueryRow(`UPDATE memories SET vector = NULL,
		frequency = (SELECT count(*) FROM memory_sources WHERE memory = ?1),
		expected = (SELECT expected FROM memory_sources WHERE memory = ?1 ORDER BY id DESC LIMIT 1)
		WHERE id = ?1 RETURNING situation, action, expected`, id).Scan(&e.Situation, &e.Action, &e.Expected)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return index(tx, e)
}

// Save rewrites an entry or, if it has no ID, adds it.
func (m Memory) Save(ctx context.Context, e Entry) error {
	if e.ID == 0 {
		return m.Learn(ctx, e)
	}
	return m.Edit(ctx, e)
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
