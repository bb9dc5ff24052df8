package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"agentforge/mcpx/contract"
)

// A report is the latest reading of a status resource.
type report struct {
	contract.Status
	err error // why it cannot be read now; Status is then the last good one
}

// status is what the app's own status resource says and, under a lock, the keeper's.
type status struct{ own, keeper report }

// who returns the report that knows who is at the keyboard.
func (s status) who() report {
	if s.own.Person == "" && s.keeper.Person != "" {
		return s.keeper
	}
	return s.own
}

func (s status) tray(language string) Tray {
	return Tray{Text: cmp.Or(s.own.Translations[language], s.own.Text), Attention: s.own.Attention, Autostart: s.own.Autostart}
}

// follow reads the app's status resource for as long as its servers last. It
// returns after the first reading.
func (a *Agent) follow(ctx context.Context, k *kit, deliver func(text string, err error)) {
	if k.app.Tray.Status == "" {
		return
	}
	first := make(chan struct{})
	read := sync.OnceFunc(func() { close(first) })
	a.background(func() {
		defer read()
		k.servers.hub.Watch(k.servers.life, k.app.Tray.Status, func(text string, err error) {
			deliver(text, err)
			read()
		})
	})
	select {
	case <-first:
	case <-ctx.Done():
	case <-a.life.Done():
	}
}

func (a *Agent) ownStatus(text string, err error)    { a.take(&a.status.own, text, err) }
func (a *Agent) keeperStatus(text string, err error) { a.take(&a.status.keeper, text, err) }

// take records a reading and acts on it: a new session ends an unlocked role, a
// new person gets their own conversation, and the open card is fetched again.
func (a *Agent) take(into *report, text string, err error) {
	a.mu.Lock()
	before, role := *into, a.seat.role
	if into.err = err; err == nil {
		into.Status = parseStatus(text)
		into.Unguarded = into.Unguarded || into.Exempt && into == &a.status.keeper
	}
	ended := before.Session != "" && into.Session != before.Session && role.guarded()
	seated := a.seat.conversation != nil
	a.mu.Unlock()

	a.warn("read the app's status", err)
	a.publish()
	if !seated {
		return
	}
	// The servers' news must keep flowing while a call below waits for them.
	a.background(func() {
		if ended {
			a.lockIf(role.token)
			return
		}
		a.warn("change person", a.reseat(a.life, a.kit.Load().refreshed, false))
		a.refresh(a.life)
	})
}

func parseStatus(text string) contract.Status {
	var s contract.Status
	if json.Unmarshal([]byte(text), &s) != nil {
		return contract.Status{Text: strings.TrimSpace(text)}
	}
	return s
}

// chatLocked decides whether r may talk to a model. Where a guardian has a say
// and cannot be reached, the answer is no.
func (a *Agent) chatLocked(k *kit, r role) Chat {
	own, keeper := a.status.own, a.status.keeper
	forbidden := a.barred != nil || own.NoChat || own.err != nil && k.app.Tray.QuitRole != "" ||
		keeper.NoChat || !k.allows(k.lock.Open, keeper) || !k.allows(k.lock.Chat, keeper)
	switch {
	case k.models.Ready(k.model(r)) != nil:
		return ChatNoModel
	case forbidden && !r.guarded():
		return ChatForbidden
	}
	return ChatReady
}

func (a *Agent) problemLocked(k *kit) string {
	switch {
	case a.barred != nil:
		return a.barred.Error()
	case a.status.own.err != nil:
		return a.sayError(a.status.own.err)
	case !k.servers.agreed.Load() && a.seat.conversation != nil:
		return a.say(serversOff, nil)
	}
	return ""
}
