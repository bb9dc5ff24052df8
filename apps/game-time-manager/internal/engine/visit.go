package engine

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"time"

	"agentforge/apps/game-time-manager/internal/household"
)

// mostVisits keeps one account from using up the guard's files or memory, which would stop it for all.
const mostVisits = 32

// These outlast the host's own idle time, and matter only if the host fails to lock.
const (
	parentIdle = 10 * time.Minute
	windowIdle = time.Hour // filling in a form makes no call
)

// A Visit is one client's connection. The engine follows it, because parent mode
// must end when a child sits down, and because the app's absence is reported.
type Visit struct {
	engine  *Engine
	account string
	// token works on this visit only, so parent mode ends with the host's process.
	token   string
	until   time.Time
	session string // changes when parent mode is ended from here
	window  bool   // it is the app itself
	command bool   // a script or another host unlocked it, so it is on no screen of ours
}

func (v *Visit) endParentMode() { v.token, v.session = "", rand.Text() }

// stay notes that the parent is still there.
func (v *Visit) stay() {
	if v.until = v.engine.house.Now.Add(parentIdle); v.window {
		v.until = v.engine.house.Now.Add(windowIdle)
	}
}

// Admit begins a visit from an account that the OS has vouched for.
func (e *Engine) Admit(account string) (*Visit, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	open := 0
	for other := range e.visits {
		if other.account == account {
			open++
		}
	}
	if open >= mostVisits {
		return nil, fmt.Errorf("account %s already has %d connections", account, mostVisits)
	}
	v := &Visit{engine: e, account: account, session: rand.Text()}
	e.visits[v] = true
	return v, nil
}

// locked runs f under the engine's lock.
func (v *Visit) locked(f func()) {
	v.engine.mu.Lock()
	defer v.engine.mu.Unlock()
	f()
}

// Leave ends the visit.
func (v *Visit) Leave() {
	v.Lock()
	v.locked(func() { delete(v.engine.visits, v) })
}

// Actor returns who is calling with a token. If that is a parent, and they are
// present, parent mode goes on for longer.
func (v *Visit) Actor(token string, present bool) (a household.Actor) {
	v.locked(func() {
		a = household.Actor{Account: v.account, Parent: v.token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(v.token)) == 1}
		if a.Parent && present {
			v.stay()
		}
	})
	return a
}

// Unlock begins parent mode, for a caller who has given the PIN, and returns its token.
func (v *Visit) Unlock(byCommand bool) (token string) {
	token = rand.Text()
	v.locked(func() {
		v.token, v.command = token, byCommand
		v.stay()
	})
	return token
}

// Lock ends parent mode. It leaves the session as it is: the host has locked already, and may have unlocked again.
func (v *Visit) Lock() {
	v.locked(func() {
		if v.token != "" {
			v.engine.parentLeft(v)
		}
		v.token = ""
	})
}

// LockOthers ends parent mode on every other visit.
func (v *Visit) LockOthers() {
	v.locked(func() {
		for other := range v.engine.visits {
			if other != v && other.token != "" {
				other.endParentMode()
			}
		}
	})
}

// FromWindow says that the visit is the app's own.
func (v *Visit) FromWindow() { v.locked(func() { v.window = true }) }

// Session returns a value that changes whenever the guard ends parent mode, and whether that is on.
func (v *Visit) Session() (session string, parent bool) {
	v.locked(func() { session, parent = v.session, v.token != "" })
	return session, parent
}
