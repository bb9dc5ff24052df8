package guard

import (
	"cmp"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

type childMinutes struct {
	Child   string `json:"child"`
	Minutes int    `json:"minutes"`
}

func checkMinutes(n int) error {
	return rules.Within(n, 1, rules.DayMinutes, "Give a number of minutes from ${min} to ${max}, not ${n}.")
}

func (c *call) grant(args childMinutes) (change, error) {
	child, err := c.whose(args.Child)
	if err := cmp.Or(err, checkMinutes(args.Minutes)); err != nil {
		return change{}, err
	}
	today := rules.DateOf(c.now())
	if given := child.Usage.Days[today].Granted; given+minutes(args.Minutes) > minutes(rules.DayMinutes) {
		return change{}, refuse("${name} was already given ${given} today, and a day has only 24 hours.", vars{"name": child.Name, "given": c.length(given)})
	}
	summary := c.say("${name} gets ${length} more today.", vars{"name": child.Name, "length": c.minutes(args.Minutes)})
	if v := rules.Decide(child.Rules, child.Usage, "", c.now()); v.Blocked() && v.Reason != rules.DaySpent && v.Reason != rules.WeekSpent {
		summary = c.sentences(summary, c.say("It cannot be used just now (${cause}); to allow play anyway, pause the limits.", vars{"cause": c.cause(v.Reason)}))
	}
	request, asked := c.request(child)
	answered := asked && minutes(args.Minutes) >= request.Length
	if asked && !answered {
		summary = c.sentences(summary, c.say("Their request for ${length} is still waiting.", vars{"length": c.length(request.Length)}))
	}
	return change{summary: summary, apply: func() {
		child.Usage.Edit(today, func(t *rules.Tally) { t.Granted += minutes(args.Minutes) })
		c.store.RecordDay(child, today)
		child.Answer = c.note(ledger.Entry{Kind: ledger.Granted, Child: child.ID, Length: minutes(args.Minutes)})
		if answered {
			c.dismiss(request)
		}
	}}, nil
}
