package household

import (
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
)

// An Actor is who a call comes from.
type Actor struct {
	Account string // as the OS vouches for it
	Parent  bool   // they have given the PIN
	Via     string // as in [family.Origin]
}

// A Change is a parent's decision that has been checked but not yet made. It is
// only data, so the preview that the parent confirms is of the very thing that is then done.
type Change struct {
	Drafts []family.Draft
	// Programs say where games that the drafts add are, on this computer.
	Programs []games.Game
}

// With returns both changes as one.
func (c Change) With(more Change) Change {
	return Change{slices.Concat(c.Drafts, more.Drafts), slices.Concat(c.Programs, more.Programs)}
}

// A Notice is something to tell whoever is playing.
type Notice struct {
	Call    referee.Call // Warn, Grace or Close
	Game    string       // its name
	Budget  rules.Budget
	Verdict rules.Verdict
	Left    time.Duration // of a grace
}
