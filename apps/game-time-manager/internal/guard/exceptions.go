package guard

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/rules"
)

func (c *call) addException(args struct {
	Child, Kind, From, To, Note string
	Minutes                     *int
}) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	today := rules.DateOf(c.now())
	e := rules.Exception{From: today, Grounded: args.Kind == "grounding", Note: oneLine(args.Note)}
	err = parseInto(&e.From, args.From, rules.ParseDate)
	e.To = e.From
	switch err = cmp.Or(err, parseInto(&e.To, args.To, rules.ParseDate)); {
	case err != nil:
	case args.Kind != "holiday" && !e.Grounded:
		err = refuse("“${name}” is not a kind of special day. Choose holiday or grounding.", vars{"name": args.Kind})
	case e.To < today && e.From <= e.To:
		err = refuse("${date} is already past. Choose today or a later day.", vars{"date": c.date(e.To)})
	case !e.Grounded && args.Minutes == nil:
		err = refuse("Say how many minutes a day the holiday has.", nil)
	case !e.Grounded:
		e.Minutes = *args.Minutes
	}
	r := child.Rules.Clone()
	// Last week's holidays still explain last week's play; older ones can go.
	r.Exceptions = append(slices.DeleteFunc(r.Exceptions, func(o rules.Exception) bool { return o.To < today.Add(-daysKept) }), e)
	err = cmp.Or(err, r.Check(), rules.Within(utf8.RuneCountInString(e.Note), 0, longestReason, "Keep the reason to ${max} letters."))
	summary := c.say("New for ${name}: ${rules}", vars{"name": child.Name, "rules": c.exception(e)})
	return change{summary: summary, apply: func() { child.Rules = r }, then: page{Page: "time", Child: child.ID}}, err
}

func kindOf(e rules.Exception) string {
	if e.Grounded {
		return "grounding"
	}
	return "holiday"
}

func (c *call) removeException(args struct{ Child, Date, Kind string }) (change, error) {
	child, err := c.whose(args.Child)
	day := rules.DateOf(c.now())
	if err := cmp.Or(err, parseInto(&day, args.Date, rules.ParseDate)); err != nil {
		return change{}, err
	}
	named := slices.DeleteFunc(slices.Clone(child.Rules.Exceptions), func(e rules.Exception) bool {
		return day < e.From || e.To < day || args.Kind != "" && args.Kind != kindOf(e)
	})
	switch v := (vars{"name": child.Name, "date": c.date(day)}); {
	case len(named) > 1:
		return change{}, refuse("${name} has both on ${date}. Say which kind to remove: holiday or grounding.", v)
	case len(named) == 0 && args.Kind != "":
		return change{}, refuse("${name} has no special day of that kind on ${date}.", v)
	case len(named) == 0:
		return change{}, refuse("${name} has no holiday or grounding on ${date}.", v)
	}
	e := named[0]
	return change{summary: c.say("Removed for ${name}: ${rules}", vars{"name": child.Name, "rules": c.exception(e)}), apply: func() {
		r := child.Rules.Clone()
		i := slices.Index(r.Exceptions, e)
		// Days already played as a holiday must not now count against the week.
		if yesterday := rules.DateOf(c.now()).Add(-1); e.From <= yesterday && yesterday < e.To {
			r.Exceptions[i].To = yesterday
		} else {
			r.Exceptions = slices.Delete(r.Exceptions, i, i+1)
		}
		child.Rules = r
	}, then: page{Page: "time", Child: child.ID}}, nil
}
