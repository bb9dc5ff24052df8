package rules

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

// Initial returns the rules of a child for whom nothing was chosen. Only games
// are limited before a parent says so.
func (b Budget) Initial() Rules {
	r := Default()
	if b != Games {
		r.Weekly = nil
	}
	return r
}

// A Kind says what an activity, a program or a site, is for.
type Kind string

// The kinds.
const (
	Game     Kind = ""
	Watching Kind = "video"
	School   Kind = "school"
)

// Budget returns what pays for an activity of this kind. Nothing pays for school.
func (k Kind) Budget() (b Budget, counted bool) {
	if k == Watching {
		return Video, true
	}
	return Games, k != School
}
