package screens

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// A Period is the days that a report covers, both ends included.
type Period struct {
	kind        string // "day", "week" or "month"
	First, Last rules.Date
	Budget      rules.Budget // games, if empty
}

// PeriodOf returns the day, week or month that lies back periods before today's.
func PeriodOf(kind string, today rules.Date, back int) (Period, error) {
	if err := rules.Within(back, 0, 3000, "A report can go from ${min} to ${max} periods back, not ${n}."); err != nil {
		return Period{}, err
	}
	switch kind {
	case "day", "today":
		return Period{kind: "day", First: today.Add(-back), Last: today.Add(-back)}, nil
	case "week", "":
		monday := today.Monday().Add(-7 * back)
		return Period{kind: "week", First: monday, Last: monday.Add(6)}, nil
	case "month":
		t := today.At(0, time.UTC)
		first := t.AddDate(0, 0, 1-t.Day()).AddDate(0, -back, 0)
		return Period{kind: kind, First: rules.DateOf(first), Last: rules.DateOf(first.AddDate(0, 1, -1))}, nil
	}
	return Period{}, phrase.New("A report covers a day, a week or a month, not “${name}”.", "name", kind)
}

func (p Period) dates() (all []rules.Date) {
	for d := p.First; d <= p.Last; d = d.Add(1) {
		all = append(all, d)
	}
	return all
}

func (v Viewer) periodName(p Period) string {
	switch t := p.First.At(0, time.UTC); p.kind {
	case "day":
		return v.Say("${weekday}, ${date}", "weekday", v.Weekday(p.First.Weekday()), "date", v.Date(p.First))
	case "month":
		return v.Say("${month} ${year}", "month", v.Say(t.Month().String()), "year", t.Year())
	}
	return v.Say("${first} to ${last}", "first", v.Date(p.First), "last", v.Date(p.Last))
}

// Trend returns a week and those before it that its report charts.
func (p Period) Trend() Period {
	const trendWeeks = 8
	if p.kind == "week" {
		p.First = p.First.Add(-7 * (trendWeeks - 1))
	}
	return p
}

// within returns what some children did under its budget in a period, and what befell the computer.
func (v Viewer) within(p Period, h family.History, children []*household.Child) family.History {
	other := func(id family.ID) bool {
		return !slices.ContainsFunc(children, func(c *household.Child) bool { return c.ID == id })
	}
	outside := func(d rules.Date) bool { return d < p.First || d > p.Last }
	return family.History{
		Days: slices.DeleteFunc(slices.Clone(h.Days), func(d family.Day) bool {
			return outside(d.Date) || other(d.Child) || d.Budget.Other() != p.Budget.Other()
		}),
		Spans: slices.DeleteFunc(slices.Clone(h.Spans), func(s family.Span) bool {
			budget, _ := v.Library.BudgetOf(s.Game)
			return outside(s.Day) || other(s.Child) || budget.Other() != p.Budget.Other() && p.Budget != rules.Screen
		}),
		Entries: slices.DeleteFunc(slices.Clone(h.Entries), func(e family.Entry) bool {
			return outside(rules.DateOf(e.At)) || e.Child != "" && other(e.Child)
		}),
	}
}

// present leaves out those who were removed and have no part in a history.
func (v Viewer) present(children []*household.Child, h family.History) []*household.Child {
	return slices.DeleteFunc(slices.Clone(children), func(child *household.Child) bool {
		return len(children) > 1 && v.Child(child.ID) == nil && !slices.ContainsFunc(h.Days, func(d family.Day) bool { return d.Child == child.ID })
	})
}

// total adds up one child's days or, with no id, everyone's.
func total(days []family.Day, child family.ID) (sum rules.Tally) {
	for _, d := range days {
		if child == "" || d.Child == child {
			sum = sum.Plus(d.Tally)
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
