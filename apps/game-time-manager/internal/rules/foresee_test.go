package rules

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"
)

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) limit(most int) *int {
	return []*int{nil, new(0), new(d.IntN(most)), new(d.IntN(most))}[d.IntN(4)]
}

func (d dice) hours() (h Hours) {
	for from := Clock(d.IntN(1100)); from < Midnight && !d.oneIn(3); {
		to := min(Midnight, from+1+Clock(d.IntN(300)))
		h, from = append(h, Window{from, to}), to+Clock(d.IntN(3)*90)
	}
	return h
}

func (d dice) bedtime() *Clock {
	return []*Clock{nil, new(Clock(18*60 + d.IntN(6*60+1))), new(Clock(d.IntN(3 * 60)))}[d.IntN(3)]
}

// child has random rules and a random past. The dates lie round changes of summer time, one of them at midnight.
func (d dice) child() (r Rules, u Usage, now time.Time) {
	names := []string{"UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"}
	zone, _ := time.LoadLocation(names[d.IntN(len(names))])
	today := []Date{"2027-03-22", "2027-03-30", "2027-08-30", "2027-09-28", "2027-10-26"}[d.IntN(5)].Add(d.IntN(7))
	now = today.At(Clock(d.IntN(DayMinutes)), zone)
	r = Rules{Weekly: d.limit(400), Hours: d.hours(), WeekendHours: d.hours(), Bedtime: d.bedtime(), WeekendBedtime: d.bedtime(), Wake: Clock(5*60 + d.IntN(240))}
	daily := !d.oneIn(3)
	for day := range 7 {
		if daily {
			r.Daily[day] = d.limit(120)
		}
		if d.oneIn(4) {
			r.DayHours[day] = append(Hours{}, d.hours()...)
		}
	}
	for range d.IntN(3) {
		from := today.Add(d.IntN(8) - 3)
		r.Exceptions = append(r.Exceptions, Exception{From: from, To: from.Add(d.IntN(4)), Grounded: d.oneIn(2), Minutes: d.IntN(2) * 60})
	}
	if d.oneIn(2) {
		r.CarryOver, u.Bank = 90, Bank{today.Add(-d.IntN(3)), minutes(d.IntN(2) * 40)}
	}
	if d.oneIn(3) {
		r.BreakAfter, r.BreakFor = 30, 1+d.IntN(200)
	}
	if d.oneIn(4) {
		r.StoppedUntil, r.Tonight = now.Add(minutes(d.IntN(1500))), Tonight{today, *cmp.Or(d.bedtime(), new(Clock(23*60)))}
	}
	r.Games = map[string]GameRule{"kart": {Free: d.oneIn(5), Daily: d.IntN(2) * 20}}
	for back := 6; back >= 0; back-- {
		end := now.AddDate(0, 0, -back).Add(-minutes(d.IntN(3) * 4))
		u.Edit(DateOf(end), func(t *Tally) { t.Granted, t.Taken = minutes(d.IntN(4)/3*15), minutes(d.IntN(4)/3*30) })
		for _, piece := range Split(end.Add(-minutes(d.IntN(2)*d.IntN(150))), end) {
			u.Charge(r, piece, []string{"kart"})
		}
	}
	return r, u, now
}

func TestNextPlayIsWhatASearchMinuteByMinuteFinds(t *testing.T) {
	reasons := map[Reason]bool{}
	for seed := range uint64(300) {
		r, u, now := dice{rand.New(rand.NewPCG(seed, 0))}.child()
		v := Foresee(r, u, "kart", now)
		if !v.Blocked() {
			continue
		}
		if reasons[v.Reason] = true; v.Until.IsZero() && seed%8 != 0 {
			continue // to search for a moment that never comes is slow, so only some of those are tried
		}
		var found time.Time
		for at := now; found.IsZero() && at.Before(now.AddDate(0, 0, 24)); at = at.Add(time.Minute) {
			if !Decide(r, u, "kart", at).Blocked() {
				found = at
			}
		}
		if !found.Equal(v.Until) {
			t.Errorf("seed %d: at %v (%s) play is promised for %v, but comes at %v", seed, now, v.Reason, v.Until, found)
		}
	}
	if len(reasons) < 9 {
		t.Errorf("only these reasons came up: %v", reasons)
	}
}

func TestTheComingWeekShowsWhereTheWeeklyLimitRunsOut(t *testing.T) {
	r, _ := Default().WithPreset("school")
	r.Hours = Hours{{15 * 60, 22 * 60}}
	var got []string
	for _, day := range Prospects(r, Usage{}, Date("2027-01-11").At(16*60, time.UTC)) {
		got = append(got, fmt.Sprint(day.Most.Minutes(), " ", day.Hours))
	}
	want := []string{"60 16:00–20:30", "60 15:00–20:30", "60 15:00–20:30", "60 15:00–20:30", "60 15:00–21:30", "120 07:00–21:30", "0 "}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
