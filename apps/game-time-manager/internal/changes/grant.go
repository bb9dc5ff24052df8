package changes

import (
	"cmp"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// Grant gives a child extra time for today.
func (p Planner) Grant(args ChildSpan) (plan Plan, err error) {
	child, err := p.Whose(p.Actor, args.Child)
	if err := cmp.Or(err, args.check()); err != nil {
		return plan, err
	}
	if given := child.Usage.Days[p.Today()].Granted; given+args.length() > rules.DayMinutes*time.Minute {
		return plan, phrase.New("${name} was already given ${given} today, and a day has only 24 hours.", "name", child.Name, "given", p.Length(given))
	}
	said := []string{p.Say("${name} gets ${length} more today.", "name", child.Name, "length", p.Minutes(args.Minutes))}
	if v := p.Standing(child); v.BlockedByMoreThanTime() {
		said = append(said, p.Say("It cannot be used just now (${cause}); to allow play anyway, pause the limits.", "cause", p.Cause(v.Reason)))
	}
	grant := family.Grant{Budget: rules.Games, Day: p.Today(), Length: args.length()}
	if request, asked := p.Request(child); asked && grant.Length >= request.Length {
		grant.Answers = request.ID
	} else if asked {
		said = append(said, p.Say("Their request for ${length} is still waiting.", "length", p.Length(request.Length)))
	}
	plan.add(child.ID, grant)
	plan.Summary = p.Sentences(said...)
	return plan, nil
}
