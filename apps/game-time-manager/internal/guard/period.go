package guard

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

// A period is the days that a report covers, both ends included.
type period struct {
	kind        string // "day", "week" or "month"
	first, last rules.Date
}

// periodOf returns the day, week or month that lies back periods before today's.
func periodOf(kind string, today rules.Date, back int) (period, error) {
	if err := rules.Within(back, 0, 3000, "A report can go from ${min} to ${max} periods back, not ${n}."); err != nil {
		return period{}, err
	}
	switch kind {
	case "day", "today":
		return period{"day", today.Add(-back), today.Add(-back)}, nil
	case "week", "":
		monday := today.Monday().Add(-7 * back)
		return period{"week", monday, monday.Add(6)}, nil
	case "month":
		t := today.At(0, time.UTC)
		first := t.AddDate(0, 0, 1-t.Day()).AddDate(0, -back, 0)
		return period{kind, rules.DateOf(first), rules.DateOf(first.AddDate(0, 1, -1))}, nil
	}
	return period{}, refuse("A report covers a day, a week or a month, not “${name}”.", vars{"name": kind})
}

func (p period) dates() (all []rules.Date) {
	for d := p.first; d <= p.last; d = d.Add(1) {
		all = append(all, d)
	}
	return all
}

func (w voice) periodName(p period) string {
	switch t := p.first.At(0, time.UTC); p.kind {
	case "day":
		return w.say("${weekday}, ${date}", vars{"weekday": w.weekday(p.first.Weekday()), "date": w.date(p.first)})
	case "month":
		return w.say("${month} ${year}", vars{"month": w.say(t.Month().String(), nil), "year": t.Year()})
	}
	return w.say("${first} to ${last}", vars{"first": w.date(p.first), "last": w.date(p.last)})
}

// history returns what the children did in a period, and what befell the computer.
func (c *call) history(p period, children []*ledger.Child) (ledger.History, error) {
	c.save(c.ctx, false)
	h, err := c.store.History(c.ctx, p.first, p.last)
	if err != nil {
		return h, refuse("The records cannot be read (${why}). The limits still apply.", vars{"why": err.Error()})
	}
	other := func(id string) bool {
		return !slices.ContainsFunc(children, func(child *ledger.Child) bool { return child.ID == id })
	}
	h.Days = slices.DeleteFunc(h.Days, func(d ledger.Day) bool { return other(d.Child) })
	h.Spans = slices.DeleteFunc(h.Spans, func(s ledger.Span) bool { return other(s.Child) })
	h.Entries = slices.DeleteFunc(h.Entries, func(e ledger.Entry) bool { return e.Child != "" && other(e.Child) })
	return h, nil
}

// present leaves out those who were removed and have no part in a history.
func (g *Guard) present(children []*ledger.Child, h ledger.History) []*ledger.Child {
	return slices.DeleteFunc(slices.Clone(children), func(child *ledger.Child) bool {
		return len(children) > 1 && g.child(child.ID) == nil && !slices.ContainsFunc(h.Days, func(d ledger.Day) bool { return d.Child == child.ID })
	})
}

// total adds up the days that keep accepts; nil accepts all.
func total(days []ledger.Day, keep func(ledger.Day) bool) rules.Tally {
	sum := rules.Tally{Games: map[string]time.Duration{}, Marks: map[string]rules.Score{}}
	for _, d := range days {
		if keep != nil && !keep(d) {
			continue
		}
		sum.Used, sum.Granted, sum.Earned = sum.Used+d.Tally.Used, sum.Granted+d.Tally.Granted, sum.Earned+d.Tally.Earned
		for id, length := range d.Tally.Games {
			sum.Games[id] += length
		}
		for topic, s := range d.Tally.Marks {
			sum.Marks[topic] = rules.Score{Right: sum.Marks[topic].Right + s.Right, Asked: sum.Marks[topic].Asked + s.Asked}
		}
	}
	return sum
}

// mostPlayed returns a tally's games, longest first.
func mostPlayed(t rules.Tally) []string {
	return slices.SortedFunc(maps.Keys(t.Games), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Games[b], t.Games[a]), cmp.Compare(a, b))
	})
}
