// Package referee decides what happens to a running game: warnings, one grace
// to save, a polite close, then force. It touches no process itself.
package referee

import (
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	// A game that should never have started has nothing to save, so it is forced sooner.
	refusedWait = 1500 * time.Millisecond
	// A game that outlives force by this long cannot be closed.
	stuckAfter = 10 * time.Second
)

// A Run is one game on one account, from when it is first seen until none of
// its processes is left. It is saved, so that a restart brings no second grace.
type Run struct {
	// Admitted is set once the game has run while it was allowed to.
	Admitted bool          `json:"admitted,omitempty"`
	Warned   time.Duration `json:"warned,omitempty"` // the last warning given
	CloseAt  time.Time     `json:"close_at,omitzero"`
	ForceAt  time.Time     `json:"force_at,omitzero"`
	Stuck    bool          `json:"stuck,omitempty"`
}

// A Call is the referee's decision for one tick.
type Call int

// The calls, in the order they come.
const (
	PlayOn Call = iota
	Warn        // time will be up soon
	Grace       // time is up: save now
	Close       // ask the game to close
	Force       // end it
	Stuck       // force does not work: keep trying, and tell the parent
)

// Timing is how patient the referee is with a game that was admitted.
type Timing struct{ Grace, Close time.Duration }

// Judge moves a run on to now.
func (r *Run) Judge(v rules.Verdict, t Timing, now time.Time) Call {
	if !v.Blocked() {
		*r = Run{Admitted: true, Warned: r.Warned}
		return r.warn(v.Left)
	}
	if r.CloseAt.IsZero() {
		if r.CloseAt = now; r.Admitted && t.Grace > 0 {
			r.CloseAt = now.Add(t.Grace)
			return Grace
		}
	}
	switch {
	case now.Before(r.CloseAt):
		return PlayOn
	case r.ForceAt.IsZero():
		if r.ForceAt = now.Add(refusedWait); r.Admitted {
			r.ForceAt = now.Add(t.Close)
		}
		return Close
	case now.Before(r.ForceAt):
		return PlayOn
	case !r.Stuck && now.Sub(r.ForceAt) >= stuckAfter:
		r.Stuck = true
		return Stuck
	}
	return Force
}

// warn speaks once on passing each of 15, 5 and 1 minutes. More time starts them afresh.
func (r *Run) warn(left time.Duration) Call {
	var mark time.Duration
	for _, m := range []time.Duration{15 * time.Minute, 5 * time.Minute, time.Minute} {
		if left <= m {
			mark = m
		}
	}
	last := r.Warned
	if r.Warned = mark; mark != 0 && (last == 0 || mark < last) {
		return Warn
	}
	return PlayOn
}

// Ending reports whether the game is in its grace or being closed.
func (r *Run) Ending() bool { return !r.CloseAt.IsZero() }

// Charged reports whether the run's time counts. The moments that a refused
// game takes to close do not, or trying it during a break would restart the break.
func (r *Run) Charged() bool { return r.Admitted || r.Stuck }
