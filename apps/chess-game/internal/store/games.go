package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"strings"

	"agentforge/apps/chess-game/internal/coach"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/internal/phrase"
	"agentforge/internal/sqlite"
)

// A Game was played here or imported.
type Game struct {
	ID     int64         `json:"-"`
	FEN    string        `json:"fen"`
	Moves  []string      `json:"moves"`
	Ending rules.Ending  `json:"ending"`
	Date   string        `json:"date"` // as PGN writes it
	Review *coach.Review `json:"review,omitempty"`

	// A game played here.
	Color string `json:"color,omitempty"` // the learner's: white, black or both
	Elo   int    `json:"elo,omitempty"`
	Seed  uint64 `json:"seed,omitempty"`

	// An imported game.
	White string `json:"white,omitempty"`
	Black string `json:"black,omitempty"`
	Event string `json:"event,omitempty"`
	PGN   string `json:"pgn,omitempty"`
}

// Imported reports whether the game came from a file.
func (g Game) Imported() bool { return g.PGN != "" }

// Live reports whether moves can still be played in the game.
func (g Game) Live() bool { return !g.Imported() && !g.Ending.Over() }

func (g Game) title() string {
	return strings.ToLower(strings.Join([]string{g.White, g.Black, g.Event, g.Date}, " "))
}

// A counter orders the games, since a clock can be set back.
const nextTouch = `(SELECT coalesce(max(touched), 0) + 1 FROM games)`

// Save adds or updates a game, and gives a new one its ID.
func (s *Store) Save(ctx context.Context, g *Game) error {
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return s.db.QueryRowContext(ctx, `
		INSERT INTO games (id, title, touched, data) VALUES (nullif(?, 0), ?, `+nextTouch+`, ?)
		ON CONFLICT (id) DO UPDATE SET touched = excluded.touched, data = excluded.data
		RETURNING id`, g.ID, g.title(), string(data)).Scan(&g.ID)
}

// SaveReview keeps a game's review. The game keeps its place among the others,
// as their order decides the next opponent.
func (s *Store) SaveReview(ctx context.Context, g Game) error {
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return s.exec(ctx, `UPDATE games SET data = ? WHERE id = ?`, string(data), g.ID)
}

// Import adds the games that are not here already, and counts them. All of them
// come to the top of the list, in their order.
func (s *Store) Import(ctx context.Context, games []Game) (added int, err error) {
	err = sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		var touch, before int
		if err := tx.QueryRowContext(ctx, `SELECT `+nextTouch+`, count(*) FROM games`).Scan(&touch, &before); err != nil {
			return err
		}
		for _, g := range games {
			data, err := json.Marshal(g)
			if err != nil {
				return err
			}
			fingerprint := sha256.Sum256([]byte(g.PGN))
			if _, err := tx.ExecContext(ctx, `
				INSERT INTO games (fingerprint, title, touched, data) VALUES (?, ?, ?, ?)
				ON CONFLICT (fingerprint) DO UPDATE SET touched = excluded.touched`,
				fingerprint[:], g.title(), touch, string(data)); err != nil {
				return err
			}
		}
		return tx.QueryRowContext(ctx, `SELECT count(*) - ? FROM games`, before).Scan(&added)
	})
	return added, err
}

func (s *Store) games(ctx context.Context, clauses string, args ...any) ([]Game, error) {
	return sqlite.Rows(ctx, s.db, func(g *Game) []any { return []any{&g.ID, sqlite.JSON(g)} }, `SELECT id, data FROM games `+clauses, args...)
}

// Game returns one game.
func (s *Store) Game(ctx context.Context, id int64) (Game, error) {
	found, err := s.games(ctx, `WHERE id = ?`, id)
	if err != nil {
		return Game{}, err
	}
	if len(found) == 0 {
		return Game{}, phrase.New("There is no saved game number ${id}.", "id", id)
	}
	return found[0], nil
}

// Has reports whether there is a game with that number.
func (s *Store) Has(ctx context.Context, id int64) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT count(*) FROM games WHERE id = ?`, id).Scan(&found)
	return found, err
}

// Games lists every game, latest first.
func (s *Store) Games(ctx context.Context) ([]Game, error) {
	return s.games(ctx, `ORDER BY touched DESC, id`)
}

// Played lists the games played here, latest first.
func (s *Store) Played(ctx context.Context) ([]Game, error) {
	return s.games(ctx, `WHERE fingerprint IS NULL ORDER BY touched DESC`)
}
