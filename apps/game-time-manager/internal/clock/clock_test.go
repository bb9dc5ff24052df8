package clock

import (
	"testing"
	"time"
)

const week = 7 * day

// A computer has a wall clock that can be set, and knows the true time.
type computer struct {
	Clock
	reading Reading
	truth   time.Time
	last    Step
	told    bool
}

func newComputer() *computer {
	start := time.Date(2027, 1, 13, 16, 0, 0, 0, time.UTC)
	c := &computer{reading: Reading{Wall: start, Uptime: time.Hour, Awake: time.Hour}, truth: start}
	c.read()
	return c
}

func (c *computer) read() {
	c.last = c.Advance(c.reading)
	c.told = c.told || c.last.Moved != 0
}

type event func(*computer)

func asleep(d time.Duration) event {
	return func(c *computer) {
		c.truth, c.reading.Wall, c.reading.Uptime = c.truth.Add(d), c.reading.Wall.Add(d), c.reading.Uptime+d
	}
}

func awake(d time.Duration) event {
	return func(c *computer) { asleep(d)(c); c.reading.Awake += d }
}

// set puts the wall clock at a distance from the true time.
func set(wrong time.Duration) event {
	return func(c *computer) { c.reading.Wall = c.truth.Add(wrong) }
}

// off restarts after d, with the wall clock at a distance from the true time.
func off(d, wrong time.Duration) event {
	return func(c *computer) {
		c.truth = c.truth.Add(d)
		c.reading = Reading{Wall: c.truth.Add(wrong), Boot: c.reading.Boot + "+"}
	}
}

func TestTheTrustedTime(t *testing.T) {
	const flat = -27 * 365 * day
	for name, c := range map[string]struct {
		events []event
		wrong  time.Duration // how far ahead of the true time it ends
		told   bool
	}{
		"running, sleeping and off":          {events: []event{awake(time.Hour), asleep(day), off(3*week, 0)}},
		"set forward":                        {events: []event{set(week), awake(time.Hour)}, told: true},
		"set back":                           {events: []event{set(-2 * time.Hour), asleep(time.Hour)}, told: true},
		"set back, and left so overnight":    {events: []event{set(-2 * time.Hour), off(12*time.Hour, -2*time.Hour)}, told: true},
		"set forward, and left so overnight": {events: []event{set(week), off(12*time.Hour, week)}, told: true},
		"set forward, put right while off":   {events: []event{set(week), off(12*time.Hour, 0)}, told: true},
		"decades ahead while off":            {events: []event{off(time.Hour, -flat)}, wrong: -time.Hour, told: true},
		"a week ahead while off is believed": {events: []event{off(0, week)}, wrong: week},
		"but only once":                      {events: []event{off(0, week), off(0, 0), off(0, 2*week), off(0, 0), off(0, 3*week)}, wrong: week, told: true},
		"a flat battery, day after day":      {events: []event{off(3*day, flat), set(0), off(day, flat), set(0), off(day, flat), set(0)}, told: true},
		"a flat battery is feigned once":     {events: []event{off(0, -time.Hour), set(week), off(0, 0), set(2 * week)}, wrong: week, told: true},
		"small steps add up to nothing":      {events: []event{set(time.Minute), set(2 * time.Minute), set(3 * time.Minute)}, told: true},
		"drift is followed":                  {events: []event{set(3 * time.Second), awake(time.Hour)}, wrong: 3 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			pc := newComputer()
			for _, happen := range c.events {
				happen(pc)
				if pc.read(); pc.last.Elapsed < 0 {
					t.Errorf("it went back by %v", -pc.last.Elapsed)
				}
			}
			if wrong := pc.Now.Sub(pc.truth); wrong != c.wrong || pc.told != c.told {
				t.Errorf("wrong by %v, reported %t; want %v, %t", wrong, pc.told, c.wrong, c.told)
			}
		})
	}
}

func TestAStepSaysWhatHappened(t *testing.T) {
	for name, c := range map[string]struct {
		happen event
		want   Step
	}{
		"awake":      {awake(time.Second), Step{Elapsed: time.Second, Awake: time.Second}},
		"asleep":     {asleep(time.Hour), Step{Elapsed: time.Hour}},
		"set back":   {set(-time.Hour), Step{Moved: -time.Hour}},
		"restarted":  {func(c *computer) { off(day, 0)(c); awake(2 * time.Hour)(c) }, Step{Elapsed: 26 * time.Hour, Restarted: true, Booted: 2 * time.Hour}},
		"no boot id": {func(c *computer) { off(day, 0)(c); c.reading.Boot = "" }, Step{Elapsed: day, Restarted: true}},
		"signed out": {func(c *computer) { awake(time.Hour)(c); c.reading.Login = "next" }, Step{Elapsed: time.Hour, Restarted: true}},
	} {
		pc := newComputer()
		c.happen(pc)
		if pc.read(); pc.last != c.want {
			t.Errorf("%s: got %+v, want %+v", name, pc.last, c.want)
		}
	}
}

func TestAParentsWordSetsTheTime(t *testing.T) {
	pc := newComputer()
	set(-week)(pc)
	pc.read()
	pc.Accept()
	if pc.read(); !pc.Now.Equal(pc.reading.Wall) || pc.Wary || pc.last != (Step{}) {
		t.Errorf("got %+v after %+v", pc.Clock, pc.last)
	}
}

func TestTheComputersClocksCanBeRead(t *testing.T) {
	first, second := Reader()(), Reader()()
	if first.Awake <= 0 || second.Uptime < first.Uptime || first.Boot != second.Boot || first.Login != second.Login {
		t.Errorf("read %+v, then %+v", first, second)
	}
}

func TestZones(t *testing.T) {
	for name, want := range map[string]string{"Asia/Shanghai": "+08:00", "UTC-03:30": "-03:30", "UTC": "+00:00", "": "", "Local": "", "localtime": "", "Mars/Base": ""} {
		got := ""
		if zone, ok := Zone(name); ok {
			got = newComputer().truth.In(zone).Format("-07:00")
		}
		if got != want {
			t.Errorf("%q is at %q, want %q", name, got, want)
		}
	}
	t.Setenv("TZ", "nonsense")
	if _, ok := Zone(LocalZone()); !ok {
		t.Errorf("the computer's own zone, %q, cannot be read", LocalZone())
	}
}
