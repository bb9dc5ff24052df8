package guard

import (
	"cmp"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

// The parent's decisions about today. Each has an end, so none can be left on by mistake.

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
	return change{summary: summary, apply: func() {
		child.Usage.Edit(today, func(t *rules.Tally) { t.Granted += minutes(args.Minutes) })
		c.store.RecordDay(child, today)
		child.Answer = c.note(ledger.Entry{Kind: ledger.Granted, Child: child.ID, Length: minutes(args.Minutes)})
		if request, ok := c.request(child); ok {
			c.dismiss(request)
		}
	}}, nil
}

func (c *call) pause(args struct{ Minutes int }) (change, error) {
	if err := checkMinutes(args.Minutes); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("Nothing is counted or closed for any child until ${when}.", vars{"when": c.when(until)})
	return change{summary: summary, apply: func() { c.state.PausedUntil = until }}, nil
}

func (c *call) parentPlays(args struct{ Minutes int }) (change, error) {
	if err := checkMinutes(args.Minutes); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("Games on this account are yours until ${when}, or until the screen locks.", vars{"when": c.when(until)})
	return change{summary: summary, apply: func() {
		s := c.seat(c.from.account)
		s.parentUntil, s.chosen, s.askedAt = until, "", time.Time{}
	}}, nil
}

func (c *call) stopPlay(args childMinutes) (change, error) {
	child, err := c.whose(args.Child)
	if err := cmp.Or(err, checkMinutes(args.Minutes)); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("${name} gets time to save, and then cannot play until ${when}.", vars{"name": child.Name, "when": c.when(until)})
	return change{summary: summary, apply: func() { child.Rules.StoppedUntil, c.state.PausedUntil = until, time.Time{} }}, nil
}

func (c *call) resume(none) (change, error) {
	return change{summary: c.say("The usual rules apply again.", nil), apply: func() {
		c.state.PausedUntil = time.Time{}
		for _, s := range c.seats {
			s.parentUntil = time.Time{}
		}
		for _, child := range c.state.Family.Children {
			child.Rules.StoppedUntil = time.Time{}
		}
	}}, nil
}
