package changes

import (
	"cmp"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// Grant gives a child extra time for today or, with negative minutes, takes some away.
func (p Planner) Grant(args Gift) (plan Plan, err error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err == nil && args.Minutes < 0 {
		return p.take(child, args.Which(), Span{-args.Minutes})
	}
	if err := cmp.Or(err, args.check()); err != nil {
		return plan, err
	}
	if given := child.Under(args.Which()).Usage.Days[p.Today()].Granted; given+args.length() > rules.DayMinutes*time.Minute {
		return plan, phrase.New("${name} was already given ${given} today, and a day has only 24 hours.", "name", child.Name, "given", p.Length(given))
	}
	said := []string{p.About(args.Budget, p.Say("${name} gets ${length} more today.", "name", child.Name, "length", p.Minutes(args.Minutes)))}
	if v := p.StandingIn(child, args.Which()); v.Reason == rules.Bedtime && v.Blocked() {
		said = append(said, p.Say("It cannot be used just now (${cause}); to allow play anyway, move tonight's bedtime.", "cause", p.Cause(v.Reason)))
	} else if v.BlockedByMoreThanTime() {
		said = append(said, p.Say("It cannot be used just now (${cause}); to allow play anyway, pause the limits.", "cause", p.Cause(v.Reason)))
	}
	grant := family.Grant{Budget: args.Which(), Day: p.Today(), Length: args.length()}
	if request, asked := p.Request(child, args.Which()); asked && grant.Length >= request.Length {
		grant.Answers = request.ID
	} else if asked {
		said = append(said, p.Say("Their request for ${length} is still waiting.", "length", p.Length(request.Length)))
	}
	plan.add(child.ID, grant)
	plan.Summary = p.Sentences(said...)
	return plan, nil
}

// Take is [Planner.Grant] for a form, whose one field cannot be negative.
func (p Planner) Take(args Gift) (Plan, error) {
	if err := args.check(); err != nil {
		return Plan{}, err
	}
	args.Minutes = -args.Minutes
	return p.Grant(args)
}

// take takes extra time first, and then from the budgets, down to nothing.
func (p Planner) take(child *household.Child, b rules.Budget, span Span) (Plan, error) {
	a := child.Under(b)
	week, day := a.Rules.BudgetLeft(a.Usage, p.Today())
	extra := a.Usage.Days[p.Today()].Extra()
	switch left := min(week, day) + extra; {
	case left >= rules.Forever:
		return Plan{}, phrase.New("${name} has no limit today, so there is no time to take away. Stop play instead, or set a limit.", "name", child.Name)
	case left == 0:
		return Plan{Summary: p.Say("${name} has no time left to take away.", "name", child.Name)}, span.check()
	default:
		length := min(span.length(), left)
		plan := Plan{Summary: p.About(b, p.Say("${name} loses ${length}, which leaves ${left}.", "name", child.Name, "length", p.Length(length), "left", p.Length(left-length)))}
		plan.add(child.ID, family.Took{Budget: b, Day: p.Today(), Length: length, Extra: min(length, extra)})
		return plan, rules.Within(span.Minutes, 1, rules.WeekMinutes, "Give a number of minutes from ${min} to ${max}, not ${n}.")
	}
}

// Tonight is a bedtime for one night, or how far it moves.
type Tonight struct {
	OneChild
	Minutes int    `json:"minutes" reads:"duration" about:"Later by; negative for earlier"`
	Bedtime string `json:"bedtime" about:"Or the time itself"`
}

// MoveBedtime changes one child's bedtime for the coming night.
func (p Planner) MoveBedtime(args Tonight) (Plan, error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err != nil {
		return Plan{}, err
	}
	r := child.Rules
	evening := r.Evening(p.Now)
	at := r.BedtimeOn(evening)
	switch {
	case args.Bedtime != "":
		at, err = timeReader{p.Form != nil}.bedtime(args.Bedtime)
	case at == nil:
		err = phrase.New("${name} has no bedtime tonight. Give a time to set one.", "name", child.Name)
	default:
		err = rules.Within(max(args.Minutes, -args.Minutes), 1, 6*60, "Give a number of minutes from ${min} to ${max}, not ${n}.")
		from := r.SinceMorning(*at)
		if args.Minutes > 0 { // asked for after bedtime, it counts from now
			from = max(from, r.SinceMorning(rules.ClockOf(p.Now)))
		}
		at = new(from + rules.Clock(args.Minutes))
		if *at >= r.Wake+rules.Midnight || *at <= r.Wake {
			err = cmp.Or[error](err, phrase.New("That would move bedtime past ${time}, when the night ends.", "time", r.Wake))
		} else if *at > rules.Midnight {
			*at -= rules.Midnight
		}
	}
	if err != nil {
		return Plan{}, err
	}
	plan := p.told(family.Draft{Child: child.ID, Body: family.BedtimeMoved{Tonight: rules.Tonight{Date: evening, Bedtime: *at}}})
	if week, day := r.BudgetLeft(child.Usage, p.Today()); min(week, day)+child.Usage.Days[p.Today()].Extra() == 0 {
		plan.Summary = p.Sentences(plan.Summary, p.Say("They have no time left, so give some too if they are to play."))
	}
	return plan, nil
}
