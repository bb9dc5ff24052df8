package agent

import (
	"cmp"
	"context"
	"fmt"

	"agentforge/apps"
	"agentforge/internal/deck"
)

// The [lock] table of settings.toml names one app as the keeper of the others.
// They open the keeper beside themselves, to check its secret and to learn from
// its status who is at the keyboard.

// keeperRole is the name of the keeper's role in the other apps.
const keeperRole = "@keeper"

// locked reports whether another app is this one's keeper.
func (k *kit) locked() bool { return k.settings.Lock.App != "" && k.settings.Lock.App != k.app.ID }

func (k *kit) lockAllows(list []string, id string) bool {
	return k.settings.Lock.App == "" || id == k.settings.Lock.App || apps.Match(list, id)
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
	if k.lockAllows(k.settings.Lock.Open, k.app.ID) || a.keeperUnguarded() {
		return true
	}
	r, err := a.proveKeeper(ctx, k)
	if err != nil {
		a.bar(a.fail("${app} is locked. Open it again when someone can unlock it.", deck.Vars{"app": k.translate(k.app.Name)}))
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
	app, err := a.config.Catalog.Find(k.settings.Lock.App)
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
	r := theirs.role(k.settings.Lock.Role)
	if !r.guarded() {
		return role{}, fmt.Errorf("[lock] in %s: %s has no role %q with an unlock tool", a.config.Home.Settings(), theirs.app.ID, k.settings.Lock.Role)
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
		return a.require(ctx, cmp.Or(k.settings.Lock.Role, k.app.Tray.QuitRole))
	}
	if _, err := a.openKeeper(ctx, k); err != nil || a.keeperUnguarded() {
		return err
	}
	return a.Unlock(ctx, keeperRole)
}
