package guard

import (
	"context"
	"maps"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	// With the tick, saveWhilePlaying keeps what a crash can lose under 5 seconds.
	saveWhilePlaying = 3 * time.Second
	saveWhileIdle    = 30 * time.Second
	spareEvery       = 30 * time.Second
	inboxSize        = 100
)

// saves says when the state was last written.
type saves struct {
	at, spareAt time.Time
	revision    int
	failing     bool
}

// changed marks the state as due for saving, and the cards for refreshing.
func (g *Guard) changed() { g.revision++ }

func (g *Guard) saveIfDue(ctx context.Context) {
	every := saveWhileIdle
	if len(g.state.Runs) > 0 {
		every = saveWhilePlaying
	}
	changed := g.saves.revision != g.revision
	if changed || g.now().Sub(g.saves.at).Abs() >= every {
		g.save(ctx, changed || len(g.state.Runs) > 0 && g.now().Sub(g.saves.spareAt).Abs() >= spareEvery)
	}
}

// save never fails its caller: the guard goes on from memory, and tells the parent.
func (g *Guard) save(ctx context.Context, spare bool) {
	if !g.ready() && !g.state.Lost {
		return
	}
	for _, child := range g.state.Family.Children {
		child.Usage.Forget(rules.DateOf(g.now()).Add(-daysKept))
	}
	g.saves.at, g.saves.revision = g.now(), g.revision
	if spare {
		g.saves.spareAt = g.now()
	}
	trouble, err := g.store.Save(context.WithoutCancel(ctx), g.state, spare)
	if trouble != "" {
		g.alert(ledger.Entry{Kind: trouble})
	}
	if err != nil && !g.saves.failing {
		g.config.Log.Error("cannot save", "err", err)
		g.alert(ledger.Entry{Kind: ledger.Unsaved, Text: err.Error()})
	}
	g.saves.failing = err != nil
}

func (g *Guard) nextID() int64 {
	g.state.LastID++
	return g.state.LastID
}

// note adds an entry to the history.
func (g *Guard) note(e ledger.Entry) ledger.Entry {
	e.ID, e.At = g.nextID(), g.now()
	g.store.Record(e)
	g.changed()
	return e
}

// noteOnce is note for what a child can repeat at will. The same entry is kept
// once a minute, so that no loop can fill the disk.
func (g *Guard) noteOnce(e ledger.Entry) {
	maps.DeleteFunc(g.recent, func(_ ledger.Entry, at time.Time) bool { return g.now().Sub(at).Abs() >= time.Minute })
	if _, ok := g.recent[e]; !ok {
		g.recent[e] = g.now()
		g.note(e)
	}
}

// alert notes an entry and puts it in the parent's inbox. Repeats share one
// item, so a flood of one kind cannot push out another.
func (g *Guard) alert(e ledger.Entry) {
	e = g.note(e)
	e.Count = 1
	inbox := g.state.Inbox
	i := slices.IndexFunc(inbox, func(o ledger.Entry) bool {
		return o.Kind == e.Kind && o.Child == e.Child && o.Game == e.Game && (e.Kind != ledger.Unknown || o.Text == e.Text)
	})
	if i >= 0 {
		e.Count += inbox[i].Count
		if e.Kind == ledger.Stopped {
			e.Length += inbox[i].Length
		}
		inbox = slices.Delete(inbox, i, i+1)
	}
	if len(inbox) >= inboxSize {
		i = max(0, slices.IndexFunc(inbox, func(o ledger.Entry) bool { return o.Kind == ledger.NewGame || o.Kind == ledger.Unknown }))
		inbox = slices.Delete(inbox, i, i+1)
	}
	inbox = append(inbox, e)
	g.state.Inbox = inbox
}
