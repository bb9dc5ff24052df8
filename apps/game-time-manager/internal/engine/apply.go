package engine

import (
	"context"
	"reflect"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/pin"
)

// Apply makes a parent's change, and applies it at once to whatever is being played.
func (e *Engine) Apply(ctx context.Context, by household.Actor, change household.Change) {
	e.do(ctx, func() { e.apply(ctx, by, change) })
}

func (e *Engine) apply(ctx context.Context, by household.Actor, change household.Change) {
	before := e.house.Clone()
	facts, id := e.house.Device.Pen.Write(e.house.Now, change.Drafts...), family.NewID()
	for i, f := range facts {
		facts[i].Change, facts[i].By = id, by.Account
		e.takeEffect(f)
	}
	e.house.Device.Programs = games.Merge(e.house.Device.Programs, change.Programs)
	e.fold(facts)
	if !before.Ready() {
		e.house.Device.Scope, e.house.Device.Lost = e.config.Scope, false
	}
	for _, f := range facts {
		if b, ok := f.Body.(family.ClockSettled); ok {
			e.settleClock(!b.Accepted.IsZero())
		}
	}
	e.catchUp(ctx, before)
}

// takeEffect does what a fact means for this computer alone.
func (e *Engine) takeEffect(f family.Fact) {
	d := &e.house.Device
	switch b := f.Body.(type) {
	case family.Assigned:
		// A game under way on an account that is now shared would be closed, as nobody has said who is playing.
		if child := e.house.Player(b.Now); child != nil && len(e.house.Playing(child)) > 0 {
			e.seat(b.Now).Chosen = child.ID
		}
		d.Assign(f.Child, b.Now)
	case family.AutostartSet:
		d.Autostart = &b.On
	case family.TurnSet:
		s := e.seat(b.Account)
		if s.ParentUntil = b.Until; !b.Until.IsZero() {
			s.Chosen, s.askedAt = "", time.Time{}
		}
	case family.ProgramSorted:
		d.Ignored = append(slices.Clip(d.Ignored), b.Path)
	case family.GameSorted:
		if game, known := e.house.Library.Game(b.Game); known && b.Ignored { // or its programs would come back as unknown ones
			d.Ignored = slices.Concat(d.Ignored, game.Paths)
		}
	case family.GameDropped:
		d.Programs = slices.DeleteFunc(slices.Clone(d.Programs), func(g games.Game) bool { return g.ID == b.Game })
	case family.SecretSet:
		if b.Lock.Child == "" || d.Players[b.Lock.Child] != nil {
			*d.TriesOf(b.Lock) = pin.Tries{}
		}
	}
}

// catchUp brings all that follows from the family into line with a change of it.
func (e *Engine) catchUp(ctx context.Context, before *household.Snapshot) {
	e.derive()
	moved := !slices.Equal(before.Accounts(), e.house.Accounts())
	if moved {
		e.house.Library.Installed = e.Installed(e.house.Accounts()...)
	}
	if moved || !reflect.DeepEqual(before.Added(), e.house.Added()) || !slices.Equal(before.Family.Ignored, e.house.Family.Ignored) {
		e.relist(before.Ready())
	}
	if before.Family.Zone != e.house.Family.Zone || e.house.Now.Before(before.Now) {
		e.rewind(ctx)
	}
	for _, player := range e.house.Device.Players {
		player.GraceAt = time.Time{}
	}
	e.tick(ctx, true)
}
