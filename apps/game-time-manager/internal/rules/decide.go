package rules

import "time"

// A Reason is the rule that ends play.
type Reason string

// The reasons. When several block at once, the earliest here is given.
const (
	Banned    Reason = "banned"
	Grounded  Reason = "grounded"
	Stopped   Reason = "stopped"
	Bedtime   Reason = "bedtime"
	OffHours  Reason = "outside_hours"
	WeekSpent Reason = "weekly_limit"
	DaySpent  Reason = "daily_limit"
	GameSpent Reason = "game_limit"
	Break     Reason = "break"
)

// Forever is the time left when no rule will end play.
const Forever = 1000 * time.Hour

// A Verdict says how long play may go on.
type Verdict struct {
	Left   time.Duration // until play must stop; 0 if it is blocked now
	Reason Reason        // why it must stop then, or is blocked; empty if Left is Forever
	Until  time.Time     // when a block by the clock lifts, if that is known
	// Total is Left without regard to breaks: the figure a child knows as "time left".
	Total time.Duration
}

// Blocked reports whether play is not allowed now.
func (v Verdict) Blocked() bool { return v.Left <= 0 }

// BlockedByMoreThanTime reports whether play is blocked by a rule that extra time does not lift.
func (v Verdict) BlockedByMoreThanTime() bool {
	return v.Blocked() && v.Reason != DaySpent && v.Reason != WeekSpent
}

// limit applies one more rule.
func (v *Verdict) limit(left time.Duration, why Reason, until time.Time) {
	if left = max(left, 0); left < v.Left {
		v.Left, v.Reason, v.Until = left, why, until
	}
}

// Decide judges one game, or an ordinary game if the id is empty. The zone of
// now is the family's.
func Decide(r Rules, u Usage, game string, now time.Time) Verdict {
	v, today, rule := Verdict{Left: Forever}, DateOf(now), r.Games[game]
	if rule.Banned {
		v.limit(0, Banned, time.Time{})
	}
	r.limitByClock(&v, now)
	if !rule.Free {
		r.limitByBudget(&v, u, today)
	}
	if rule.Daily > 0 {
		v.limit(minutes(rule.Daily)-u.Days[today].Games[game], GameSpent, time.Time{})
	}
	v.Total = v.Left
	if r.BreakAfter > 0 && !rule.Free {
		v.limit(minutes(r.BreakAfter)-u.stretchAt(r, now), Break, u.LastPlayed.Add(minutes(r.BreakFor)))
	}
	return v
}

func (r Rules) limitByBudget(v *Verdict, u Usage, today Date) {
	t := u.Days[today]
	// Play past a budget, as in the grace, is never taken out of extra time.
	if r.Weekly != nil && !r.Holiday(today) {
		v.limit(max(0, minutes(*r.Weekly)-u.Week(r, today))+t.Extra(), WeekSpent, time.Time{})
	}
	if daily := r.DailyOn(today); daily != nil {
		v.limit(max(0, minutes(*daily)-t.Budgeted())+t.Extra(), DaySpent, time.Time{})
	}
}

func (r Rules) limitByClock(v *Verdict, now time.Time) {
	today, zone := DateOf(now), now.Location()
	for _, d := range []Date{today, today.Add(1)} {
		if e, _ := r.ExceptionOn(d); e.Grounded {
			v.limit(d.At(0, zone).Sub(now), Grounded, e.To.At(Midnight, zone))
		}
	}
	if now.Before(r.StoppedUntil) {
		v.limit(0, Stopped, r.StoppedUntil)
	}
	for _, d := range []Date{today.Add(-1), today} {
		if start, end, ok := r.night(d, zone); ok && now.Before(end) {
			v.limit(start.Sub(now), Bedtime, end)
		}
	}
	if hours := r.HoursOn(today); len(hours) > 0 {
		left, opens := hours.left(now)
		v.limit(left, OffHours, opens)
	}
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
