package family

import (
	"reflect"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
)

// Joined adds a child, or brings back one who was removed. A name is one child,
// so computers that each add a Mia end up with one, who has all her history.
type Joined struct {
	Name string `json:"name"`
}

func (b Joined) fold(s *State, f Fact) {
	c := s.Child(f.Child)
	if c == nil {
		if c = s.Named(b.Name); c == nil {
			s.Children = append(s.Children, Child{Name: b.Name, Former: true})
			c = &s.Children[len(s.Children)-1]
		}
		c.IDs = append(slices.Clip(c.IDs), f.Child)
	}
	if c.Former {
		*c = Child{IDs: c.IDs, Name: c.Name}
		c.edit(rules.Games, func(r *rules.Rules) { r.Games = s.EveryChild })
	}
}

// Renamed changes a child's name.
type Renamed struct {
	Was string `json:"was"`
	Now string `json:"now"`
}

func (b Renamed) fold(s *State, f Fact) {
	c := s.Child(f.Child)
	if c == nil {
		return
	}
	s.set(f, &c.Name, b.Was, b.Now)
	// No computer lets two children have one name, so they met through a merge, and are one.
	twin := s.find(func(o Child) bool {
		return !o.Former && !c.Former && !o.Is(f.Child) && strings.EqualFold(o.Name, b.Now)
	})
	if twin != nil {
		id := twin.ID()
		c.IDs = slices.Concat(c.IDs, twin.IDs)
		s.Children = slices.DeleteFunc(s.Children, func(o Child) bool { return o.ID() == id })
	}
}

// Left removes a child, with their rules and their PIN. Their history stays.
type Left struct{}

func (Left) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) {
		*c = Child{IDs: c.IDs, Name: c.Name, Former: true}
		s.Inbox = slices.DeleteFunc(s.Inbox, func(it Item) bool { return c.Is(it.Child) })
	})
}

// A Look is how a child likes their own screen.
type Look struct {
	Picture string `json:"picture,omitempty"`
	Colour  string `json:"colour,omitempty"`
	// Countdown keeps the time left above a game throughout, and not only at the end.
	Countdown bool `json:"countdown,omitempty"`
}

// Pictures lists those that a child can have, by the names of their icons.
func Pictures() []string {
	return []string{"cat", "rocket", "dog", "star", "car", "crown", "bug", "flame", "gem", "heart", "leaf", "swords"}
}

// Colours lists those that a child can have.
func Colours() []string {
	return []string{"violet", "teal", "orange", "pink", "blue", "green", "purple", "grey"}
}

// LookSet is a child's own choice.
type LookSet struct{ Look }

func (b LookSet) fold(s *State, f Fact) { s.concerning(f, func(c *Child) { c.Look = b.Look }) }

// ChatSet says whether a child may talk to a model.
type ChatSet struct {
	Off bool `json:"off"`
}

func (b ChatSet) fold(s *State, f Fact) { s.concerning(f, func(c *Child) { c.NoChat = b.Off }) }

// AppsSet changes which other apps a child may use. Nil is all of them.
type AppsSet struct {
	Was []string `json:"was"`
	Now []string `json:"now"`
}

func (b AppsSet) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) { s.set(f, &c.Apps, b.Was, b.Now) })
}

// ZoneSet changes the family's time zone.
type ZoneSet struct {
	Was string `json:"was"`
	Now string `json:"now"`
}

func (b ZoneSet) fold(s *State, f Fact) { s.set(f, &s.Zone, b.Was, b.Now) }

// set gives a field its new value. If it held neither that nor the old one, then
// another computer changed it meanwhile, and the parent is told which change holds.
func (s *State) set(f Fact, field, was, now any) {
	held := reflect.ValueOf(field).Elem()
	if !reflect.DeepEqual(held.Interface(), was) && !reflect.DeepEqual(held.Interface(), now) {
		s.overrode(f)
	}
	held.Set(reflect.ValueOf(now))
}

// A Lock is one of the family's secrets: the parent's PIN, the recovery code, or a child's PIN.
type Lock struct {
	Child    ID   `json:"child,omitempty"`
	Recovery bool `json:"code,omitempty"`
}

// Hash returns what opens a lock, which is zero if nothing does.
func (s *State) Hash(l Lock) pin.Hash {
	if h := s.hashOf(l); h != nil {
		return *h
	}
	return pin.Hash{}
}

func (s *State) hashOf(l Lock) *pin.Hash {
	switch c := s.Child(l.Child); {
	case c != nil:
		return &c.PIN
	case l.Child != "":
		return nil
	case l.Recovery:
		return &s.Recovery
	}
	return &s.PIN
}

// SecretSet changes what opens a lock. No backup holds it,
// so the history has [SecretChanged] beside it.
type SecretSet struct {
	Lock Lock     `json:"lock"`
	Hash pin.Hash `json:"hash,omitzero"`
}

func (b SecretSet) fold(s *State, _ Fact) {
	if h := s.hashOf(b.Lock); h != nil {
		*h = b.Hash
	}
}

// SecretChanged tells the history that a lock has a new secret, or none.
type SecretChanged struct {
	record
	Lock    Lock `json:"lock"`
	Removed bool `json:"removed,omitempty"`
}
