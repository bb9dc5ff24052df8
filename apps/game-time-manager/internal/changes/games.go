package changes

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/phrase"
)

// NewGame is a program or a site that is to count as a game. With only a name, it is one that is known already.
type NewGame struct {
	Name string `json:"name"`
	Path string `json:"path"`
	URL  string `json:"url"`
	Kind string `json:"kind" one_of:"game video school"`
}

// AddGame makes something count as game time.
func (p Planner) AddGame(args NewGame) (plan Plan, err error) {
	name, path, address := family.OneLine(args.Name), strings.TrimSpace(args.Path), strings.TrimSpace(args.URL)
	if err := rules.Within(utf8.RuneCountInString(name), 0, 80, "Keep the game's name to ${max} letters."); err != nil {
		return plan, err
	}
	game, err := p.describeGame(name, path, address, args.Kind == string(rules.School))
	if err != nil {
		return plan, err
	}
	where := cmp.Or(path, address)
	known, _ := p.Library.Game(game.ID)
	game.Kind = cmp.Or(rules.Kind(args.Kind), known.Kind)
	if game.Kind == rules.Played && known.Kind.IsGame() {
		game.Kind = known.Kind
	}
	if where == "" && game.Kind != known.Kind {
		plan.add("", family.GameAdded{Game: games.Game{ID: game.ID, Name: game.Name, Kind: game.Kind}})
	} else if where != "" {
		if p.Ignores(game) { // what the parent said was not a game does not come back with a new entry of the same name
			plan.note("", family.GameDropped{Game: game.ID})
		}
		plan.addGame(game)
	}
	if p.Ignores(game) {
		plan.Drafts = append(plan.Drafts, family.Draft{Body: family.GameSorted{Game: game.ID}, Quiet: where != ""})
	}
	p.introduce(&plan, game)
	plan.Summary = p.Counts(p.Say("${game} (${where})", "game", game.Name, "where", cmp.Or(where, p.GameSource(game))), game.Kind)
	plan.Then.Page = "games"
	return plan, nil
}

func (p Planner) describeGame(name, path, address string, school bool) (game games.Game, err error) {
	switch {
	case path != "" && address != "":
		err = phrase.New("Give the game's program or its web address, not both.")
	case path != "" && school:
		game, err = games.ForSchool(name, path)
	case path != "":
		game, err = games.FromPath(name, path)
	case address != "":
		game, err = games.FromURL(name, address)
	default:
		for _, known := range p.EveryGame() {
			if known.ID == name || strings.EqualFold(known.Name, name) {
				return known, nil
			}
		}
		err = phrase.New("Choose the game's program, or give its web address.")
	}
	// Not merged with the parent's entries: a game that has one no longer answers to its name.
	return game.Among(slices.Concat(games.Merge(p.Library.Catalogue, p.Library.Installed), slices.DeleteFunc(p.Added(), p.Ignores))), err
}

// addGame shares a game with the family, and keeps its paths to this computer.
func (p *Plan) addGame(game games.Game) {
	portable, whole := game.Portable()
	if p.add("", family.GameAdded{Game: portable}); !whole {
		p.Programs = append(p.Programs, game)
	}
}

// introduce makes a game one of the family's, so that it is not announced as new.
func (p Planner) introduce(plan *Plan, game games.Game) {
	if _, known := p.Family.Names[game.ID]; !known {
		plan.note("", family.GameNamed{Game: game.ID, Name: game.Name})
	}
}

// OneGame is the argument of a tool that is about one game.
type OneGame struct {
	Game string `json:"game" is:"required"`
}

// RemoveGame says that something is not a game.
func (p Planner) RemoveGame(args OneGame) (Plan, error) {
	game, err := p.FindGame(args.Game)
	if err != nil {
		return Plan{}, err
	}
	plan := p.told(family.Draft{Body: family.GameSorted{Game: game.ID, Ignored: true}})
	if slices.ContainsFunc(p.Added(), func(o games.Game) bool { return o.ID == game.ID }) {
		plan.Warning = p.removal(p.Say("You added ${game}. It will no longer be counted or closed for any child, whatever its rule. It stays under “Not games”, where you can count it again.", "game", game.Name))
	}
	plan.Then.Page = "games"
	return plan, nil
}
