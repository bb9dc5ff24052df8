// Package rules decides whether a child may play, and for how long. It is
// pure: the time and the child's usage are given to it.
package rules

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"agentforge/internal/phrase"
)

// Rules are one child's limits. A nil limit is no limit, and 0 minutes is no play.
type Rules struct {
	Weekly *int    `json:"weekly,omitempty"` // minutes
	Daily  [7]*int `json:"daily"`            // minutes, Monday first

	Hours        Hours `json:"hours,omitempty"`
	WeekendHours Hours `json:"weekend_hours,omitempty"`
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

	GraceSeconds int `json:"grace_seconds"` // to save, once time is up
	CloseSeconds int `json:"close_seconds"` // between asking a game to close and forcing it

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

// Presets names the sets of limits that [Rules.WithPreset] knows.
func Presets() []string { return []string{"simple", "young", "school", "teen", "weekends"} }

// WithPreset replaces the budgets, bedtimes and breaks. No preset names hours, so they stay.
func (r Rules) WithPreset(name string) (Rules, error) {
	set := func(weekly, schoolDay, weekend int, bedtime, weekendBedtime Clock, breakAfter int) {
		r.Weekly, r.Bedtime, r.WeekendBedtime = &weekly, &bedtime, &weekendBedtime
		r.Daily = [7]*int{&schoolDay, &schoolDay, &schoolDay, &schoolDay, &schoolDay, &weekend, &weekend}
		r.BreakAfter, r.BreakFor = breakAfter, 10
	}
	switch name {
	case "simple":
		r.Weekly, r.Daily, r.Bedtime, r.WeekendBedtime, r.BreakAfter, r.BreakFor = Default().Weekly, [7]*int{}, nil, nil, 0, 0
	case "young":
		set(240, 30, 60, 19*60+30, 20*60, 30)
	case "school":
		set(420, 60, 120, 20*60+30, 21*60+30, 60)
	case "teen":
		set(720, 90, 180, 22*60, 23*60, 90)
	case "weekends":
		set(240, 0, 120, 20*60+30, 21*60+30, 60)
	default:
		return r, phrase.New("There is no preset called “${name}”. Choose simple, young, school, teen or weekends.", "name", name)
	}
	return r, nil
}

// FollowsPreset reports whether the limits that a preset replaces are just as some preset has them.
func (r Rules) FollowsPreset() bool {
	return slices.ContainsFunc(Presets(), func(name string) bool {
		preset, _ := r.WithPreset(name)
		return reflect.DeepEqual(preset, r)
	})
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

func (r Rules) dayOff(d Date) bool { return d.Weekday() >= 5 || r.Holiday(d) }

// HoursOn returns the hours in which play is allowed on a date.
func (r Rules) HoursOn(d Date) Hours {
	if r.dayOff(d) {
		return r.WeekendHours
	}
	return r.Hours
}

// BedtimeOn returns the bedtime of the night after a date, or nil.
func (r Rules) BedtimeOn(d Date) *Clock {
	if r.dayOff(d.Add(1)) {
		return r.WeekendBedtime
	}
	return r.Bedtime
}

// DailyOn returns a date's budget in minutes, or nil.
func (r Rules) DailyOn(d Date) *int {
	if e, ok := r.ExceptionOn(d); ok {
		return &e.Minutes
	}
	return r.Daily[d.Weekday()]
}
