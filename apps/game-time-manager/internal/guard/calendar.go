package guard

import (
	"time"

	"agentforge/apps/game-time-manager/internal/rules"
)

func (c *call) clockOptions(just func(string, func()) func() (change, error)) []option {
	clock := &c.state.Clock
	keep := option{"no", c.say("OK", nil), just(c.say("Game Time keeps its own time.", nil), func() { clock.Wary, clock.Adrift = false, 0 })}
	if clock.Skew == 0 {
		return []option{keep}
	}
	own, computers := vars{"when": c.stamp(clock.Now)}, vars{"when": c.stamp(clock.Last.Wall)}
	keep.Title = c.say("It is ${when}", own)
	return []option{keep, {"yes", c.say("It is ${when}", computers), just(c.say("Game Time now goes by the computer's clock: ${when}.", computers), c.acceptClock)}}
}

// acceptClock moves every deadline with the clock, so that none is put off by years.
func (g *Guard) acceptClock() {
	before := g.now()
	g.state.Clock.Accept()
	by := g.now().Sub(before)
	deadlines := []*time.Time{&g.state.PausedUntil, &g.state.Tries.Next, &g.state.RecoveryTries.Next}
	for _, child := range g.state.Family.Children {
		deadlines = append(deadlines, &child.Rules.StoppedUntil, &child.Tries.Next)
	}
	for _, r := range g.state.Runs {
		deadlines = append(deadlines, &r.CloseAt, &r.ForceAt)
	}
	for _, s := range g.seats {
		deadlines = append(deadlines, &s.parentUntil, &s.reportedAt, &s.appSeen, &s.appRestarted, &s.parentSeen)
	}
	for v := range g.visitors {
		deadlines = append(deadlines, &v.until)
	}
	for _, t := range deadlines {
		if !t.IsZero() {
			*t = t.Add(by)
		}
	}
	g.library.unknown = nil
	g.rewind()
}

func (w voice) stamp(t time.Time) string {
	t = t.In(w.moment.Location())
	return string(rules.DateOf(t)) + " " + rules.ClockOf(t).String()
}

// rewind keeps play from being forgotten when the parent puts the calendar back.
func (g *Guard) rewind() {
	for _, child := range g.state.Family.Children {
		for _, day := range child.Usage.Rewind(g.now()) {
			g.store.RecordDay(child, day)
			g.store.RecordDay(child, rules.DateOf(g.now()))
		}
	}
}
