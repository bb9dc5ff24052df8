package family

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/rules"
)

// MostChores is how many a family can have.
const MostChores = 30

// A Chore is something that a child can do for extra time, or must do before play.
type Chore struct {
	ID      ID     `json:"id"`
	Name    string `json:"name"`
	Minutes int    `json:"minutes"`
	Child   ID     `json:"child,omitempty"` // whose it is; "" is every child's
	// It can be claimed Times a day, or with Weekly, Times a week.
	Times  int  `json:"times"`
	Weekly bool `json:"weekly,omitempty"`
	AtOnce bool `json:"at_once,omitempty"` // it pays with no approval
	First  bool `json:"first,omitempty"`   // play waits until it has been done once
}

// Check refuses a chore that is out of range.
func (c Chore) Check() error {
	return cmp.Or(
		rules.Within(utf8.RuneCountInString(c.Name), 1, 60, "Give the chore a name of at most ${max} letters."),
		rules.Within(c.Minutes, 0, 240, "A chore can pay from ${min} to ${max} minutes, not ${n}."),
		rules.Within(c.Times, 1, 20, "A chore can be claimed from ${min} to ${max} times, not ${n}."))
}

// period returns the first day of the day or week that a date is in.
func (c Chore) period(d rules.Date) rules.Date {
	if c.Weekly {
		return d.Monday()
	}
	return d
}

// A Deed is one doing of a chore.
type Deed struct {
	Chore ID         `json:"chore"`
	Name  string     `json:"name"`
	Day   rules.Date `json:"day"` // on which it was claimed
}

// ChoreSet adds a chore, or changes one.
type ChoreSet struct{ Chore }

func (b ChoreSet) fold(s *State, _ Fact) {
	if i := slices.IndexFunc(s.Chores, func(c Chore) bool { return c.ID == b.ID }); i >= 0 {
		s.Chores[i] = b.Chore
	} else {
		s.Chores = append(s.Chores, b.Chore)
	}
}

// ChoreDropped removes a chore. A claim that waits can still be answered.
type ChoreDropped struct{ Chore }

func (b ChoreDropped) fold(s *State, _ Fact) {
	s.Chores = slices.DeleteFunc(s.Chores, func(c Chore) bool { return c.ID == b.ID })
}

// A Duty is how one child stands with one chore, in the day or week of some date.
type Duty struct {
	Chore
	Done    int
	Waiting bool      // a claim awaits the parent
	Last    time.Time // when it last paid
}

// Open reports whether the chore can be claimed.
func (d Duty) Open() bool { return !d.Waiting && d.Done < d.Times }

// Duties returns a child's chores as of a date.
func (s *State) Duties(child *Child, date rules.Date) (duties []Duty) {
	for _, chore := range s.Chores {
		if chore.Child == "" || child.Is(chore.Child) {
			duties = append(duties, s.duty(child, chore, date))
		}
	}
	return duties
}

func (s *State) duty(child *Child, chore Chore, date rules.Date) Duty {
	d := Duty{Chore: chore, Waiting: slices.ContainsFunc(s.Inbox, func(it Item) bool {
		return it.Chore == chore.ID && child.Is(it.Child) && chore.period(rules.DateOf(it.At)) == chore.period(date)
	})}
	for _, f := range counted(s.Given) {
		if g, ok := f.Body.(Grant); ok && g.For.Chore == chore.ID && child.Is(f.Child) && chore.period(g.For.Day) == chore.period(date) {
			d.Done, d.Last = d.Done+1, f.At
		}
	}
	return d
}

// Pay drafts the grant for a deed. Computers that are apart name the same turn at it, so it is paid once.
func (s *State) Pay(child *Child, deed Deed, length time.Duration, today rules.Date) Draft {
	chore := Chore{ID: deed.Chore}
	if i := slices.IndexFunc(s.Chores, func(c Chore) bool { return c.ID == deed.Chore }); i >= 0 {
		chore = s.Chores[i]
	}
	turn := fmt.Sprint(child.ID(), "/", chore.ID, "/", chore.period(deed.Day), "/", s.duty(child, chore, deed.Day).Done)
	return Draft{Child: child.ID(), Body: Grant{rules.Games, today, length, ID(turn), deed}}
}
