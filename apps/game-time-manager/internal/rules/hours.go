package rules

import (
	"slices"
	"time"
)

// AllDay are the hours of a day that has no limit on them.
func AllDay() Hours { return Hours{{0, Midnight}} }

// Tonight is a bedtime that a parent has moved for one night.
type Tonight struct {
	Date    Date  `json:"date"` // of the evening
	Bedtime Clock `json:"bedtime"`
}

func (r Rules) dayOff(d Date) bool { return d.Weekday() >= 5 || r.Holiday(d) }

// WeekdayHours returns the hours of an ordinary day of the week, from 0 for Monday.
func (r Rules) WeekdayHours(weekday int) Hours {
	hours := r.Hours
	if weekday >= 5 {
		hours = r.WeekendHours
	}
	switch {
	case r.DayHours[weekday] != nil:
		return r.DayHours[weekday]
	case len(hours) == 0:
		return AllDay()
	}
	return hours
}

// HasDayHours reports whether any day of the week has hours of its own.
func (r Rules) HasDayHours() bool {
	return slices.ContainsFunc(r.DayHours[:], func(h Hours) bool { return h != nil })
}

// WithWeek gives each day of the week its hours. School days that are alike are kept as Hours, and so is the weekend.
func (r Rules) WithWeek(week [7]Hours) Rules {
	r.DayHours = week
	for shared, days := range map[*Hours][]Hours{&r.Hours: r.DayHours[:5], &r.WeekendHours: r.DayHours[5:]} {
		if *shared = nil; len(days[0]) > 0 && !slices.ContainsFunc(days, func(h Hours) bool { return !slices.Equal(h, days[0]) }) {
			if !slices.Equal(days[0], AllDay()) {
				*shared = days[0]
			}
			clear(days)
		}
	}
	return r
}

// HoursOn returns the hours in which play is allowed on a date. A holiday has
// Saturday's. A later bedtime takes the day's last hours with it, or it would give nothing.
func (r Rules) HoursOn(d Date) Hours {
	weekday := d.Weekday()
	if weekday < 5 && r.Holiday(d) {
		weekday = 5
	}
	hours := r.WeekdayHours(weekday)
	switch t := r.Tonight; {
	case t.Date == "" || !r.later():
	case t.Date == d && len(hours) > 0:
		hours = slices.Clone(hours)
		last := &hours[len(hours)-1]
		last.To = min(Midnight, max(last.To, r.SinceMorning(t.Bedtime)))
	case t.Date.Add(1) == d && t.Bedtime < r.Wake:
		hours = slices.Concat(Hours{{0, t.Bedtime}}, hours)
	}
	return hours
}

// SinceMorning puts a bedtime that is after midnight at 24:00 or later, so that two can be compared.
func (r Rules) SinceMorning(bedtime Clock) Clock {
	if bedtime < r.Wake {
		return bedtime + Midnight
	}
	return bedtime
}

func (r Rules) later() bool {
	usual := r.usualBedtime(r.Tonight.Date)
	return usual != nil && r.SinceMorning(r.Tonight.Bedtime) > r.SinceMorning(*usual)
}

// BedtimeOn returns the bedtime of the night after a date, or nil.
func (r Rules) BedtimeOn(d Date) *Clock {
	if r.Tonight.Date == d {
		return &r.Tonight.Bedtime
	}
	return r.usualBedtime(d)
}

func (r Rules) usualBedtime(d Date) *Clock {
	if r.dayOff(d.Add(1)) {
		return r.WeekendBedtime
	}
	return r.Bedtime
}

// Evening returns the date whose night is next, or under way.
func (r Rules) Evening(now time.Time) Date {
	if ClockOf(now) < r.Wake {
		return DateOf(now).Add(-1)
	}
	return DateOf(now)
}

// night returns the start and end of the night after a date.
func (r Rules) night(d Date, zone *time.Location) (start, end time.Time, ok bool) {
	bedtime := r.BedtimeOn(d)
	if bedtime == nil {
		return start, end, false
	}
	end = d.Add(1).At(r.Wake, zone)
	if *bedtime < r.Wake {
		d = d.Add(1)
	}
	return d.At(*bedtime, zone), end, true
}

// left returns how long the window that now is in stays open, or else when the
// day's next one opens.
func (h Hours) left(now time.Time) (left time.Duration, opens time.Time) {
	today, end := DateOf(now), now
	for _, w := range h {
		from, to := today.At(w.From, now.Location()), today.At(w.To, now.Location())
		if from.After(end) {
			return end.Sub(now), from
		}
		if to.After(end) {
			end = to
		}
	}
	return end.Sub(now), time.Time{}
}
