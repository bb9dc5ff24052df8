// Package access knows who is at the keyboard, which role they hold, and what
// that lets them do. It is the only reader of a [contract.Access].
//
// An app says who is there in its status resource. One app can also be the
// guardian of the others, by the [contract.AccessPolicy] that is built in or by
// [lock] in settings.toml. The others then follow its status too, and ask for its secret.
package access

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agentforge/agent/display"
	"agentforge/agent/kit"
	"agentforge/apps"
)

// A Role is one of the app's roles, as someone holds it.
type Role struct {
	apps.Role
	Name string
	// Token is what the unlock tool gave. Only that tool's Server is sent it.
	Token, Server string
	// Borrowed marks the guardian's role, held in another app.
	Borrowed bool

	until time.Time
}

// Guarded reports whether the role needs a secret.
func (r Role) Guarded() bool { return r.Unlock != "" }

// ModelIn returns the model, or the role of models, that answers someone in this role.
func (r Role) ModelIn(k *kit.Kit) string { return cmp.Or(r.Model, k.App.Agent.Model) }

func (r Role) view() display.Role {
	return display.Role{Name: r.Name, Title: r.Title, Guarded: r.Guarded(), Expires: r.until}
}

// Named returns one of an app's roles. Where there is none of that name, it has no name and every tool.
func Named(k *kit.Kit, name string) Role {
	r, ok := k.App.Roles[name]
	if !ok {
		return Role{Role: apps.Role{Tools: []string{"*"}}}
	}
	r.Title = k.Translate(r.Title)
	return Role{Role: r, Name: name}
}

// Default returns the role that an app opens in.
func Default(k *kit.Kit) Role { return Named(k, k.App.DefaultRole()) }

// In returns r as a newer kit defines it.
func (r Role) In(k *kit.Kit) Role {
	if r.Borrowed {
		return r
	}
	fresh := Named(k, r.Name)
	if fresh.Name == "" || fresh.Unlock != r.Unlock {
		return Default(k)
	}
	r.Role = fresh.Role
	return r
}

// Find returns the first role, by name, that passes a test.
func Find(k *kit.Kit, test func(Role) bool) (Role, bool) {
	for _, name := range slices.Sorted(maps.Keys(k.App.Roles)) {
		if r := Named(k, name); test(r) {
			return r, true
		}
	}
	return Role{}, false
}

// GuardedFor returns a guarded role that may use a tool.
func GuardedFor(k *kit.Kit, tool string) (Role, bool) {
	return Find(k, func(r Role) bool { return r.Guarded() && apps.Match(r.Tools, tool) })
}

// GuardianRole is the name of the guardian's role in the other apps.
const GuardianRole = "@guardian"

// Borrow gives the guardian's role the tools and the model of this app's default one.
func Borrow(k *kit.Kit, r Role) Role {
	own := Default(k)
	r.Name, r.Borrowed, r.Server, r.Tools, r.Model = GuardianRole, true, "", own.Tools, own.Model
	return r
}

// A Person is whom conversations, memories and changes to files belong to.
type Person struct{ ID, Name string }

// Known returns the person whom a status resource knows by an id.
func Known(id, name string) Person { return Person{"person/" + id, name} }
