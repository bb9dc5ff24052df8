package family

import (
	"reflect"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
)

// DaysKept is how far back the state looks. Enforcement needs this week only, and older days are in the history.
const DaysKept = 14

// RulesSet changes the standing rules of one budget. Only the fields that differ
// between Was and Now are set, so a new bedtime from one computer and a new
// weekly limit from another both hold.
type RulesSet struct {
	Budget rules.Budget `json:"budget"`
	Was    rules.Rules  `json:"was"`
	Now    rules.Rules  `json:"now"`
}

// SetRules drafts a change of a child's standing rules.
func SetRules(child ID, b rules.Budget, was, now rules.Rules) Draft {
	return Draft{Child: child, Body: RulesSet{b, standing(was), standing(now)}}
}

// standing leaves out of rules what has facts of its own.
func standing(r rules.Rules) rules.Rules {
	r.Games, r.Exceptions, r.StoppedUntil, r.Tonight = nil, nil, time.Time{}, rules.Tonight{}
	return r
}

func (b RulesSet) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) {
		c.edit(b.Budget, func(r *rules.Rules) {
			s.setChanged(f, reflect.ValueOf(r).Elem(), reflect.ValueOf(b.Was), reflect.ValueOf(b.Now))
			if b.Was.BreakAfter != b.Now.BreakAfter || b.Was.BreakFor != b.Now.BreakFor {
				r.BreakAfter, r.BreakFor = b.Now.BreakAfter, b.Now.BreakFor // neither means anything alone
			}
		})
	})
}

// setChanged goes through the rules field by field, and through a week day by day.
func (s *State) setChanged(f Fact, held, was, now reflect.Value) {
	switch {
	case reflect.DeepEqual(was.Interface(), now.Interface()):
	case held.Type() == reflect.TypeFor[rules.Rules]():
		for i := range held.NumField() {
			s.setChanged(f, held.Field(i), was.Field(i), now.Field(i))
		}
	case held.Kind() == reflect.Array:
		for i := range held.Len() {
			s.setChanged(f, held.Index(i), was.Index(i), now.Index(i))
		}
	default:
		s.set(f, held.Addr().Interface(), was.Interface(), now.Interface())
	}
}

// GameRuleSet changes how one game is treated for a child. With no child it is
// for those who join later, and for all who had the same rule as those would,
// which takes in a child whom another computer added meanwhile.
type GameRuleSet struct {
	Game string         `json:"game"`
	Was  rules.GameRule `json:"was"`
	Now  rules.GameRule `json:"now"`
}

func (b GameRuleSet) fold(s *State, f Fact) {
	edit := func(all *map[string]rules.GameRule) {
		rule := (*all)[b.Game]
		s.set(f, &rule, b.Was, b.Now)
		if *all = with(*all, b.Game, rule); rule == (rules.GameRule{}) {
			delete(*all, b.Game)
		}
	}
	if f.Child == "" {
		edit(&s.EveryChild)
	}
	for i := range s.Children {
		if c := &s.Children[i]; c.Is(f.Child) || f.Child == "" && c.Rules[rules.Games].Games[b.Game] == b.Was {
			c.edit(rules.Games, func(r *rules.Rules) { edit(&r.Games) })
		}
	}
}

// ExceptionAdded sets a holiday or a grounding.
type ExceptionAdded struct{ rules.Exception }

func (b ExceptionAdded) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) {
		c.edit(rules.Games, func(r *rules.Rules) {
			// Last week's holidays still explain last week's play; older ones can go.
			old := rules.DateOf(f.At).Add(-DaysKept)
			r.Exceptions = append(slices.DeleteFunc(r.Exceptions, func(e rules.Exception) bool {
				if e.Clashes(b.Exception) && e != b.Exception {
					s.overrode(f)
				}
				return e.Clashes(b.Exception) || !f.Quiet && e.To < old
			}), b.Exception)
		})
	})
}

// ExceptionRemoved ends a holiday or a grounding.
type ExceptionRemoved struct{ rules.Exception }

func (b ExceptionRemoved) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) {
		c.edit(rules.Games, func(r *rules.Rules) {
			r.Exceptions = slices.DeleteFunc(r.Exceptions, func(e rules.Exception) bool { return e == b.Exception })
		})
	})
}

// Paused lifts the limits from every child. A zero Until ends that.
type Paused struct {
	Until time.Time `json:"until,omitzero"`
}

func (b Paused) fold(s *State, _ Fact) {
	s.PausedUntil = b.Until
	for i := range s.Children {
		s.Children[i].StoppedInPause = false
	}
}

// PlayStopped stops one child, as for dinner. A zero Until ends that.
type PlayStopped struct {
	Until   time.Time `json:"until,omitzero"`
	InPause bool      `json:"in_pause,omitempty"` // see [Child.StoppedInPause]
}

func (b PlayStopped) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) {
		c.StoppedInPause = b.InPause
		c.edit(rules.Games, func(r *rules.Rules) { r.StoppedUntil = b.Until })
	})
}

// BedtimeMoved moves one child's bedtime for one night. The zero value ends that.
type BedtimeMoved struct{ rules.Tonight }

func (b BedtimeMoved) fold(s *State, f Fact) {
	s.concerning(f, func(c *Child) { c.edit(rules.Games, func(r *rules.Rules) { r.Tonight = b.Tonight }) })
}
