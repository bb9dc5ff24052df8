package guard

import (
	"context"
	"errors"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/service"
)

const (
	// Asking the OS who is signed in costs too much for every tick.
	absenceCheckEvery = 15 * time.Second
	// Windows may take this long after a sign-in to start the programs that it should.
	appStartAfter  = time.Minute
	appAbsentAlert = 3 * time.Minute
)

// An absence is a stretch in which a child is at their desktop and the app is
// not, as when its start at login was switched off, or it was never opened there.
type absence struct {
	lastSeen      time.Time // zero if the app has not run since the sign-in
	checked       time.Time
	length        time.Duration // counts only time at an unlocked screen
	started, told bool
}

// watchForAbsence is how the service keeps the app on each child's desktop, to
// give warnings and see browser games. Where it cannot, it tells the parent.
func (g *Guard) watchForAbsence(ctx context.Context, account string) {
	s, now := g.seat(account), g.now()
	a := &s.absence
	if g.appOpen(account) || now.Sub(s.reportedAt) <= link.MaxAge {
		if a.started && !a.lastSeen.IsZero() && now.Sub(g.upgraded) > longestUpgrade {
			g.alert(ledger.Entry{Kind: ledger.AppEnded, Child: g.playerID(account)})
		}
		*a = absence{lastSeen: now, checked: now}
		return
	}
	if autostart := g.state.Family.Autostart; autostart != nil && !*autostart || now.Sub(a.checked).Abs() < absenceCheckEvery {
		return
	}
	a.checked = now
	quitByParent := !a.lastSeen.IsZero() && a.lastSeen.Sub(s.parentSeen) < link.MaxAge+appGrace
	switch presence := g.computer.Presence(ctx, account); {
	case presence == service.Unknown: // signed out
		*a = absence{checked: now}
	case presence == service.Present && !quitByParent && !g.excused(account):
		a.length += absenceCheckEvery
		g.mendAbsence(account, a)
	}
}

func (g *Guard) mendAbsence(account string, a *absence) {
	if !a.started && (a.length > appStartAfter || !a.lastSeen.IsZero()) {
		a.started = true
		if err := g.computer.StartApp(account); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			g.config.Log.Warn("cannot start the app", "account", account, "err", err)
		}
	}
	if !a.told && a.length > appAbsentAlert {
		a.told = true
		g.alert(ledger.Entry{Kind: ledger.AppMissing, Child: g.playerID(account), Text: service.AccountName(account), Length: appAbsentAlert})
	}
}

// appOpen reports whether the app itself, and not a command or a script, is connected from an account.
func (g *Guard) appOpen(account string) bool {
	for v := range g.visitors {
		if v.window && v.account == account {
			return true
		}
	}
	return false
}
