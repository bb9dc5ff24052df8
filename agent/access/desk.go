package access

import (
	"sync"
	"time"

	"agentforge/agent/kit"
	"agentforge/apps"
)

// A Desk is the place at one app's keyboard. Set its exported fields before it is used.
type Desk struct {
	Catalog apps.Catalog
	// Idle is called, on a goroutine of its own, when a guarded role has gone unused for too long.
	Idle func(Role)

	mu            sync.Mutex
	role          Role
	idle          *time.Timer
	closed        bool
	lock          Lock
	guardianKit   *kit.Kit // nil until the guardian has been opened
	own, guardian report
	barred        error             // why the app may not open
	lastTurn      map[string]string // by person; see [contract.ChatKey]
}

// Role returns the role that is held.
func (d *Desk) Role() Role {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.role
}

// Hold changes the role. Holding the same one again is no sign of anyone, so it does not last longer for that.
func (d *Desk) Hold(r Role) {
	d.mu.Lock()
	defer d.mu.Unlock()
	same := r.Name == d.role.Name && r.Token == d.role.Token
	r.until = d.role.until
	if d.role = r; !same {
		d.touchLocked()
	}
}

// Touch says that someone is there, which keeps a guarded role unlocked. It reports whether there is one.
func (d *Desk) Touch() (guarded bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.touchLocked()
}

func (d *Desk) touchLocked() (guarded bool) {
	if d.idle != nil {
		d.idle.Stop()
	}
	if !d.role.Guarded() || d.closed {
		return false
	}
	d.role.until = time.Now().Add(d.role.Expires).Round(0)
	held := d.role
	d.idle = time.AfterFunc(held.Expires, func() { d.Idle(held) })
	return true
}

// Lapsed reports whether a role has run out by the wall clock. A timer stands still while the machine sleeps.
func (r Role) Lapsed() bool { return r.Guarded() && time.Now().Round(0).After(r.until) }

// Close stops the timer.
func (d *Desk) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	d.touchLocked()
}

// Lock returns the lock that the desk is under.
func (d *Desk) Lock() Lock {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.lock
}

// Obey puts the desk under a lock.
func (d *Desk) Obey(l Lock) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lock = l
}

// Follow says that the guardian is open.
func (d *Desk) Follow(guardian *kit.Kit) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.guardianKit = guardian
}

// Bar keeps the app from being used, and says why.
func (d *Desk) Bar(why error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.barred = why
}

// Barred returns what was given to [Desk.Bar].
func (d *Desk) Barred() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.barred
}
