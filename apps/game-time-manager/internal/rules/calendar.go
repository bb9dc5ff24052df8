package rules

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/width"

	"agentforge/internal/phrase"
)

// A Date is a day of the family's calendar, written 2006-01-02 so that dates sort as text.
type Date string

// DateOf returns the day that t falls on, in t's own zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// plain undoes what a keyboard may add: capitals, spaces at the ends, and the wide characters of an IME.
func plain(text string) string { return strings.ToLower(strings.TrimSpace(width.Narrow.String(text))) }

// ParseDate reads a date as people and date pickers write it. The year must
// come first, as 01/05 is January in one country and May in another.
func ParseDate(text string) (Date, error) {
	t, err := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-", "年", "-", "月", "-", "日", "").Replace(plain(text)))
	if err != nil {
		return "", phrase.New("“${text}” is not a date. Write it like 2027-01-31.", "text", text)
	}
	return DateOf(t), nil
}

// Days are counted in UTC, where each has 24 hours.
func (d Date) utc() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d))
	return t
}

// Add returns the date that many days later.
func (d Date) Add(days int) Date { return DateOf(d.utc().AddDate(0, 0, days)) }

// Weekday returns d's place in the week, from 0 for Monday to 6 for Sunday.
func (d Date) Weekday() int { return (int(d.utc().Weekday()) + 6) % 7 }

// Monday returns the first day of d's week.
func (d Date) Monday() Date { return d.Add(-d.Weekday()) }

// At returns the moment when the zone's clocks first show c on d, or pass it by
// if summer time skips it.
func (d Date) At(c Clock, zone *time.Location) time.Time {
	want := d.utc().Add(time.Duration(c) * time.Minute)
	t := time.Date(want.Year(), want.Month(), want.Day(), want.Hour(), want.Minute(), 0, 0, zone)
	start, end := t.ZoneBounds()
	if DateOf(t) == DateOf(want) && ClockOf(t) == ClockOf(want) {
		// In an hour that recurs, time.Date may have given the second time round.
		_, offset := start.Add(-time.Second).Zone()
		if first := want.Add(-time.Duration(offset) * time.Second).In(zone); first.Before(start) {
			return first
		}
		return t
	}
	if _, offset := t.Zone(); t.Unix()+int64(offset) < want.Unix() {
		return end
	}
	return start
}

// A Clock is a time of day, in minutes after midnight.
type Clock int

// Midnight is the end of the day.
const Midnight Clock = 24 * 60

// ClockOf returns what a clock in t's zone shows.
func ClockOf(t time.Time) Clock { return Clock(t.Hour()*60 + t.Minute()) }

func (c Clock) String() string { return fmt.Sprintf("%02d:%02d", c/60, c%60) }

// A Window is a part of a day in which play is allowed.
type Window struct {
	From Clock `json:"from"`
	To   Clock `json:"to"`
}

// Hours are a day's windows, earliest first. None means all day.
type Hours []Window

func (h Hours) String() string {
	parts := make([]string, len(h))
	for i, w := range h {
		parts[i] = w.From.String() + "–" + w.To.String()
	}
	return strings.Join(parts, ", ")
}

// DayName is the English name, in small letters, of a place in the week from 0 for Monday.
func DayName(weekday int) string { return strings.ToLower(time.Weekday((weekday + 1) % 7).String()) }
