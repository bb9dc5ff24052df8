// Package changes checks what a parent asks for, and plans it: the facts that it
// would add, and the words for them. It has no way to make a change, so the
// preview that a parent confirms is of the very thing that the engine then applies.
package changes

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
)

// A Planner plans one caller's changes to one snapshot.
type Planner struct {
	screens.Viewer
	// Form holds what each input showed, if a form of the guard's own made the call.
	Form map[string]string
	// Scripted is true for a command, which has no button to slip on.
	Scripted bool
	PINCost  pin.Cost
}

// A Plan is a change, and what a parent is told of it.
type Plan struct {
	household.Change
	Summary string
	// Warning, if set, says what the change replaces or removes. Whoever the caller is, they are asked first.
	Warning string
	Verb    string       // on the button that confirms, where the one that was pressed will not do
	Then    screens.Page // to show afterwards
}

func (p *Plan) add(child family.ID, body family.Body) {
	p.Drafts = append(p.Drafts, family.Draft{Child: child, Body: body})
}

// note adds a fact that the history leaves out.
func (p *Plan) note(child family.ID, body family.Body) {
	p.Drafts = append(p.Drafts, family.Draft{Child: child, Body: body, Quiet: true})
}

// told plans facts whose own words are all there is to say.
func (p Planner) told(drafts ...family.Draft) Plan {
	return Plan{Change: household.Change{Drafts: drafts}, Summary: p.Change(drafts)}
}

// removal is the warning for one, which a script does without.
func (p Planner) removal(warning string) string {
	if p.Scripted {
		return ""
	}
	return warning
}

// OneChild is the argument of a tool that is about one child.
type OneChild struct {
	Child string `json:"child" about:"The child's name; optional with one child"`
}

// Span is the argument of a tool that takes a length of time.
type Span struct {
	Minutes int `json:"minutes" is:"required unchecked" reads:"duration"`
}

// Under is the argument that names a budget.
type Under struct {
	Budget rules.Budget `json:"budget" one_of:"games video screen"`
}

// Which returns the budget, which is games unless another is named.
func (u Under) Which() rules.Budget { return cmp.Or(u.Budget, rules.Games) }

// Gift is time under some budget.
type Gift struct {
	ChildSpan
	Under
}

// ChildSpan is a [Span] for one child.
type ChildSpan struct {
	OneChild
	Span
}

func (s Span) check() error {
	return rules.Within(s.Minutes, 1, rules.DayMinutes, "Give a number of minutes from ${min} to ${max}, not ${n}.")
}

func (s Span) length() time.Duration { return time.Duration(s.Minutes) * time.Minute }

// CheckReason refuses a reason that is too long to show.
func CheckReason(reason string) error {
	return rules.Within(utf8.RuneCountInString(reason), 0, 200, "Keep the reason to ${max} letters.")
}

func parseInto[T any](field *T, text string, parse func(string) (T, error)) (err error) {
	if strings.TrimSpace(text) != "" {
		*field, err = parse(text)
	}
	return err
}
