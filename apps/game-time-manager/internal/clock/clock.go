// Package clock keeps a time that setting the computer's clock does not move.
//
// While the computer is on, time advances by its uptime, which nobody can set.
// Only across a restart must the wall clock be taken on trust, and that trust
// shrinks once the clock has been caught being moved.
package clock

import "time"

// A Reading is what the computer's clocks show at one moment.
type Reading struct {
	Wall   time.Time     `json:"wall"`
	Uptime time.Duration `json:"uptime"` // since boot, with sleep
	Awake  time.Duration `json:"awake"`  // since boot, without sleep
	Boot   string        `json:"boot"`   // differs after each restart of the computer
	// Login differs after each sign-in, where signing out ends a user's programs.
	Login string `json:"login,omitempty"`
}

const (
	tolerance = 2 * time.Minute // a smaller difference is drift
	day       = 24 * time.Hour
	// The longest times switched off that are believed: ordinarily, and while a
	// change of the clock awaits the parent's answer.
	longestOff     = 400 * day
	longestOffWary = 36 * time.Hour
)

// A Clock is the trusted time. The zero Clock believes its first reading.
type Clock struct {
	Now  time.Time `json:"now"`
	Last Reading   `json:"last"`
	// Skew is how far the wall clock was ahead of Now when that was last reported.
	Skew time.Duration `json:"skew,omitempty"`
	// Wary is set by a change of the wall clock, until the parent has answered.
	Wary bool `json:"wary,omitempty"`
	// Adrift is set when the computer started with a clock in the past, as with
	// a flat battery. The time it was off, up to this long, is then learnt when
	// the clock is put right.
	Adrift time.Duration `json:"adrift,omitempty"`
}

// A Step is what happened between two readings.
type Step struct {
	Elapsed time.Duration // how far Now moved
	// Awake is how long the computer ran. It is zero across a restart or a new sign-in.
	Awake     time.Duration
	Restarted bool
	Booted    time.Duration // after a restart, how long the computer had run before this reading
	Moved     time.Duration // how far the wall clock was set forward, or back, and not believed
}

// Advance takes a new reading. Now never goes back.
func (c *Clock) Advance(r Reading) Step {
	r.Wall = r.Wall.Round(0).UTC() // without Go's own monotonic reading
	before, last := c.Now, c.Last
	c.Last = r
	var step Step
	switch {
	case before.IsZero():
		c.Now = r.Wall
		return step
	case r.Boot != last.Boot || r.Uptime < last.Uptime:
		step.Restarted = true
		c.restart(r.Wall)
		step.Booted = min(r.Awake, c.Now.Sub(before))
	default:
		c.run(r.Wall, r.Uptime-last.Uptime)
		if step.Restarted = r.Login != last.Login; !step.Restarted {
			step.Awake = max(0, min(r.Awake-last.Awake, c.Now.Sub(before)))
		}
	}
	step.Elapsed = c.Now.Sub(before)
	skew := r.Wall.Sub(c.Now)
	switch moved := skew - c.Skew; {
	case skew.Abs() <= tolerance:
		c.Skew = 0
	case moved.Abs() > tolerance:
		step.Moved, c.Skew, c.Wary = moved, skew, true
	}
	return step
}

func (c *Clock) run(wall time.Time, elapsed time.Duration) {
	c.Now = c.Now.Add(elapsed)
	switch ahead := wall.Sub(c.Now); {
	case ahead.Abs() <= tolerance:
		// Drift is followed slowly, so that many small steps add up to nothing.
		c.Now = c.Now.Add(max(-elapsed/1000, min(ahead, elapsed/1000)))
	case ahead > 0 && ahead <= c.Adrift:
		c.Now, c.Adrift = wall, 0
	}
}

// restart works out how long the computer was off. A wall clock that was wrong
// may still be as wrong, or may have been put right meanwhile.
func (c *Clock) restart(wall time.Time) {
	early, late := wall, wall.Add(-c.Skew)
	if late.Before(early) {
		early, late = late, early
	}
	// Within a day the later guess is the safe one, as bedtime comes no later.
	// Beyond a day the earlier is, as no budget is refilled.
	guesses := []time.Time{early, late}
	if c.Skew.Abs() < day {
		guesses = []time.Time{late, early}
	}
	longest := longestOff
	if c.Wary {
		longest = longestOffWary
	}
	c.Adrift = 0
	for _, guess := range guesses {
		if off := guess.Sub(c.Now); off >= -tolerance && off <= longest {
			c.Now = c.Now.Add(max(off, 0))
			return
		}
	}
	if wall.Before(c.Now) && (!c.Wary || c.Skew == 0) {
		c.Adrift = longest
	}
}

// Accept takes the parent's word that the wall clock is right.
func (c *Clock) Accept() { *c = Clock{Now: c.Last.Wall, Last: c.Last} }
