package server

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/rules"
)

var seeds = flag.Uint64("seeds", 6, "how many random lives the ledger's property test tries")

const (
	dailyBudget  = 2 * time.Minute
	weeklyBudget = 5 * time.Minute
	// overrun is the grace and the wait to close, and one tick's delay before each step.
	overrun = 20*time.Second + 5*time.Second + 3*engine.MaxTick
)

// A life is a house that does things at random, and keeps its own account of them.
type life struct {
	*house
	dice *rand.Rand

	real       time.Time // the true time
	clockMoved bool
	guessed    bool // the computer restarted with a moved clock, so the guard cannot know the true time

	played, mayLose time.Duration
	granted         map[rules.Date]time.Duration
	// excess is how far past its budgets a day may go: an overrun for each
	// grant, and whatever was played while no guard ran.
	excess map[rules.Date]time.Duration
}

func TestTheLedgerAddsUpAndNoBudgetIsExceededBeyondTheGrace(t *testing.T) {
	t.Parallel()
	closings := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			start := time.Date(2027, 3, 26, 15, 0, 0, 0, time.UTC) // two days before Berlin's clocks go forward
			l := &life{house: newHouse(t, start).setUp(), dice: rand.New(rand.NewPCG(seed, 0)), real: start,
				granted: map[rules.Date]time.Duration{}, excess: map[rules.Date]time.Duration{}}
			l.parent("set_family", vars{"time_zone": "Europe/Berlin"})
			l.parent("set_rules", vars{"daily_minutes": dailyBudget.Minutes(), "weekly_minutes": weeklyBudget.Minutes(), "grace_seconds": 20, "close_seconds": 5})
			steps := []func(){
				l.launch, l.launch, l.launch, l.goOn, l.goOn, l.goOn, l.goOn, l.quit,
				l.nap, l.napUntilMidnight, l.grant, l.killGuard, l.restart, l.moveClock,
			}
			for range 70 {
				before := l.now()
				steps[l.dice.IntN(len(steps))]()
				if l.now().Before(before) || !l.guessed && !l.now().Equal(l.real) {
					t.Fatalf("the guard's time went from %v to %v, when it is %v", before, l.now(), l.real)
				}
			}
			l.audit()
			closings += len(l.entries(family.Closed))
		})
	}
	if closings == 0 {
		t.Error("no life reached a limit, so none was tried")
	}
}

func (l *life) upTo(d time.Duration) time.Duration {
	return time.Duration(1+l.dice.Int64N(int64(d/time.Second))) * time.Second
}

func (l *life) today() rules.Date { return rules.DateOf(l.now()) }

func (l *life) launch() {
	name := []string{"roblox", "terraria"}[l.dice.IntN(2)]
	if slices.ContainsFunc(l.pc.running, func(p games.Process) bool { return p.Game == name }) {
		return
	}
	blocked, alone := l.status().Remaining == 0, len(l.pc.running) == 0
	if blocked && (!alone || rules.DateOf(l.now().Add(engine.MaxTick)) != l.today()) {
		return
	}
	game := l.pc.start(name)
	l.Tick(l.Context())
	if blocked {
		l.real = l.real.Add(engine.MaxTick)
		l.wait(engine.MaxTick)
		equal(l, "a game started with no time left runs", l.pc.has(game), false)
		l.Tick(l.Context())
	}
}

func (l *life) goOn() {
	for range l.dice.IntN(30) {
		d, running := l.upTo(engine.MaxTick), len(l.pc.running)
		if running > 0 {
			l.played += d
		}
		l.real = l.real.Add(d)
		l.wait(d)
		if len(l.pc.running) < running {
			equal(l, "seconds left when a game was closed", l.status().Remaining, 0)
		}
	}
}

func (l *life) quit() {
	if n := len(l.pc.running); n > 0 {
		l.pc.end(l.pc.running[l.dice.IntN(n)])
		l.Tick(l.Context())
	}
}

func (l *life) sleepFor(d time.Duration) {
	l.real = l.real.Add(d)
	l.sleep(d)
	l.Tick(l.Context())
}

func (l *life) nap() { l.sleepFor(l.upTo(20 * time.Hour)) }

func (l *life) napUntilMidnight() {
	l.sleepFor(max(0, l.today().At(rules.Midnight, l.now().Location()).Sub(l.now())-l.upTo(time.Minute)))
}

func (l *life) grant() {
	n := 1 + l.dice.IntN(2)
	l.parent("grant", vars{"minutes": n})
	l.granted[l.today()] += minutes(n)
	l.excess[l.today()] += overrun
}

func (l *life) killGuard() {
	gap, first := l.upTo(time.Minute), l.today()
	switch {
	case len(l.pc.running) == 0:
	case l.dice.IntN(2) == 0:
		l.pc.running, l.mayLose = nil, l.mayLose+5*time.Second
	default:
		l.played += gap
		l.excess[first] += gap
		if last := rules.DateOf(l.now().Add(gap)); last != first {
			l.excess[last] += gap
		}
	}
	l.real = l.real.Add(gap)
	l.pass(gap)
	l.start()
	l.Tick(l.Context())
}

func (l *life) restart() {
	off := time.Minute + l.upTo(30*time.Hour)
	l.real, l.guessed = l.real.Add(off), l.clockMoved
	l.reboot(off)
}

func (l *life) moveClock() {
	by := []time.Duration{2 * time.Hour, oneDay, oneWeek, decades}[l.dice.IntN(4)]
	if l.dice.IntN(2) == 0 {
		by = -by
	}
	l.clockMoved = true
	l.setClock(by)
}

// audit compares what a restarted guard has saved with the life's own account.
func (l *life) audit() {
	l.check(l.Close(l.Context()))
	l.start()
	history := l.history()
	var total time.Duration
	weeks, allowed := map[rules.Date]time.Duration{}, map[rules.Date]time.Duration{}
	for _, day := range history.Days {
		date, used := day.Date, day.Tally.Used
		covered, byGame := coverage(history.Spans, date)
		equal(l, fmt.Sprint("used on ", date, ", beside its spans"), used, covered)
		equal(l, fmt.Sprint("by game on ", date), fmt.Sprint(day.Tally.Games), fmt.Sprint(byGame))
		equal(l, fmt.Sprint("granted on ", date), day.Tally.Granted, l.granted[date])
		if most := dailyBudget + l.granted[date] + l.excess[date] + overrun; used > most {
			l.Errorf("%v was played on %s, past %v", used, date, most)
		}
		total += used
		weeks[date.Monday()] += used
		allowed[date.Monday()] += l.granted[date] + l.excess[date]
	}
	for monday, used := range weeks {
		if most := weeklyBudget + allowed[monday] + overrun; used > most {
			l.Errorf("%v was played in the week of %s, past %v", used, monday, most)
		}
	}
	if total > l.played || total < l.played-l.mayLose {
		l.Errorf("%v was charged for %v of play, of which kills may lose %v", total, l.played, l.mayLose)
	}
}

// coverage returns how much of a day its spans cover, in all and by game. They are in order.
func coverage(spans []family.Span, date rules.Date) (all time.Duration, byGame map[string]time.Duration) {
	byGame = map[string]time.Duration{}
	var end time.Time
	for _, s := range spans {
		if s.Day != date {
			continue
		}
		byGame[s.Game] += s.To.Sub(s.From)
		if s.To.After(end) {
			all += min(s.To.Sub(s.From), s.To.Sub(end))
			end = s.To
		}
	}
	return all, byGame
}
