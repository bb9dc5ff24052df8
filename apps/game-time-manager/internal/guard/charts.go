package guard

import (
	"math"
	"slices"
	"strconv"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

// gamesCharted is how many games get a colour of their own.
const gamesCharted = 5

func chartMinutes(d time.Duration) float64 { return math.Round(d.Minutes()*10) / 10 }

// charts splits play by child when there are several, and by game when there is one.
func (c *call) charts(p period, h ledger.History, children []*ledger.Child) vars {
	sum := total(h.Days, nil)
	played := mostPlayed(sum)
	legend := func(game string) string {
		if slices.Index(played, game) >= gamesCharted {
			return c.say("Other games", nil)
		}
		return c.gameName(game)
	}
	byGame := func(t rules.Tally, name string) (length time.Duration) {
		for id, d := range t.Games {
			if legend(id) == name {
				length += d
			}
		}
		return length
	}
	var shares, series []vars
	for _, id := range played[:min(len(played), gamesCharted+1)] {
		name := legend(id)
		shares = append(shares, vars{"legend": name, "value": chartMinutes(byGame(sum, name))})
		if len(children) == 1 {
			series = append(series, c.daily(name, p, h, func(d ledger.Day) time.Duration { return byGame(d.Tally, name) }))
		}
	}
	if len(children) > 1 {
		for _, child := range children {
			series = append(series, c.daily(child.Name, p, h, func(d ledger.Day) time.Duration {
				if d.Child != child.ID {
					return 0
				}
				return d.Tally.Used
			}))
		}
	}
	switch {
	case len(played) == 0:
		return vars{}
	case p.kind == "day":
		return vars{"shares": shares, "timeline": c.timeline(h.Spans, children, legend)}
	}
	return vars{"shares": shares, "series": series}
}

// daily is one series of a chart, with a value for each day of the period.
func (c *call) daily(legend string, p period, h ledger.History, of func(ledger.Day) time.Duration) vars {
	lengths := map[rules.Date]time.Duration{}
	for _, d := range h.Days {
		lengths[d.Date] += of(d)
	}
	var values []vars
	for i, date := range p.dates() {
		label := strconv.Itoa(i + 1)
		if p.kind == "week" {
			label = c.shortWeekday(date)
		}
		values = append(values, vars{"x": label, "y": chartMinutes(lengths[date])})
	}
	return vars{"legend": legend, "values": values}
}

func (w voice) shortWeekday(d rules.Date) string { return w.say(d.At(0, time.UTC).Format("Mon"), nil) }

// timeline has a row for each child, from the first hour with play to the last.
func (c *call) timeline(spans []ledger.Span, children []*ledger.Child, legend func(game string) string) vars {
	from, to := rules.Midnight, rules.Clock(0)
	var rows []vars
	for _, child := range children {
		bars := []vars{}
		for _, s := range spans {
			if s.Child != child.ID {
				continue
			}
			start, end := rules.ClockOf(s.From.In(c.zone)), rules.ClockOf(s.To.In(c.zone))
			if rules.DateOf(s.To.In(c.zone)) > s.Day {
				end = rules.Midnight
			}
			end = max(end, start+1)
			from, to = min(from, start), max(to, end)
			bars = append(bars, vars{"from": start, "to": end, "legend": legend(s.Game)})
		}
		rows = append(rows, vars{"label": child.Name, "spans": bars})
	}
	if from > to {
		return nil
	}
	const hour = 60
	return vars{"rows": rows, "from": max(0, from/hour*hour-hour), "to": min(rules.Midnight, (to+2*hour-1)/hour*hour)}
}

// trend is each child's weekly total up to a week, or nothing if there is only that week.
func (c *call) trend(week period, children []*ledger.Child) (series []vars, err error) {
	h, err := c.history(period{first: week.first.Add(-7 * (trendWeeks - 1)), last: week.last}, children)
	if err != nil || len(h.Days) == 0 || h.Days[0].Date >= week.first {
		return nil, err
	}
	for _, child := range c.present(children, h) {
		var values []vars
		for monday := h.Days[0].Date.Monday(); monday <= week.first; monday = monday.Add(7) {
			used := total(h.Days, func(d ledger.Day) bool { return d.Child == child.ID && d.Date.Monday() == monday }).Used
			values = append(values, vars{"x": c.date(monday), "y": chartMinutes(used)})
		}
		series = append(series, vars{"legend": child.Name, "values": values})
	}
	return series, nil
}
