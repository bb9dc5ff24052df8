// Package rules decides whether a child may play, and for how long. It is
// pure: the time and the child's usage are given to it.
package rules

import (
	"maps"
	"slices"
	"time"
)

// Rules are one child's limits. A nil limit is no limit, and 0 minutes is no play.
type Rules struct {
	Weekly *int    `json:"weekly,omitempty"` // minutes
	Daily  [7]*int `json:"daily"`            // minutes, Monday first
	// CarryOver is the most minutes that the [Bank] holds. Zero is no bank.
	CarryOver int `json:"carry_over,omitempty"`

	Hours        Hours `json:"hours,omitempty"`
	WeekendHours Hours `json:"weekend_hours,omitempty"`
	// DayHours are those of a weekday that has its own. Nil follows the two above, and an empty list is no play.
	DayHours [7]Hours `json:"day_hours,omitzero"`
	// Bedtime is for the nights before a school day. One earlier than Wake is after midnight.
	Bedtime        *Clock `json:"bedtime,omitempty"`
	WeekendBedtime *Clock `json:"weekend_bedtime,omitempty"`
	Wake           Clock  `json:"wake"`

	// After BreakAfter minutes of play comes a break of BreakFor minutes. Zero is no breaks.
	BreakAfter int `json:"break_after,omitempty"`
	BreakFor   int `json:"break_for,omitempty"`

	Games      map[string]GameRule `json:"games,omitempty"` // by the game's id
	Exceptions []Exception         `json:"exceptions,omitempty"`
	// StoppedUntil is set by a parent's "stop now", as for dinner.
	StoppedUntil time.Time `json:"stopped_until,omitzero"`
	Tonight      Tonight   `json:"tonight,omitzero"`

	GraceSeconds int `json:"grace_seconds"` // to save, once time is up
	CloseSeconds int `json:"close_seconds"` // between asking a game to close and forcing it

	// SchoolOpen, for the screen, leaves it unlocked while something that is for school is in front.
	SchoolOpen bool `json:"school_open,omitempty"`

	QuizLevel   int `json:"quiz_level"`   // a school grade, or 8 for contest style
	QuizMinutes int `json:"quiz_minutes"` // the most that can be earned in a day
}

// A GameRule treats one game differently. A banned game has neither of the other two.
type GameRule struct {
	Banned bool `json:"banned,omitempty"`
	// Free play uses no budget. Hours, bedtime and a grounding still hold.
	Free  bool `json:"free,omitempty"`
	Daily int  `json:"daily,omitempty"` // minutes
}

// Choice is "counted", "free" or "banned".
func (g GameRule) Choice() string {
	switch {
	case g.Banned:
		return "banned"
	case g.Free:
		return "free"
	}
	return "counted"
}

// An Exception replaces the rules from one date to another, both included.
type Exception struct {
	From Date `json:"from"`
	To   Date `json:"to"`
	// Grounded allows no play at all. Otherwise it is a holiday: each day has
	// Minutes, outside the weekly budget, with the weekend's hours and bedtime.
	Grounded bool   `json:"grounded,omitempty"`
	Minutes  int    `json:"minutes,omitempty"`
	Note     string `json:"note,omitempty"`
}

// Kind is "holiday" or "grounding".
func (e Exception) Kind() string {
	if e.Grounded {
		return "grounding"
	}
	return "holiday"
}

// Clashes reports whether two exceptions of one kind share a day.
func (e Exception) Clashes(o Exception) bool {
	return e.Grounded == o.Grounded && e.From <= o.To && o.From <= e.To
}

// Default returns the rules of a child for whom nothing was chosen.
func Default() Rules {
	return Rules{Weekly: new(120), Wake: 7 * 60, GraceSeconds: 60, CloseSeconds: 10, QuizLevel: 3, QuizMinutes: 15}
}

// Clone returns rules whose games and exceptions can be edited without changing r.
func (r Rules) Clone() Rules {
	games := make(map[string]GameRule)
	maps.Copy(games, r.Games)
	r.Games, r.Exceptions = games, slices.Clone(r.Exceptions)
	return r
}

// ExceptionOn returns the exception that covers a date, if any. A grounding beats a holiday.
func (r Rules) ExceptionOn(d Date) (found Exception, ok bool) {
	for _, e := range r.Exceptions {
		if e.From <= d && d <= e.To && !found.Grounded {
			found, ok = e, true
		}
	}
	return found, ok
}

// Holiday reports whether a date is one.
func (r Rules) Holiday(d Date) bool {
	e, ok := r.ExceptionOn(d)
	return ok && !e.Grounded
}

// DailyOn returns a date's budget in minutes, or nil.
func (r Rules) DailyOn(d Date) *int {
	if e, ok := r.ExceptionOn(d); ok {
		return &e.Minutes
	}
	return r.Daily[d.Weekday()]
}
