package agent

import (
	"context"
	"errors"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/store"
)

// A seat is who is using the app: their role and their conversation. The two
// change together, so that what one role may see never lands in another's log.
type seat struct {
	role         role
	conversation *conversation
}

// start opens the app for a person: the lock, the servers, the status and the
// conversation. A single call from the command line needs none of it.
func (a *Agent) start() {
	a.starting.Do(func() {
		a.background(func() {
			defer close(a.started)
			k := a.kit.Load()
			if a.admit(a.life, k) {
				a.launch(a.life, k)
				a.bar(a.reseat(a.life, k.refreshed, false))
			}
		})
	})
}

// bar keeps the app from being used, and says why.
func (a *Agent) bar(why error) {
	a.mu.Lock()
	a.barred = why
	a.mu.Unlock()
	a.publish()
}

// current waits until the app has opened and returns the seat. It counts as
// the user's activity.
func (a *Agent) current(ctx context.Context) (seat, error) {
	a.start()
	select {
	case <-a.started:
	case <-ctx.Done():
		return seat{}, ctx.Err()
	case <-a.life.Done():
		return seat{}, errClosed
	}
	// A timer stands still while the machine sleeps; the wall clock does not.
	if r := a.seated().role; r.guarded() && time.Now().Round(0).After(r.until) {
		a.lockIf(r.token)
	}
	a.touch()
	a.seating.Lock()
	defer a.seating.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.seat, a.barred
}

func (a *Agent) seated() seat {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.seat
}

// reseat changes the role, and moves to the conversation of whoever that makes
// the user. After a change, or if reopen is set, on_open draws the screen again.
func (a *Agent) reseat(ctx context.Context, change func(role) role, reopen bool) error {
	a.seating.Lock()
	defer a.seating.Unlock()
	a.mu.Lock()
	old := a.seat
	next := seat{role: change(old.role)}
	who := a.ownerLocked(next.role)
	next.conversation = a.open[who.id]
	barred := a.barred != nil
	a.mu.Unlock()
	if barred {
		return nil
	}

	if next.conversation == nil {
		var err error
		if next.conversation, err = a.latest(ctx, who); err != nil {
			return err
		}
	}
	moved := next.conversation != old.conversation || next.role.name != old.role.name
	if moved && old.conversation != nil {
		old.conversation.stopTurn()
	}
	a.sit(next, moved)
	switch {
	case moved && !reopen && next.role.guarded() && next.conversation.unsent(event.Global) != nil: // back to the half-filled form
		a.background(func() { a.refresh(a.life) })
	case moved || reopen:
		a.greet(next)
	}
	return nil
}

// sit makes s the seat. The caller holds a.seating.
func (a *Agent) sit(s seat, moved bool) {
	a.mu.Lock()
	a.seat, a.open[s.conversation.owner.id] = s, s.conversation
	a.mu.Unlock()
	a.touch()
	a.publish()
	if c := s.conversation; moved {
		c.try(func() { a.feed.show(c, c.scene.recent, c.describe) })
	}
}

// latest opens the conversation that someone last used. If another process has
// it, or there is none, they get a new one.
func (a *Agent) latest(ctx context.Context, who owner) (*conversation, error) {
	id, err := a.store.Latest(ctx, who.id)
	if err != nil {
		return nil, err
	}
	c, err := a.openConversation(ctx, who, id)
	if errors.Is(err, store.ErrInUse) {
		return a.openConversation(ctx, who, 0)
	}
	return c, err
}

func (a *Agent) ownerLocked(r role) owner {
	who := a.status.who()
	switch {
	case r.borrowed: // what was said before there was a lock is the keeper's
		return owner{name: r.Title}
	case r.guarded():
		return owner{"role/" + r.name, r.Title}
	case who.Person != "":
		return owner{"person/" + who.Person, who.PersonName}
	case a.keeper != nil && !a.status.keeper.Unguarded:
		return owner{"guest", a.say("Guest", nil)}
	}
	return owner{name: a.say("Guest", nil)}
}
