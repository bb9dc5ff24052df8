package engine

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
)

const (
	searchEvery = 3 * time.Minute
)

// keepLibrary reads the launchers' lists now and then.
func (e *Engine) keepLibrary(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(searchEvery):
		}
		accounts := e.Snapshot().Accounts()
		found := e.Installed(accounts...)
		e.do(ctx, func() {
			if slices.Equal(accounts, e.house.Accounts()) && !reflect.DeepEqual(found, e.listed) {
				e.shelve(found)
				e.relist(true)
			}
		})
	}
}

// shelve takes what the launchers list. A game that they no longer do keeps its signs, and loses its Play button.
func (e *Engine) shelve(listed []games.Game) {
	d, l := &e.house.Device, &e.house.Library
	kept := slices.Clone(listed)
	e.listed, l.Gone = listed, nil
	for _, game := range d.Known {
		if i := slices.IndexFunc(kept, func(g games.Game) bool { return g.ID == game.ID }); i >= 0 {
			continue
		} else if game.Source != games.Found {
			game.Start, l.Gone = games.Start{}, append(l.Gone, game.ID)
		}
		kept = append(kept, game)
	}
	d.Known, l.Installed = kept, kept
}

// relist rebuilds the library, and with announce tells the parent of newly installed games.
func (e *Engine) relist(announce bool) {
	every := e.house.EveryGame()
	all := slices.DeleteFunc(slices.Clone(every), e.house.Ignores)
	e.computer.Ignore(slices.DeleteFunc(every, func(g games.Game) bool { return !e.house.Ignores(g) }))
	for i, game := range all {
		all[i].Files = slices.Concat(game.Files, e.house.Family.Files[game.ID])
		if game.Source != games.BuiltIn {
			e.introduce(game, announce && game.Source != games.Added && game.Source != games.Web)
		}
	}
	e.house.Library.All, e.house.Library.Edition = all, rand.Text()
	e.computer.Watch(all)
	e.changed()
}

// introduce remembers a game's name, and with announce tells the parent if it is new.
func (e *Engine) introduce(game games.Game, announce bool) {
	if _, known := e.house.Family.Names[game.ID]; known {
		return
	}
	e.write(family.Draft{Body: family.GameNamed{Game: game.ID, Name: game.Name}, Quiet: true})
	if announce && e.house.Ready() && game.Kind.IsGame() {
		e.alert("", family.Event{Kind: family.NewGame, Game: game.ID, Text: game.Sign})
	}
}
