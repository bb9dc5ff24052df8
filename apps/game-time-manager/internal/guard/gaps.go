package guard

import (
	"context"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	// A game's use of these excuses is reported once it passes this much in a day.
	lockedPlayAlert = 30 * time.Minute
	appMissingAlert = 2 * time.Minute
	// A computer may take up to lateStart to get as far as starting the guard.
	lateStart = 10 * time.Minute
	// An app that has been gone for appGrace is started again, and is back within appReturn.
	appGrace  = 6 * time.Second
	appReturn = 30 * time.Second
)

// The values of [ledger.State.Keeper].
const (
	keeperAccount = "account"
	keeperService = "service"
)

// resume is the first tick, which accounts for the time that no guard ran.
func (g *Guard) resume(ctx context.Context, trouble ledger.Kind) {
	keeper := keeperAccount
	if g.config.Service {
		keeper = keeperService
	}
	step := g.state.Clock.Advance(g.config.Read())
	upgraded := g.takeOver(step)
	g.noteStep(step, !step.Restarted && !upgraded && g.state.Keeper == keeper)
	if g.state.Keeper == keeperService && !g.config.Service {
		g.alert(ledger.Entry{Kind: ledger.Unprotected, Length: step.Elapsed})
	} else if step.Restarted && g.ready() {
		g.noteRestart(step, g.state.Keeper == keeper)
	}
	g.state.Keeper, g.state.Running = keeper, true
	if trouble != "" {
		g.alert(ledger.Entry{Kind: trouble})
	}
	g.relist()
	seen := g.look()
	if step.Restarted {
		g.state.Runs = nil
	}
	// A process that was being charged before and is still there has run all along.
	survivors := slices.DeleteFunc(slices.Clone(g.state.Runs), func(r *ledger.Run) bool {
		return !slices.ContainsFunc(seen, func(s *sighting) bool {
			return slices.ContainsFunc(s.processes, func(p games.Process) bool { return p.PID == r.PID && p.Started == r.Started })
		})
	})
	g.charge(survivors, step.Awake)
	g.watch(ctx, seen, 0, false)
	g.save(ctx, true)
}

// noteStep records gaps and changes of the clock. stopped says that the
// computer ran on for a while with no guard counting.
func (g *Guard) noteStep(step clock.Step, stopped bool) {
	if !g.ready() {
		g.state.Clock.Accept()
		return
	}
	if stopped {
		g.alert(ledger.Entry{Kind: ledger.Stopped, Length: step.Awake})
	}
	if slept := step.Elapsed - step.Awake; !step.Restarted && slept > gapAfter {
		g.note(ledger.Entry{Kind: ledger.Asleep, Length: slept})
	}
	if step.Moved != 0 {
		g.alert(ledger.Entry{Kind: ledger.ClockMoved, Length: step.Moved})
	}
}

// noteRestart accounts for the time over a restart of the computer, which would
// otherwise hide that the guard had been ended before it, or kept from starting after it.
func (g *Guard) noteRestart(step clock.Step, sameKeeper bool) {
	var late time.Duration
	if step.Booted > lateStart {
		late = step.Booted
	}
	if sameKeeper && g.state.Running && g.config.SeesShutdown {
		g.alert(ledger.Entry{Kind: ledger.Cut, Length: step.Elapsed - late})
	} else {
		g.note(ledger.Entry{Kind: ledger.Off, Length: step.Elapsed - late})
	}
	switch e := (ledger.Entry{Kind: ledger.Late, Length: late}); {
	case late == 0:
	case sameKeeper && g.config.Service:
		g.alert(e)
	default:
		g.note(e) // an account's guard waits for its sign-in, which may be any time
	}
}

// watchForGaps reports a game that runs for long where the guard must take the
// child's account on trust: behind a locked screen, or with no app to give warnings.
func (g *Guard) watchForGaps(game *sighting, length time.Duration) {
	s := g.seat(game.account)
	if today := rules.DateOf(g.now()); s.day != today {
		s.day, s.lockedPlay, s.appMissing = today, 0, 0
	}
	count := func(sum *time.Duration, limit time.Duration, kind ledger.Kind) {
		if *sum += length; *sum >= limit && *sum-length < limit {
			g.alert(ledger.Entry{Kind: kind, Child: g.playerID(game.account), Game: game.game, Length: limit})
		}
	}
	switch {
	case g.excused(game.account):
	case s.away:
		count(&s.lockedPlay, lockedPlayAlert, ledger.LockedPlay)
	case g.now().Sub(s.reportedAt) > link.MaxAge:
		count(&s.appMissing, appMissingAlert, ledger.AppMissing)
	}
}

// parentLeft notes the end of parent mode in the app, which may be the parent quitting it.
func (g *Guard) parentLeft(v *visitor) {
	if v.window {
		g.seat(v.account).parentSeen = g.now()
	}
}

// watchApp starts the app again if it ended without the PIN. That is reported
// only once it is back: if it cannot come back, the user has signed out.
func (g *Guard) watchApp(account string, s *seat) {
	switch now := g.now(); {
	case g.appOpen(account):
		if now.Sub(s.appRestarted) < appReturn && now.Sub(g.upgraded) > longestUpgrade {
			g.alert(ledger.Entry{Kind: ledger.AppEnded, Child: g.playerID(account)})
		}
		s.appSeen, s.appRestarted = now, time.Time{}
	case s.appSeen.IsZero() || now.Sub(s.appSeen) < appGrace || now.Sub(s.reportedAt) < appGrace:
	default:
		allowed := s.appSeen.Sub(s.parentSeen) < appGrace || len(g.childrenOn(account)) == 0
		s.appSeen = time.Time{}
		if allowed || g.config.RestartApp == nil {
			return
		}
		s.appRestarted = now
		if err := g.config.RestartApp(); err != nil {
			g.config.Log.Warn("cannot start the app again", "err", err)
		}
	}
}
