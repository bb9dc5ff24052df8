package agent

import (
	"context"
	"fmt"

	"agentforge/agent/access"
	"agentforge/agent/kit"
)

// An app under a lock opens its guardian beside itself, to check that app's
// secret and to learn from its status who is at the keyboard.

// admit returns why the app may not open, after asking for the guardian's secret if that would help.
func (a *Agent) admit(ctx context.Context, k *kit.Kit) error {
	if !a.desk.Lock().Binds(k.App.ID) {
		return nil
	}
	if _, err := a.openGuardian(ctx, k); err != nil {
		return err
	}
	why := a.desk.MayUse(k, a.desk.Role())
	if why == nil {
		return nil
	}
	r, err := a.proveGuardian(ctx, k)
	if err != nil {
		return why
	}
	a.desk.Hold(r)
	return nil
}

// guarded reports whether the guardian has been opened.
func (a *Agent) guarded() bool {
	a.guarding.Lock()
	defer a.guarding.Unlock()
	return a.guardian != nil
}

func (a *Agent) openGuardian(ctx context.Context, k *kit.Kit) (*Agent, error) {
	a.guarding.Lock()
	defer a.guarding.Unlock()
	if a.guardian != nil {
		return a.guardian, nil
	}
	app, err := a.config.Catalog.Find(a.desk.Lock().App)
	if err != nil {
		return nil, fmt.Errorf("[lock] in %s: %w", a.config.Home.Settings(), err)
	}
	guardian, err := Open(ctx, Config{App: app, Home: a.config.Home, Settings: k.Settings, Builtins: a.config.Builtins, Log: a.config.Log})
	if err != nil {
		return nil, err
	}
	guardian.room.Gate.Dialogs, a.guardian = a.Feed, guardian
	a.desk.Follow(guardian.Kit())
	guardian.follow(ctx, guardian.Kit(), func(text string, err error) { a.hear(access.Guardian, text, err) })
	return guardian, nil
}

// proveGuardian asks for the guardian's secret, and returns its role as this app holds it.
func (a *Agent) proveGuardian(ctx context.Context, k *kit.Kit) (access.Role, error) {
	guardian, err := a.openGuardian(ctx, k)
	if err != nil {
		return access.Role{}, err
	}
	theirs, name := guardian.Kit(), a.desk.Lock().Role
	r := access.Named(theirs, name)
	if !r.Guarded() {
		return r, fmt.Errorf("[lock] in %s: %s has no role %q with an unlock tool", a.config.Home.Settings(), theirs.App.ID, name)
	}
	r, err = guardian.room.Gate.Prove(ctx, theirs, r, a.config.Secret)
	return access.Borrow(k, r), err
}
