package changes

import (
	"cmp"
	"slices"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/internal/phrase"
)

// Special is a holiday or a grounding.
type Special struct {
	OneChild
	Kind    string `json:"kind" is:"required" one_of:"holiday grounding"`
	From    string `json:"from" about:"YYYY-MM-DD; default: today"`
	To      string `json:"to" about:"The last day"`
	Minutes *int   `json:"minutes" reads:"duration"`
	Note    string `json:"note"`
}

// AddSpecial sets some special days.
func (p Planner) AddSpecial(args Special) (Plan, error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err != nil {
		return Plan{}, err
	}
	e := rules.Exception{From: p.Today(), Grounded: args.Kind == "grounding", Note: family.OneLine(args.Note)}
	err = parseInto(&e.From, args.From, rules.ParseDate)
	e.To = e.From
	switch err = cmp.Or(err, parseInto(&e.To, args.To, rules.ParseDate)); {
	case err != nil:
	case e.To < p.Today() && e.From <= e.To:
		err = phrase.New("${date} is already past. Choose today or a later day.", "date", p.Date(e.To))
	case !e.Grounded && args.Minutes == nil:
		err = phrase.New("Say how many minutes a day the holiday has.")
	case !e.Grounded:
		e.Minutes = *args.Minutes
	}
	r := child.Rules.Clone()
	r.Exceptions = append(slices.DeleteFunc(r.Exceptions, func(o rules.Exception) bool { return o.To < p.Today().Add(-family.DaysKept) }), e)
	plan := p.told(family.Draft{Child: child.ID, Body: family.ExceptionAdded{Exception: e}})
	plan.Then = screens.PageOf("time", child)
	return plan, cmp.Or(err, r.Check(), CheckReason(e.Note))
}

// SpecialDay finds a holiday or a grounding by one of its days.
type SpecialDay struct {
	OneChild
	Date string `json:"date" about:"YYYY-MM-DD; default: today"`
	Kind string `json:"kind" one_of:"holiday grounding" about:"Needed if both cover the date"`
}

// RemoveSpecial ends some special days.
func (p Planner) RemoveSpecial(args SpecialDay) (Plan, error) {
	child, err := p.Whose(p.Actor, args.Child)
	day := p.Today()
	if err := cmp.Or(err, parseInto(&day, args.Date, rules.ParseDate)); err != nil {
		return Plan{}, err
	}
	named := slices.DeleteFunc(slices.Clone(child.Rules.Exceptions), func(e rules.Exception) bool {
		return day < e.From || e.To < day || args.Kind != "" && args.Kind != e.Kind()
	})
	switch v := []any{"name", child.Name, "date", p.Date(day)}; {
	case len(named) > 1:
		return Plan{}, phrase.New("${name} has both on ${date}. Say which kind to remove: holiday or grounding.", v...)
	case len(named) == 0 && args.Kind != "":
		return Plan{}, phrase.New("${name} has no special day of that kind on ${date}.", v...)
	case len(named) == 0:
		return Plan{}, phrase.New("${name} has no holiday or grounding on ${date}.", v...)
	}
	e := named[0]
	plan := p.told(family.Draft{Child: child.ID, Body: family.ExceptionRemoved{Exception: e}})
	// Days already played as a holiday must not now count against the week.
	if yesterday := p.Today().Add(-1); e.From <= yesterday && yesterday < e.To {
		e.To = yesterday
		plan.note(child.ID, family.ExceptionAdded{Exception: e})
	}
	plan.Then = screens.PageOf("time", child)
	return plan, nil
}
