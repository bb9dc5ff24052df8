package rules

import (
	"cmp"
)

// A Budget is a kind of time that has rules of its own.
type Budget string

// The budgets.
const (
	Games  Budget = "games"
	Video  Budget = "video"
	Screen Budget = "screen" // all use of an unlocked desktop, but school
)

// Budgets lists the budgets.
func Budgets() []Budget { return []Budget{Games, Video, Screen} }

// Other is empty for games, which is the budget that is meant where none is named.
func (b Budget) Other() Budget {
	if b == Games {
		return ""
	}
	return b
}

// Initial returns the rules of a child for whom nothing was chosen. Only games
// are limited before a parent says so.
func (b Budget) Initial() Rules {
	r := Default()
	if b != Games {
		r.Weekly = nil
	}
	return r
}

// Limits reports whether a parent has limited a budget at all.
func (r Rules) Limits() bool {
	return r.Weekly != nil || !r.savesWeeks() || len(r.Hours)+len(r.WeekendHours) > 0 || r.HasDayHours() ||
		r.Bedtime != nil || r.WeekendBedtime != nil || r.BreakAfter > 0
}

// Beside returns the rules of video or of the screen, with what a parent sets once
// for a child, and so among the rules for games. A holiday is like a Saturday. A
// stop or a grounding holds for video that is limited, and never locks the screen.
func (r Rules) Beside(games Rules, b Budget) Rules {
	r.Games, r.Exceptions = games.Games, nil
	if !r.Limits() {
		return r
	}
	for _, e := range games.Exceptions {
		if e.Minutes = *cmp.Or(r.Daily[5], r.Weekly, new(DayMinutes)); !e.Grounded || b == Video {
			e.Minutes = min(e.Minutes, DayMinutes)
			r.Exceptions = append(r.Exceptions, e)
		}
	}
	if b == Video {
		r.StoppedUntil = games.StoppedUntil
	}
	if t := games.Tonight; t.Date != "" && r.usualBedtime(t.Date) != nil {
		if r.Tonight = t; r.later() != games.later() {
			r.Tonight = Tonight{}
		}
	}
	return r
}

// A Kind says what an activity, a program or a site, is for.
type Kind string

// The kinds.
const (
	Game     Kind = ""
	Played   Kind = "game" // the same, where a parent has said so of what was another kind
	Watching Kind = "video"
	School   Kind = "school"
)

// IsGame reports whether an activity is play.
func (k Kind) IsGame() bool { return k == Game || k == Played }

// Budget returns what pays for an activity of this kind. Nothing pays for school.
func (k Kind) Budget() (b Budget, counted bool) {
	if k == Watching {
		return Video, true
	}
	return Games, k != School
}
