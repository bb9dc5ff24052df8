// Package wording puts a household's facts, rules and verdicts into sentences.
// They are made when they are shown, and are never stored.
package wording

import (
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// A Voice puts things into one language's words, as of one snapshot.
type Voice struct {
	*phrase.Language
	*household.Snapshot
}

// New returns a voice. It names, in its own copy of the snapshot, the removed children whom release 1.0 left nameless.
func New(l *phrase.Language, s *household.Snapshot) Voice {
	named := *s
	named.Former = slices.Clone(s.Former)
	for i, child := range named.Former {
		if child.Name == "" {
			named.Former[i] = new(*child)
			named.Former[i].Name = l.Say("Removed child ${n}", "n", i+1)
		}
	}
	return Voice{l, &named}
}

// Length words a length of time to the nearest minute, or in seconds or days at the extremes.
func (v Voice) Length(d time.Duration) string {
	minutes := int(d.Round(time.Minute).Minutes())
	switch {
	case d > 0 && d.Round(time.Second) < time.Minute:
		return v.Say("${n} s", "n", max(1, int(d.Round(time.Second).Seconds())))
	case minutes < 60:
		return v.Say("${n} min", "n", minutes)
	case minutes > rules.WeekMinutes:
		return v.Say("${n} days", "n", (minutes+rules.DayMinutes/2)/rules.DayMinutes)
	case minutes%60 == 0:
		return v.Say("${n} h", "n", minutes/60)
	}
	return v.Say("${h} h ${m} min", "h", minutes/60, "m", minutes%60)
}

// Minutes is [Voice.Length] for whole minutes.
func (v Voice) Minutes(n int) string { return v.Length(time.Duration(n) * time.Minute) }

// Left rounds up, so that "0 min" never shows while play goes on.
func (v Voice) Left(d time.Duration) string { return v.Minutes(WholeMinutes(d)) }

// WholeMinutes rounds up.
func WholeMinutes(d time.Duration) int { return int((d + time.Minute - 1) / time.Minute) }

// Weekday names a day of the week, from 0 for Monday.
func (v Voice) Weekday(n int) string { return v.Say(time.Weekday((n + 1) % 7).String()) }

// Date words a day of this year or near it.
func (v Voice) Date(d rules.Date) string {
	t := d.At(0, time.UTC)
	return v.Say("${day} ${month}", "day", t.Day(), "month", v.Say(t.Format("Jan")))
}

// When words a moment as briefly as is clear.
func (v Voice) When(t time.Time) string {
	t = t.In(v.Now.Location())
	args := []any{"time", rules.ClockOf(t), "date", v.Date(rules.DateOf(t))}
	switch today := rules.DateOf(v.Now); rules.DateOf(t) {
	case today:
		return rules.ClockOf(t).String()
	case today.Add(1):
		return v.Say("${time} tomorrow", args...)
	case today.Add(-1):
		return v.Say("${time} yesterday", args...)
	}
	return v.Say("${time} on ${date}", args...)
}

// Soon is [Voice.When] with the name of a day of the coming week, which a child knows better than its date.
func (v Voice) Soon(t time.Time) string {
	t = t.In(v.Now.Location())
	if day := rules.DateOf(t); day > v.Today().Add(1) && day < v.Today().Add(7) {
		return v.Say("${time} on ${date}", "time", rules.ClockOf(t), "date", v.Weekday(day.Weekday()))
	}
	return v.When(t)
}

// Stamp words a moment in full.
func (v Voice) Stamp(t time.Time) string {
	t = t.In(v.Now.Location())
	return string(rules.DateOf(t)) + " " + rules.ClockOf(t).String()
}

// ShortWeekday labels a day on a chart.
func (v Voice) ShortWeekday(d rules.Date) string { return v.Say(d.At(0, time.UTC).Format("Mon")) }

// Lines joins the lines that are not empty.
func Lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n")
}

// GameName also names the screen, which stands in its own tallies where a game would.
func (v Voice) GameName(id string) string {
	if id == string(rules.Screen) {
		return v.Budget(rules.Screen)
	}
	return v.Snapshot.GameName(id)
}

// Budget names one.
func (v Voice) Budget(b rules.Budget) string {
	return map[rules.Budget]string{"": v.Say("Games"), rules.Video: v.Say("Video"), rules.Screen: v.Say("Screen time")}[b.Other()]
}

// About puts a budget's name before a sentence, unless that is games.
func (v Voice) About(b rules.Budget, said string) string {
	if b.Other() == "" {
		return said
	}
	return v.Say("${budget}: ${text}", "budget", v.Budget(b), "text", said)
}

// Counts says which budget pays for an activity.
func (v Voice) Counts(what string, kind rules.Kind) string {
	switch kind {
	case rules.Watching:
		return v.Say("${game} counts as video.", "game", what)
	case rules.School:
		return v.Say("${game} is for school, and is never counted.", "game", what)
	default:
		return v.Say("${game} counts as game time.", "game", what)
	}
}
