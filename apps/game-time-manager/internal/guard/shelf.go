package guard

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
)

type gameArgs struct{ Name, Path, URL string }

func (c *call) addGame(args gameArgs) (change, error) {
	game, where, err := c.describeGame(args)
	if err != nil {
		return change{}, err
	}
	family := &c.state.Family
	return change{summary: c.say("${game} (${where}) counts as game time.", vars{"game": game.Name, "where": where}), apply: func() {
		if strings.TrimSpace(args.Path+args.URL) != "" {
			// What the parent said was not a game does not come back with a new entry of the same name.
			family.Games = slices.DeleteFunc(family.Games, func(o games.Game) bool { return o.ID == game.ID && c.ignores(o) })
			family.Games = games.Merge(family.Games, []games.Game{game})
		}
		family.Ignored = slices.DeleteFunc(family.Ignored, func(id string) bool { return id == game.ID })
		c.introduce(game, false)
		c.relist()
	}, then: page{Page: "games"}}, nil
}

func (c *call) describeGame(args gameArgs) (game games.Game, where string, err error) {
	name, path, address := oneLine(args.Name), strings.TrimSpace(args.Path), strings.TrimSpace(args.URL)
	if err := rules.Within(utf8.RuneCountInString(name), 0, 80, "Keep the game's name to ${max} letters."); err != nil {
		return game, "", err
	}
	switch {
	case path != "" && address != "":
		err = refuse("Give the game's program or its web address, not both.", nil)
	case path != "":
		game, err = games.FromPath(name, path)
	case address != "":
		game, err = games.FromURL(name, address)
	default:
		// By name alone, a game that was marked "not a game" comes back.
		for _, known := range c.everyGame() {
			if known.ID == name || strings.EqualFold(known.Name, name) {
				return known, c.source(known), nil
			}
		}
		err = refuse("Choose the game's program, or give its web address.", nil)
	}
	// Not merged with the parent's entries: a game that has one no longer answers to its name.
	return game.Among(slices.Concat(c.library.found(), slices.DeleteFunc(slices.Clone(c.state.Family.Games), c.ignores))), cmp.Or(path, address), err
}

func (c *call) removeGame(args struct{ Game string }) (change, error) {
	game, err := c.findGame(args.Game)
	if err != nil {
		return change{}, err
	}
	family := &c.state.Family
	v, warning := vars{"game": game.Name}, ""
	if slices.ContainsFunc(family.Games, func(o games.Game) bool { return o.ID == game.ID }) {
		warning = c.say("You added ${game}. It will no longer be counted or closed for any child, whatever its rule. It stays under “Not games”, where you can count it again.", v)
	}
	return change{summary: c.say("${game} is not a game: it is no longer counted or closed.", v), warning: c.unlessScripted(warning), apply: func() {
		// The programs are ignored too, or they would come back as unknown ones.
		family.Ignored = slices.Concat(family.Ignored, []string{game.ID}, game.Paths)
		delete(family.Files, game.ID)
		c.state.Inbox = slices.DeleteFunc(c.state.Inbox, func(e ledger.Entry) bool { return e.Game == game.ID })
		c.relist()
	}, then: page{Page: "games"}}, nil
}

// source says how a game came to be known.
func (w voice) source(game games.Game) string {
	switch game.Source {
	case games.Steam:
		return "Steam"
	case games.Epic:
		return "Epic Games"
	case games.Menu:
		return w.say("installed", nil)
	case games.Added:
		return w.say("added by you", nil)
	case games.Web:
		return w.say("browser game", nil)
	default:
		return w.say("well-known game", nil)
	}
}

func gameIcon(game games.Game) string {
	if len(game.Sites) > 0 && len(game.Programs) == 0 {
		return "globe"
	}
	return "gamepad-2"
}
