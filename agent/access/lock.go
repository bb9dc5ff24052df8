package access

import (
	"slices"

	"agentforge/apps"
	"agentforge/internal/home"
	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

// A Lock names the guardian, and what it leaves open.
type Lock settings.Lock

// InForce returns the lock on a home. The settings can narrow a built-in policy's
// but not remove it, since whoever it restrains can edit that file. The policy may be nil.
func InForce(policy contract.AccessPolicy, h home.Home, s *settings.Settings) Lock {
	if policy != nil {
		if app, role := policy.Guardian(h); app != "" && (app != s.Lock.App || role != s.Lock.Role) {
			return Lock{App: app, Role: role, Open: []string{"*"}, Chat: []string{"*"}}
		}
	}
	return Lock(s.Lock)
}

// Binds reports whether another app is this one's guardian.
func (l Lock) Binds(app string) bool { return l.App != "" && l.App != app }

// leaves reports whether one of the lock's lists, and the guardian, leave an app
// to whoever is at the keyboard. A guardian that cannot be reached leaves nothing.
func (l Lock) leaves(app string, list []string, guardian report) bool {
	return !l.Binds(app) || guardian.Unguarded ||
		guardian.err == nil && apps.Match(list, app) && (guardian.Apps == nil || slices.Contains(guardian.Apps, app))
}
