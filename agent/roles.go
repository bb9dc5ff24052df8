package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"agentforge/agent/event"
	"agentforge/apps"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// ErrDeclined means that the user closed a dialog without agreeing. There is
// nothing more to tell them.
var ErrDeclined = errors.New("declined")

// A role is one of the app's roles, as someone holds it.
type role struct {
	apps.Role
	name string
	// token is what the unlock tool gave. Only that tool's server is sent it.
	token, server string
	until         time.Time
	// borrowed marks the keeper's role, held in another app.
	borrowed bool
}

func (r role) guarded() bool { return r.Unlock != "" }

func (r role) view() Role {
	return Role{Name: r.name, Title: r.Title, Guarded: r.guarded(), Expires: r.until}
}

func (k *kit) role(name string) role {
	r, ok := k.app.Roles[name]
	if !ok {
		return role{Role: apps.Role{Tools: []string{"*"}}}
	}
	r.Title = k.translate(r.Title)
	return role{Role: r, name: name}
}

func (k *kit) defaultRole() role { return k.role(k.app.DefaultRole()) }

// refreshed returns r as this kit defines it.
func (k *kit) refreshed(r role) role {
	if r.borrowed {
		return r
	}
	fresh := k.role(r.name)
	if fresh.name == "" || fresh.Unlock != r.Unlock {
		return k.defaultRole()
	}
	r.Role = fresh.Role
	return r
}

func (k *kit) model(r role) string { return cmp.Or(r.Model, k.app.Agent.Model) }

// roleWith returns the first role, by name, that passes a test.
func (k *kit) roleWith(test func(role) bool) (role, bool) {
	for _, name := range slices.Sorted(maps.Keys(k.app.Roles)) {
		if r := k.role(name); test(r) {
			return r, true
		}
	}
	return role{}, false
}

func (k *kit) guardedRoleFor(tool string) (role, bool) {
	return k.roleWith(func(r role) bool { return r.guarded() && apps.Match(r.Tools, tool) })
}

func (a *Agent) unlockableLocked(k *kit) (roles []Role) {
	for _, name := range slices.Sorted(maps.Keys(k.app.Roles)) {
		if r := k.role(name); name != a.seat.role.name && !r.Default && (!r.guarded() || !a.status.own.Unguarded) {
			roles = append(roles, r.view())
		}
	}
	if a.keeper != nil && !a.seat.role.borrowed && !a.status.keeper.Unguarded {
		roles = append(roles, a.borrow(k, a.keeper.kit.Load().role(k.lock.Role)).view())
	}
	return roles
}

// Unlock enters a role, asking for its secret if it has one.
func (a *Agent) Unlock(ctx context.Context, name string) error {
	s, err := a.current(ctx)
	if err != nil || s.role.name == name {
		return err
	}
	k := a.kit.Load()
	r := k.role(name)
	switch {
	case name == keeperRole:
		r, err = a.proveKeeper(ctx, k)
	case r.name == "":
		err = fmt.Errorf("%s has no role named %q", k.app.Name, name)
	case r.guarded():
		r, err = a.prove(ctx, k, r, "")
	}
	if err != nil {
		return err
	}
	return a.enter(ctx, r)
}

func (a *Agent) enter(ctx context.Context, r role) error {
	return a.reseat(ctx, func(role) role { return r }, false)
}

// prove trades a secret for r's token. With none given, it asks the user.
func (a *Agent) prove(ctx context.Context, k *kit, r role, secret string) (role, error) {
	c := call{tool: a.find(ctx, k, r.Unlock), caller: contract.Host, role: k.defaultRole(), unlocks: r.Title}
	if secret != "" {
		c.args, c.caller = encode(map[string]string{"secret": secret}), contract.Command
	}
	result := a.gate(ctx, k, c)
	switch {
	case result.declined:
		return r, ErrDeclined
	case result.Outcome != event.OK:
		return r, errors.New(result.Text)
	case result.token == "":
		return r, a.fail("${tool} gave no token, so nothing was unlocked.", deck.Vars{"tool": r.Unlock})
	}
	r.token, r.server = result.token, c.tool.Server
	return r, nil
}

// Lock returns to the default role. What a guarded role was being asked is
// answered no, since the next person must not answer it.
func (a *Agent) Lock(ctx context.Context) {
	var left role
	k := a.kit.Load()
	if a.seated().conversation == nil {
		return
	}
	if a.seated().role.guarded() {
		for _, q := range a.State().Questions {
			_ = a.Answer(q.ID, Answer{}) // it may just have been withdrawn
		}
	}
	a.warn("lock", a.reseat(context.WithoutCancel(ctx), func(r role) role { left = r; return k.defaultRole() }, false))
	a.background(func() { a.revoke(a.life, k, left) })
}

// lockIf locks, unless the user has unlocked afresh since token was given.
func (a *Agent) lockIf(token string) {
	if a.seated().role.token == token {
		a.Lock(a.life)
	}
}

// revoke tells the server that r's token is no longer needed.
func (a *Agent) revoke(ctx context.Context, k *kit, r role) {
	if r.Lock != "" && r.token != "" && !r.borrowed {
		a.gate(ctx, k, call{tool: a.find(ctx, k, r.Lock), caller: contract.Host, role: r, unlocks: r.Title})
	}
}

// touch restarts the idle time after which a guarded role locks itself.
func (a *Agent) touch() {
	a.mu.Lock()
	r := &a.seat.role
	if a.relock != nil {
		a.relock.Stop()
	}
	guarded, token := r.guarded() && !a.closed, r.token
	if guarded {
		r.until = time.Now().Add(r.Expires).Round(0)
		a.relock = time.AfterFunc(r.Expires, func() { a.background(func() { a.lockIf(token) }) })
	}
	a.mu.Unlock()
	if guarded {
		a.publish()
	}
}

// MayQuit returns nil once whoever is asking may end the app.
func (a *Agent) MayQuit(ctx context.Context) error {
	return a.require(ctx, a.kit.Load().app.Tray.QuitRole)
}

// require has the user enter a role, if there is one and its secret has been chosen.
func (a *Agent) require(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	if _, err := a.current(ctx); err != nil {
		return ctx.Err() // an app that could not open guards nothing
	}
	a.mu.Lock()
	unguarded := a.status.own.Unguarded || !a.kit.Load().servers.agreed.Load()
	a.mu.Unlock()
	if unguarded {
		return nil
	}
	return a.Unlock(ctx, name)
}
