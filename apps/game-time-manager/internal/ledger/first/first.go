// Package first reads the first format of the ledger, its spare copy and its
// backups, which release 1.0 wrote, and makes facts and counters of them.
package first

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/sqlite"
)

// State is the checkpoint.
type State struct {
	Family Family      `json:"family"`
	Clock  clock.Clock `json:"clock"`
	Runs   []*Run      `json:"runs"`

	Inbox         []Entry   `json:"inbox"`
	Tries         pin.Tries `json:"tries"`
	RecoveryTries pin.Tries `json:"recovery_tries"`
	PausedUntil   time.Time `json:"paused_until"`
	LastID        int64     `json:"last_id"`

	Keeper  device.Keeper `json:"keeper"`
	Running bool          `json:"running"`
	Lost    bool          `json:"lost"`
}

// Family is what the parent had chosen. A backup has the same fields, but for the secrets.
type Family struct {
	Zone      string                         `json:"zone"`
	PIN       pin.Hash                       `json:"pin"`
	Recovery  pin.Hash                       `json:"recovery"`
	Children  []Child                        `json:"children"`
	Autostart *bool                          `json:"autostart"`
	Games     []games.Game                   `json:"games"`
	Files     map[string][]games.Fingerprint `json:"files"`
	Names     map[string]string              `json:"names"`
	Ignored   []string                       `json:"ignored"` // games' ids and programs' paths
	Scope     string                         `json:"scope"`
}

// A Child is one player, with their recent use.
type Child struct {
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Account string        `json:"account"`
	PIN     pin.Hash      `json:"pin"`
	Tries   pin.Tries     `json:"tries"`
	NoChat  bool          `json:"no_chat"`
	Apps    []string      `json:"apps"`
	Rules   rules.Rules   `json:"rules"`
	Usage   rules.Usage   `json:"usage"`
	Quiz    quiz.Progress `json:"quiz"`
	Answer  Entry         `json:"answer"`
	GraceAt time.Time     `json:"grace_at"`
}

// A Run is a game that was running. Its span is not carried over, so a new one begins.
type Run struct {
	referee.Run
	Account string `json:"account"`
	Game    string `json:"game"`
	Child   string `json:"child"`
	PID     int    `json:"pid"`
	Started int64  `json:"started"`
}

// History is the tables days, spans and entries.
type History struct {
	Days    []Day         `json:"days"`
	Spans   []family.Span `json:"spans"`
	Entries []Entry       `json:"entries"`
}

// A Day is one child's tally for one date, with what was granted in it.
type Day struct {
	Date  rules.Date  `json:"date"`
	Child string      `json:"child"`
	Tally rules.Tally `json:"tally"`
}

// An Entry is something that happened, other than play.
type Entry struct {
	family.Event
	ID    int64     `json:"id"`
	At    time.Time `json:"at"`
	Child string    `json:"child"`
	Count int       `json:"count"`
}

// DropTables removes what [Read] reads.
const DropTables = "DROP TABLE IF EXISTS days; DROP TABLE IF EXISTS spans; DROP TABLE IF EXISTS entries"

// Read returns all the history in a database.
func Read(ctx context.Context, db *sql.DB) (h History, err error) {
	var dayErr, spanErr, entryErr error
	h.Days, dayErr = sqlite.Rows(ctx, db, func(d *Day) []any { return []any{&d.Date, &d.Child, sqlite.JSON(&d.Tally)} },
		"SELECT day, child, json FROM days ORDER BY day, child")
	h.Spans, spanErr = sqlite.Rows(ctx, db, func(s *family.Span) []any {
		return []any{&s.Day, &s.Child, &s.Game, sqlite.Millis(&s.From), sqlite.Millis(&s.To)}
	}, "SELECT day, child, game, start, stop FROM spans ORDER BY day, start")
	h.Entries, entryErr = sqlite.Rows(ctx, db, func(e *Entry) []any { return []any{sqlite.JSON(e)} }, "SELECT json FROM entries ORDER BY id")
	return h, errors.Join(dayErr, spanErr, entryErr)
}
