package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
)

const (
	searchEvery = 3 * time.Minute
	// An unknown program that has run this long is put to the parent.
	unknownAfter = 20 * time.Minute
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
			if slices.Equal(accounts, e.house.Accounts()) && !reflect.DeepEqual(found, e.house.Library.Installed) {
				e.house.Library.Installed = found
				e.relist(true)
			}
		})
	}
}

// relist rebuilds the library, and with announce tells the parent of newly installed games.
func (e *Engine) relist(announce bool) {
	all := slices.DeleteFunc(e.house.EveryGame(), e.house.Ignores)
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
	if announce && e.house.Ready() {
		e.alert("", family.Event{Kind: family.NewGame, Game: game.ID})
	}
}

// learn takes note of what the children's running programs show.
func (e *Engine) learn(processes []games.Process) {
	running := map[string]time.Time{}
	for _, p := range processes {
		if p.Game == "" {
			running[p.Path] = cmp.Or(e.unknown[p.Path], e.house.Now)
			continue
		}
		game, _ := e.house.Library.Game(p.Game)
		e.introduce(game, true)
		if p.File != (games.Fingerprint{}) && !slices.Contains(game.Files, p.File) {
			e.write(family.Draft{Body: family.Fingerprinted{Game: p.Game, File: p.File}, Quiet: true})
			e.relist(true)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(running)) {
		listed := func(it family.Item) bool { return it.Kind == family.Unknown && it.Text == path }
		if ran := e.house.Now.Sub(running[path]); ran >= unknownAfter && !slices.Contains(e.house.Device.Ignored, path) &&
			len(e.house.Family.Inbox) < family.InboxSize && !slices.ContainsFunc(e.house.Family.Inbox, listed) {
			e.alert("", family.Event{Kind: family.Unknown, Text: path, Length: ran})
		}
	}
	e.unknown = running
}
