// Package ledger is what the guard remembers: the state that it enforces from,
// and the history that reports are made of.
package ledger

import (
	"time"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/quiz"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
)

// State is all that enforcement needs. The guard holds it in memory, so no
// failure of the disk can stop a decision.
type State struct {
	Seq    int64       `json:"seq"` // counts saves, to tell which copy is newer
	Family Family      `json:"family"`
	Clock  clock.Clock `json:"clock"`

	Runs  []*Run    `json:"runs,omitempty"`
	Inbox []Entry   `json:"inbox,omitempty"` // awaiting the parent, oldest first
	Tries pin.Tries `json:"tries,omitzero"`  // of the parent's PIN
	// RecoveryTries are counted apart, so a child who guesses PINs cannot lock the parent out.
	RecoveryTries pin.Tries `json:"recovery_tries,omitzero"`
	PausedUntil   time.Time `json:"paused_until,omitzero"`
	LastID        int64     `json:"last_id,omitempty"` // of entries and children

	// Keeper is the kind of guard that wrote this. A change of kind explains a gap.
	Keeper string `json:"keeper,omitempty"`
	// HandedOver is set by a guard that stops for an upgrade, which explains a short gap.
	HandedOver bool `json:"handed_over,omitempty"`
	// Running is cleared only when the guard ends in order.
	Running bool `json:"running,omitempty"`
	// Lost is set from when a set-up was found destroyed until there is a new one.
	Lost bool `json:"lost,omitempty"`
}

// Family is what the parent has chosen.
type Family struct {
	Zone      string   `json:"zone,omitempty"`
	PIN       pin.Hash `json:"pin,omitzero"`
	Recovery  pin.Hash `json:"recovery,omitzero"`
	Children  []*Child `json:"children,omitempty"`
	Autostart *bool    `json:"autostart,omitempty"`
	// Former are the children who were removed. Their history stays, and needs their names.
	Former []*Child `json:"former,omitempty"`
	// EveryChild holds the rules that were set for every child, by game id, for a
	// child who is added later. It is nil in the records of release 1.0.
	EveryChild map[string]rules.GameRule `json:"every_child,omitzero"`

	Games []games.Game `json:"games,omitempty"` // added by the parent
	// Files are the programs that known games were seen to run, by game id, to know a renamed copy.
	Files map[string][]games.Fingerprint `json:"files,omitempty"`
	// Names holds every game that the parent has been shown, by id. History needs
	// the name of a game long after it is uninstalled.
	Names map[string]string `json:"names,omitempty"`
	// Ignored holds the game ids and program paths that the parent said are not games.
	Ignored []string `json:"ignored,omitempty"`
	// Scope is fixed at set-up, so that it cannot be used later to hide games. See [games.ScopeVar].
	Scope string `json:"scope,omitempty"`
}

// A Child is one player, with their own rules and recent use.
type Child struct {
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Account string        `json:"account"`
	PIN     pin.Hash      `json:"pin,omitzero"`
	Tries   pin.Tries     `json:"tries,omitzero"`
	NoChat  bool          `json:"no_chat,omitempty"`
	Apps    []string      `json:"apps,omitzero"` // the other apps that they may use; nil is all
	Rules   rules.Rules   `json:"rules"`
	Usage   rules.Usage   `json:"usage"`
	Quiz    quiz.Progress `json:"quiz,omitzero"`
	// Answer is the parent's latest grant or refusal, for the child's card.
	Answer Entry `json:"answer,omitzero"`
	// StoppedInPause says that the parent stopped this child after the family's
	// pause began. The later of the two decisions holds.
	StoppedInPause bool `json:"stopped_in_pause,omitempty"`
	// GraceAt is when a spent budget last brought a grace.
	GraceAt time.Time `json:"grace_at,omitzero"`
}

// A Run is a game that is running on an account.
type Run struct {
	referee.Run
	Account string `json:"account"`
	Game    string `json:"game"`
	Child   string `json:"child,omitempty"` // who was charged at the last tick, if anyone
	// PID and Started identify one of its processes, to know it again after a restart.
	PID     int   `json:"pid,omitempty"`
	Started int64 `json:"started,omitempty"`
	// Span is the stretch of history that the run is extending.
	Span Span `json:"span,omitzero"`
}

// A Span is an unbroken stretch of one game, within one day.
type Span struct {
	Day   rules.Date `json:"day"`
	Child string     `json:"child"`
	Game  string     `json:"game"`
	From  time.Time  `json:"from"`
	To    time.Time  `json:"to"`
}

// A Day is one child's tally for one date.
type Day struct {
	Date  rules.Date  `json:"date"`
	Child string      `json:"child"`
	Tally rules.Tally `json:"tally"`
}

// An Entry is something that happened, other than play.
type Entry struct {
	ID     int64         `json:"id"`
	At     time.Time     `json:"at"` // in the family's zone; the end, if it has a Length
	Kind   Kind          `json:"kind"`
	Child  string        `json:"child,omitempty"`
	Game   string        `json:"game,omitempty"`
	Length time.Duration `json:"length,omitempty"`
	Text   string        `json:"text,omitempty"`
	Count  int           `json:"count,omitempty"` // in the inbox, how many times it happened
}

// A Kind says what an [Entry] records, and what its Length and Text mean.
type Kind string

// What a child or a parent did.
const (
	Granted  Kind = "granted"  // Length
	Asked    Kind = "asked"    // for Length more; Text is the child's reason
	Declined Kind = "declined" // the parent said no to Length more
	Refused  Kind = "refused"  // Game was started while blocked; Text is the rules.Reason
	Closed   Kind = "closed"   // Game was closed when time ran out; Text is the rules.Reason
	Changed  Kind = "changed"  // Text is the parent's change, as they were shown it
	Chosen   Kind = "chosen"   // Child said that they are playing
	WrongPIN Kind = "wrong_pin"
	// Recovered records that the recovery code was used to set a new PIN.
	Recovered Kind = "recovered"
)

// What the guard found.
const (
	NewGame Kind = "new_game"
	Unknown Kind = "unknown" // the program at the path Text ran for Length

	Off     Kind = "off" // the computer was, for Length
	Asleep  Kind = "asleep"
	Stopped Kind = "stopped" // the guard was, for Length, while the computer ran
	Cut     Kind = "cut"     // the guard ended without warning Length ago, and the computer has restarted since
	Late    Kind = "late"    // the computer ran for Length before the guard started
	// Unprotected records that the service was removed, and that these records miss the Length that it ran.
	Unprotected Kind = "unprotected"

	ClockMoved Kind = "clock_moved" // by Length, which is negative for backwards
	AppEnded   Kind = "app_ended"   // without the PIN, and was restarted
	AppMissing Kind = "app_missing" // Game ran, or else the account named Text was used, with no app to give warnings
	LockedPlay Kind = "locked_play" // Game ran uncharged for Length behind a locked screen
	Stuck      Kind = "stuck"       // Game could not be closed

	Deleted  Kind = "deleted"  // the database was, and the spare copy took over
	Damaged  Kind = "damaged"  // likewise
	Replaced Kind = "replaced" // by an older one, likewise
	Lost     Kind = "lost"     // both copies were destroyed
	Unsaved  Kind = "unsaved"  // saving fails; Text is the cause
)
