package household

import (
	"cmp"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
)

// The guard's own reasons, for when there are no child's rules to go by.
const (
	NoPlayer rules.Reason = "no_player"
	NoRules  rules.Reason = "set_up_lost"
)

// A Seat is one OS account's place at the computer. None of it is saved, so
// the choice of player and a parent's turn both end with a restart.
type Seat struct {
	Chosen      family.ID // the child who said they are playing
	ParentUntil time.Time // a parent is playing
	Closed      Closing
	// Attention takes a new value when the account's window should come to the front.
	Attention string

	Report     link.Report // the desktop server's last
	ReportedAt time.Time
}

// A Closing is the last game that the guard closed, for the child's card.
type Closing struct {
	Game    string
	Child   family.ID
	Verdict rules.Verdict
	At      time.Time
}

// Seat returns an account's seat.
func (s *Snapshot) Seat(account string) Seat { return *cmp.Or(s.Seats[account], &nobody) }

var nobody Seat

// Player returns the child at an account, or nil if it has none, or several and none chosen.
func (s *Snapshot) Player(account string) *Child {
	children := s.ChildrenOn(account)
	if len(children) == 1 {
		return children[0]
	}
	return s.among(children, s.Seat(account).Chosen)
}

// PlayerID is the id of [Snapshot.Player], or "".
func (s *Snapshot) PlayerID(account string) family.ID {
	if child := s.Player(account); child != nil {
		return child.ID
	}
	return ""
}

// ParentPlaysOn reports whether a parent has borrowed an account.
func (s *Snapshot) ParentPlaysOn(account string) bool {
	return s.Now.Before(s.Seat(account).ParentUntil)
}

// PausedFor reports whether the family's pause covers a child.
func (s *Snapshot) PausedFor(child *Child) bool {
	return s.Now.Before(s.Family.PausedUntil) && (!child.StoppedInPause || !s.Now.Before(child.Rules.StoppedUntil))
}

// PausedOn reports whether the pause covers whoever may be at an account. So a
// child who was stopped gains nothing by not saying who is playing.
func (s *Snapshot) PausedOn(account string) bool {
	if child := s.Player(account); child != nil {
		return s.PausedFor(child)
	}
	return s.Now.Before(s.Family.PausedUntil) && !slices.ContainsFunc(s.ChildrenOn(account), func(c *Child) bool { return !s.PausedFor(c) })
}

// Excused reports whether the parent has lifted the rules from an account for now.
func (s *Snapshot) Excused(account string) bool {
	return s.PausedOn(account) || s.ParentPlaysOn(account)
}

// Verdict judges a game, or with no id an ordinary one, for whoever is at an account.
func (s *Snapshot) Verdict(account, game string) rules.Verdict {
	child := s.Player(account)
	budget, counted := s.Library.BudgetOf(game)
	switch {
	case s.Device.Lost:
		return rules.Verdict{Reason: NoRules}
	case !counted || s.Excused(account) || len(s.ChildrenOn(account)) == 0:
		return rules.Verdict{Left: rules.Forever, Total: rules.Forever}
	case child == nil:
		return rules.Verdict{Reason: NoPlayer}
	}
	a := child.Under(budget)
	return rules.Foresee(a.Rules, a.Usage, game, s.Now)
}

// Standing judges an ordinary game by a child's own rules, whoever is at the screen.
func (s *Snapshot) Standing(child *Child) rules.Verdict {
	return rules.Foresee(child.Rules, child.Usage, "", s.Now)
}

// Playing names the games that a child is running.
func (s *Snapshot) Playing(child *Child) []string {
	names := []string{}
	for _, r := range s.Device.Runs {
		if s.PlayerID(r.Account) == child.ID && !s.ParentPlaysOn(r.Account) {
			names = append(names, s.GameName(r.Game))
		}
	}
	return names
}

// Spending reports whether a child's time left is going down.
func (s *Snapshot) Spending(child *Child) bool {
	return slices.ContainsFunc(s.Device.Runs, func(r *device.Run) bool { return r.Child == child.ID && !child.Rules.Games[r.Game].Free })
}

// A Hold sets the usual rules aside. Each has an end, so none can be left on by mistake.
type Hold struct {
	What  HoldKind
	Child *Child // whose play is stopped
	Until time.Time
}

// A HoldKind is named for the tool that begins it.
type HoldKind string

// The holds.
const (
	ParentsTurn HoldKind = "parent_plays"
	Pause       HoldKind = "pause"
	Stop        HoldKind = "stop_play"
)

// Holds lists those that are in force, as seen from an account.
func (s *Snapshot) Holds(account string) []Hold {
	all := []Hold{{What: ParentsTurn, Until: s.Seat(account).ParentUntil}, {What: Pause, Until: s.Family.PausedUntil}}
	for _, child := range s.Children {
		if !s.PausedFor(child) {
			all = append(all, Hold{Stop, child, child.Rules.StoppedUntil})
		}
	}
	return slices.DeleteFunc(all, func(h Hold) bool { return !s.Now.Before(h.Until) })
}

// Countdown returns what to show above an account's games, if anything: the
// last five minutes of the one that ends first, and then its time to save.
func (s *Snapshot) Countdown(account string) (c *link.Countdown) {
	within := 5 * time.Minute
	if child := s.Player(account); child != nil && child.Look.Countdown {
		within = rules.Forever - 1
	}
	for _, r := range s.Device.Runs {
		if r.Account != account {
			continue
		}
		left := s.Verdict(account, r.Game).Left
		if r.Ending() {
			left = r.CloseAt.Sub(s.Now)
		}
		if left > 0 && (left <= within || r.Ending()) && (c == nil || left < time.Duration(c.Seconds)*time.Second) {
			c = &link.Countdown{Seconds: int(left.Round(time.Second).Seconds()), Saving: r.Ending()}
		}
	}
	return c
}
