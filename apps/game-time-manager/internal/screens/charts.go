package screens

import (
	"math"
	"slices"
	"strconv"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

// gamesCharted is how many games get a colour of their own.
const gamesCharted = 5

type charts struct {
	Shares   []share   `json:"shares"`
	Series   []series  `json:"series"`
	Timeline *timeline `json:"timeline"`
	Trend    []series  `json:"trend"`
}

type share struct {
	Legend string  `json:"legend"`
	Value  float64 `json:"value"`
}

type series struct {
	Legend string  `json:"legend"`
	Values []point `json:"values"`
}

type point struct {
	X string  `json:"x"`
	Y float64 `json:"y"`
}

type timeline struct {
	Rows []timelineRow `json:"rows"`
	From rules.Clock   `json:"from"`
	To   rules.Clock   `json:"to"`
}

type timelineRow struct {
	Label string `json:"label"`
	Spans []bar  `json:"spans"`
}

type bar struct {
	From   rules.Clock `json:"from"`
	To     rules.Clock `json:"to"`
	Legend string      `json:"legend"`
}

func chartMinutes(d time.Duration) float64 { return math.Round(d.Minutes()*10) / 10 }

// charts splits play by child when there are several, and by game when there is one.
func (v Viewer) charts(p Period, h family.History, children []*household.Child) charts {
	sum := total(h.Days, "")
	played := mostPlayed(sum)
	legend := func(game string) string {
		if slices.Index(played, game) >= gamesCharted {
			return v.Say("Other games")
		}
		return v.GameName(game)
	}
	byGame := func(t rules.Tally, name string) (length time.Duration) {
		for id, d := range t.Games {
			if legend(id) == name {
				length += d
			}
		}
		return length
	}
	var shares []share
	var lines []series
	for _, id := range played[:min(len(played), gamesCharted+1)] {
		name := legend(id)
		shares = append(shares, share{name, chartMinutes(byGame(sum, name))})
		if len(children) == 1 {
			lines = append(lines, v.daily(name, p, h, func(d family.Day) time.Duration { return byGame(d.Tally, name) }))
		}
	}
	if len(children) > 1 {
		for _, child := range children {
			lines = append(lines, v.daily(child.Name, p, h, func(d family.Day) time.Duration {
				if d.Child != child.ID {
					return 0
				}
				return d.Tally.Used
			}))
		}
	}
	switch {
	case len(played) == 0:
		return charts{}
	case p.kind == "day":
		return charts{Shares: shares, Timeline: v.timeline(h.Spans, children, legend)}
	}
	return charts{Shares: shares, Series: lines}
}

// daily is one series of a chart, with a value for each day of the period.
func (v Viewer) daily(legend string, p Period, h family.History, of func(family.Day) time.Duration) series {
	lengths := map[rules.Date]time.Duration{}
	for _, d := range h.Days {
		lengths[d.Date] += of(d)
	}
	var values []point
	for i, date := range p.dates() {
		label := strconv.Itoa(i + 1)
		if p.kind == "week" {
			label = v.ShortWeekday(date)
		}
		values = append(values, point{label, chartMinutes(lengths[date])})
	}
	return series{legend, values}
}

// timeline has a row for each child, from the first hour with play to the last.
func (v Viewer) timeline(spans []family.Span, children []*household.Child, legend func(game string) string) *timeline {
	from, to := rules.Midnight, rules.Clock(0)
	var rows []timelineRow
	for _, child := range children {
		bars := []bar{}
		for _, s := range spans {
			if s.Child != child.ID {
				continue
			}
			start, end := rules.ClockOf(s.From.In(v.Now.Location())), rules.ClockOf(s.To.In(v.Now.Location()))
			if rules.DateOf(s.To.In(v.Now.Location())) > s.Day {
				end = rules.Midnight
			}
			end = max(end, start+1)
			from, to = min(from, start), max(to, end)
			bars = append(bars, bar{start, end, legend(s.Game)})
		}
		rows = append(rows, timelineRow{child.Name, bars})
	}
	if from > to {
		return nil
	}
	const hour = 60
	return &timeline{rows, max(0, from/hour*hour-hour), min(rules.Midnight, (to+2*hour-1)/hour*hour)}
}

// trend is each child's weekly total up to a week, or nothing if there is only that week.
func (v Viewer) trend(week Period, h family.History, children []*household.Child) (lines []series) {
	if len(h.Days) == 0 || h.Days[0].Date >= week.First {
		return nil
	}
	for _, child := range v.present(children, h) {
		used := map[rules.Date]time.Duration{}
		for _, d := range h.Days {
			if d.Child == child.ID {
				used[d.Date.Monday()] += d.Tally.Used
			}
		}
		var values []point
		for monday := h.Days[0].Date.Monday(); monday <= week.First; monday = monday.Add(7) {
			values = append(values, point{v.Date(monday), chartMinutes(used[monday])})
		}
		lines = append(lines, series{child.Name, values})
	}
	return lines
}
