package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agentforge/apps"
	"agentforge/internal/deck"
	"agentforge/internal/settings"
)

// One app can be the keeper of the others: see [Config.Keeper], and the [lock]
// table of settings.toml. They open the keeper beside themselves, to check its
// secret and to learn from its status who is at the keyboard and what they may use.

// keeperRole is the name of the keeper's role in the other apps.
const keeperRole = "@keeper"

// lockIn returns the lock in force. The settings can narrow a built-in keeper's
// but not remove it, since whoever it restrains can edit that file.
func (a *Agent) lockIn(s *settings.Settings) settings.Lock {
	if a.config.Keeper != nil {
		if app, role := a.config.Keeper(a.config.Home); app != "" && (app != s.Lock.App || role != s.Lock.Role) {
			return settings.Lock{App: app, Role: role, Open: []string{"*"}, Chat: []string{"*"}}
		}
	}
	return s.Lock
}

// locked reports whether another app is this one's keeper.
func (k *kit) locked() bool { return k.lock.App != "" && k.lock.App != k.app.ID }

// allows reports whether one of the lock's lists, and the keeper, leave this app
// to whoever is at the keyboard. A keeper that cannot be reached allows nothing.
func (k *kit) allows(list []string, keeper report) bool {
	return !k.locked() || keeper.Unguarded ||
		keeper.err == nil && apps.Match(list, k.app.ID) && (keeper.Apps == nil || slices.Contains(keeper.Apps, k.app.ID))
}

// keptFrom returns why r may not use the app now, or "". The person can change,
// or the keeper's role run out, long after the app has opened.
func (a *Agent) keptFrom(k *kit, r role) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.keeper == nil || r.borrowed || k.allows(k.lock.Open, a.status.keeper) {
		return ""
	}
	return a.say("${app} is locked. Open it again when someone can unlock it.", deck.Vars{"app": k.translate(k.app.Name)})
}

// otherApps names every app but this one, by id.
func (a *Agent) otherApps(k *kit) map[string]any {
	names := make(map[string]any)
	all, _ := a.config.Catalog.List() // one that does not load cannot be opened either
	for _, app := range all {
		if app.ID != k.app.ID {
			names[app.ID] = app.Translate(k.language, app.Name)
		}
	}
	return names
}

// admit reports whether the app may open, asking for the keeper's secret if it must.
func (a *Agent) admit(ctx context.Context, k *kit) bool {
	if !k.locked() {
		return true
	}
	if _, err := a.openKeeper(ctx, k); err != nil {
		a.bar(err)
		return false
	}
	why := a.keptFrom(k, role{})
	if why == "" {
		return true
	}
	r, err := a.proveKeeper(ctx, k)
	if err != nil {
		a.bar(errors.New(why))
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seat.role = r
	return true
}

func (a *Agent) keeperUnguarded() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.status.keeper.Unguarded
}

func (a *Agent) openKeeper(ctx context.Context, k *kit) (*Agent, error) {
	a.keeping.Lock()
	defer a.keeping.Unlock()
	if a.keeper != nil {
		return a.keeper, nil
	}
	app, err := a.config.Catalog.Find(k.lock.App)
	if err != nil {
		return nil, fmt.Errorf("[lock] in %s: %w", a.config.Home.Settings(), err)
	}
	keeper, err := Open(ctx, Config{App: app, Home: a.config.Home, Settings: k.settings, Builtins: a.config.Builtins, Log: a.config.Log})
	if err != nil {
		return nil, err
	}
	keeper.dialogs = a.dialogs
	a.mu.Lock()
	a.keeper = keeper
	a.mu.Unlock()
	keeper.follow(ctx, keeper.kit.Load(), a.keeperStatus)
	return keeper, nil
}

// proveKeeper asks for the keeper's secret, and returns its role as this app holds it.
func (a *Agent) proveKeeper(ctx context.Context, k *kit) (role, error) {
	keeper, err := a.openKeeper(ctx, k)
	if err != nil {
		return role{}, err
	}
	theirs := keeper.kit.Load()
	r := theirs.role(k.lock.Role)
	if !r.guarded() {
		return role{}, fmt.Errorf("[lock] in %s: %s has no role %q with an unlock tool", a.config.Home.Settings(), theirs.app.ID, k.lock.Role)
	}
	r, err = keeper.prove(ctx, theirs, r, a.config.Secret)
	return a.borrow(k, r), err
}

// borrow gives the keeper's role the tools and the model of this app's default one.
func (a *Agent) borrow(k *kit, r role) role {
	own := k.defaultRole()
	r.name, r.borrowed, r.server, r.Tools, r.Model = keeperRole, true, "", own.Tools, own.Model
	return r
}

// MayConfigure returns nil once whoever is asking may see and change the shared
// settings. With no [lock], an app that guards quitting guards them as well.
func (a *Agent) MayConfigure(ctx context.Context) error {
	k := a.kit.Load()
	if !k.locked() {
		return a.require(ctx, cmp.Or(k.lock.Role, k.app.Tray.QuitRole))
	}
	if _, err := a.openKeeper(ctx, k); err != nil || a.keeperUnguarded() {
		return err
	}
	return a.Unlock(ctx, keeperRole)
}
