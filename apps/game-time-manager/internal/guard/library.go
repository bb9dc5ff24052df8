package guard

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
)

const (
	searchEvery = 3 * time.Minute
	// An unknown program that has run this long is put to the parent.
	unknownAfter = 20 * time.Minute
	filesKept    = 8 // versions of one game
)

// A library is every game that the guard would recognise.
type library struct {
	catalogue, installed []games.Game
	all                  []games.Game
	edition              string               // changes with all
	unknown              map[string]time.Time // running programs, by path, and since when
}

// found returns the games that are known without a parent's help, ignored ones too.
func (l *library) found() []games.Game { return games.Merge(l.catalogue, l.installed) }

// everyGame returns all the games that are known, ignored ones too.
func (g *Guard) everyGame() []games.Game {
	return games.Merge(g.library.catalogue, g.library.installed, g.state.Family.Games)
}

func (g *Guard) ignores(game games.Game) bool {
	return slices.Contains(g.state.Family.Ignored, game.ID)
}

// keepLibrary reads the launchers' lists without the lock, as a disk may be slow.
func (g *Guard) keepLibrary(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(searchEvery):
		}
		g.mu.Lock()
		accounts := g.accounts()
		g.mu.Unlock()
		found := g.findInstalled(accounts)
		g.mu.Lock()
		if slices.Equal(accounts, g.accounts()) && !reflect.DeepEqual(found, g.library.installed) {
			g.library.installed = found
			g.relist()
		}
		g.mu.Unlock()
	}
}

func (g *Guard) findInstalled(accounts []string) (found []games.Game) {
	for _, account := range accounts {
		list, err := g.computer.Installed(account)
		if err != nil {
			g.config.Log.Debug("some installed games were skipped", "err", err)
		}
		found = append(found, list...)
	}
	return found
}

// relist rebuilds the library, and tells the parent of newly installed games.
func (g *Guard) relist() {
	family := &g.state.Family
	all := slices.DeleteFunc(g.everyGame(), g.ignores)
	for i, game := range all {
		all[i].Files = slices.Concat(game.Files, family.Files[game.ID])
		if game.Source != games.BuiltIn {
			g.introduce(game, game.Source != games.Added && game.Source != games.Web)
		}
	}
	g.library.all, g.library.edition = all, rand.Text()
	g.computer.Watch(all)
	g.changed()
}

// introduce remembers a game's name, and with announce tells the parent if it is new.
func (g *Guard) introduce(game games.Game, announce bool) {
	family := &g.state.Family
	if _, known := family.Names[game.ID]; known {
		return
	}
	if family.Names == nil {
		family.Names = map[string]string{}
	}
	family.Names[game.ID] = game.Name
	if announce && g.ready() {
		g.alert(ledger.Entry{Kind: ledger.NewGame, Game: game.ID})
	}
}

// learn takes note of what the children's running programs show.
func (g *Guard) learn(processes []games.Process) {
	family, running := &g.state.Family, map[string]time.Time{}
	for _, p := range processes {
		if p.Game == "" {
			running[p.Path] = cmp.Or(g.library.unknown[p.Path], g.now())
			continue
		}
		game, _ := g.game(p.Game)
		g.introduce(game, true)
		if p.File != (games.Fingerprint{}) && !slices.Contains(game.Files, p.File) {
			if family.Files == nil {
				family.Files = map[string][]games.Fingerprint{}
			}
			kept := family.Files[p.Game]
			family.Files[p.Game] = append(kept[max(0, len(kept)+1-filesKept):], p.File)
			g.relist()
		}
	}
	for _, path := range slices.Sorted(maps.Keys(running)) {
		listed := func(e ledger.Entry) bool { return e.Kind == ledger.Unknown && e.Text == path }
		if ran := g.now().Sub(running[path]); ran >= unknownAfter && !slices.Contains(family.Ignored, path) &&
			len(g.state.Inbox) < inboxSize && !slices.ContainsFunc(g.state.Inbox, listed) {
			g.alert(ledger.Entry{Kind: ledger.Unknown, Text: path, Length: ran})
		}
	}
	g.library.unknown = running
}

func (g *Guard) game(id string) (games.Game, bool) {
	if i := slices.IndexFunc(g.library.all, func(game games.Game) bool { return game.ID == id }); i >= 0 {
		return g.library.all[i], true
	}
	return games.Game{ID: id, Name: id}, false
}

func (g *Guard) gameName(id string) string {
	if game, ok := g.game(id); ok {
		return game.Name
	}
	return cmp.Or(g.state.Family.Names[id], id)
}

// findGame finds a game by its id, its name, or a part of its name that no other has.
func (g *Guard) findGame(name string) (games.Game, error) {
	name = strings.TrimSpace(name)
	var partly []games.Game
	for _, game := range slices.Concat(g.familyGames(), g.library.all) {
		if game.ID == name || strings.EqualFold(game.Name, name) {
			return game, nil
		}
		seen := slices.ContainsFunc(partly, func(o games.Game) bool { return o.ID == game.ID })
		if !seen && name != "" && strings.Contains(strings.ToLower(game.Name), strings.ToLower(name)) {
			partly = append(partly, game)
		}
	}
	if len(partly) == 1 {
		return partly[0], nil
	}
	if len(partly) > 1 {
		return games.Game{}, refuse("“${name}” could be ${one} or ${other}. Use the full name.", vars{"name": name, "one": partly[0].Name, "other": partly[1].Name})
	}
	return games.Game{}, refuse("There is no game called “${name}”. A parent can add it under Games.", vars{"name": name})
}

// familyGames returns, by name, the games that are installed, were added or have been played.
func (g *Guard) familyGames() []games.Game {
	list := slices.DeleteFunc(slices.Clone(g.library.all), func(game games.Game) bool { return g.state.Family.Names[game.ID] == "" })
	slices.SortFunc(list, func(a, b games.Game) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return list
}
