package engine

import (
	"context"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/device"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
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

// An upgrade explains a gap of up to longestUpgrade. A game that runs through it is still charged.
const longestUpgrade = time.Minute

// resume is the first tick, which accounts for the time that no guard ran.
// With moved, the records have just come from the guard of the other kind.
func (e *Engine) resume(ctx context.Context, trouble family.Kind, moved bool) {
	d, keeper := &e.house.Device, device.Account
	if e.config.Service {
		keeper = device.Service
	}
	step := d.Clock.Advance(e.config.Read())
	e.readClock()
	upgraded := d.Upgrading && !step.Restarted && step.Awake <= longestUpgrade
	if d.Upgrading = false; upgraded {
		e.upgraded = e.house.Now
	}
	e.noteStep(step, !step.Restarted && !upgraded && d.Keeper == keeper)
	switch unprotected := d.Keeper == device.Service && !e.config.Service; {
	case unprotected && moved:
		e.alert("", family.Event{Kind: family.Unprotected})
	case unprotected:
		e.alert("", family.Event{Kind: family.Unprotected, Length: max(step.Elapsed, time.Second)})
	case step.Restarted && e.house.Ready():
		e.noteRestart(step, d.Keeper == keeper)
	}
	d.Keeper, d.Running = keeper, true
	if trouble != "" {
		e.alert("", family.Event{Kind: trouble})
	}
	e.relist(true)

	seen := e.look(0)
	if step.Restarted {
		d.Runs = nil
	}
	// A process that was being charged before and is still there has run all along.
	survivors := slices.DeleteFunc(slices.Clone(d.Runs), func(r *device.Run) bool {
		return !slices.ContainsFunc(seen, func(s *sighting) bool {
			return slices.ContainsFunc(s.processes, func(p games.Process) bool { return p.PID == r.PID && p.Started == r.Started })
		})
	})
	e.charge(survivors, step.Awake)
	e.watch(ctx, seen, 0, false)
	e.save(ctx, true)
}

// noteStep records gaps and changes of the clock. stopped says that the
// computer ran on for a while with no guard counting.
func (e *Engine) noteStep(step clock.Step, stopped bool) {
	if !e.house.Ready() {
		e.house.Device.Clock.Accept()
		e.readClock()
		return
	}
	if stopped {
		e.alert("", family.Event{Kind: family.Stopped, Length: step.Awake})
	}
	if slept := step.Elapsed - step.Awake; !step.Restarted && slept > gapAfter {
		e.note("", family.Event{Kind: family.Asleep, Length: slept})
	}
	if step.Moved != 0 {
		e.alert("", family.Event{Kind: family.ClockMoved, Length: step.Moved})
	}
}

// noteStall adds up the stops during play that are each too short for a gap, as when someone suspends the guard again and again.
func (e *Engine) noteStall(awake time.Duration) {
	switch {
	case len(e.house.Device.Runs) == 0:
		e.stalled = 0
	case awake > MaxTick && awake <= gapAfter:
		if e.stalled += awake - MaxTick; e.stalled > 2*gapAfter {
			e.alert("", family.Event{Kind: family.Stopped, Length: e.stalled})
			e.stalled = 0
		}
	}
}

// noteRestart accounts for the time over a restart of the computer, which would
// otherwise hide that the guard had been ended before it, or kept from starting after it.
func (e *Engine) noteRestart(step clock.Step, sameKeeper bool) {
	var late time.Duration
	if step.Booted > lateStart {
		late = step.Booted
	}
	switch {
	case sameKeeper && e.house.Device.Running && e.config.SeesShutdown:
		e.alert("", family.Event{Kind: family.Cut, Length: step.Elapsed - late})
	case e.config.Service:
		e.note("", family.Event{Kind: family.Off, Length: step.Elapsed - late})
	default: // a child ends an account's guard just as signing out does
		e.note("", family.Event{Kind: family.Off, Length: step.Elapsed - late, Text: "unsure"})
	}
	switch event := (family.Event{Kind: family.Late, Length: late}); {
	case late == 0:
	case sameKeeper && e.config.Service:
		e.alert("", event)
	default:
		e.note("", event) // an account's guard waits for its sign-in, which may be any time
	}
}

// watchForGaps reports a game that runs for long where the guard is not
// at its best: behind a locked screen, or with no app to give warnings.
func (e *Engine) watchForGaps(game *sighting, length time.Duration) {
	s := e.seat(game.account)
	if today := rules.DateOf(e.house.Now); s.day != today {
		s.day, s.lockedPlay, s.appMissing = today, 0, 0
	}
	count := func(sum *time.Duration, limit time.Duration, kind family.Kind) {
		if *sum += length; *sum >= limit && *sum-length < limit {
			e.alert(e.house.PlayerID(game.account), family.Event{Kind: kind, Game: game.game, Length: limit})
		}
	}
	switch {
	case e.house.Excused(game.account):
	case s.away:
		count(&s.lockedPlay, lockedPlayAlert, family.LockedPlay)
	case e.house.Now.Sub(s.ReportedAt) > link.MaxAge:
		count(&s.appMissing, appMissingAlert, family.AppMissing)
	}
}

// parentLeft notes the end of parent mode in the app, which may be the parent quitting it.
func (e *Engine) parentLeft(v *Visit) {
	if v.window {
		e.seat(v.account).parentSeen = e.house.Now
	}
}

// watchApp starts the app again if it ended without the PIN. That is reported
// only once it is back: if it cannot come back, the user has signed out.
func (e *Engine) watchApp(account string, s *seat) {
	switch now := e.house.Now; {
	case e.appOpen(account):
		if now.Sub(s.appRestarted) < appReturn && now.Sub(e.upgraded) > longestUpgrade {
			e.alert(e.house.PlayerID(account), family.Event{Kind: family.AppEnded})
		}
		s.appSeen, s.appRestarted = now, time.Time{}
	case s.appSeen.IsZero() || now.Sub(s.appSeen) < appGrace || now.Sub(s.ReportedAt) < appGrace:
	default:
		allowed := s.appSeen.Sub(s.parentSeen) < appGrace || len(e.house.ChildrenOn(account)) == 0
		s.appSeen = time.Time{}
		if allowed || e.config.RestartApp == nil {
			return
		}
		s.appRestarted = now
		if err := e.config.RestartApp(); err != nil {
			e.config.Log.Warn("cannot start the app again", "err", err)
		}
	}
}
