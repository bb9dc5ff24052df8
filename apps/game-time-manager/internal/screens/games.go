package screens

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
)

type gamesView struct {
	frame
	Games     []listedGame `json:"games"`
	Ignored   []choice     `json:"ignored"`
	Known     []choice     `json:"known"`
	Catalogue int          `json:"catalogue"`
}

type listedGame struct {
	choice
	Art  string `json:"art"`
	Note string `json:"note"`
}

func (gamesView) card() string { return "parent_games" }

func (v Viewer) gameNote(game games.Game) string {
	ruled := slices.ContainsFunc(v.Children, func(c *household.Child) bool { return c.Rules.Games[game.ID] != rules.GameRule{} })
	switch {
	case game.Kind.IsGame():
		return v.GameSource(game) + " · " + v.GameRules(game.ID)
	case game.Kind == rules.School:
		return v.Say("School")
	case ruled:
		return v.Say("Video") + " · " + v.GameRules(game.ID)
	}
	return v.Say("Video")
}

// GamesPage lists the family's games.
func (v Viewer) GamesPage() View {
	view := gamesView{frame: v.frame(tabs{Games: open}, v.Children[0])}
	for _, game := range v.Library.Catalogue {
		if game.Kind.IsGame() {
			view.Catalogue++
		}
	}
	for _, game := range v.FamilyGames() {
		view.Games = append(view.Games, listedGame{choice{game.ID, game.Name}, v.Art(game), v.gameNote(game)})
	}
	for _, game := range v.EveryGame() {
		if v.Ignores(game) {
			view.Ignored = append(view.Ignored, choice{game.ID, game.Name})
		} else if v.Family.Names[game.ID] == "" {
			view.Known = append(view.Known, choice{game.ID, game.Name})
		}
	}
	slices.SortFunc(view.Known, func(a, b choice) int { return cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)) })
	return view
}

type gameView struct {
	frame
	Game     string    `json:"game"`
	Title    string    `json:"title"`
	Now      string    `json:"now"`
	Who      family.ID `json:"who"`
	Tabs     []tab     `json:"tabs"`
	Shown    gameForm  `json:"shown"`
	Kinds    []tab     `json:"kinds"`
	Differ   bool      `json:"differ"`
	OneLimit bool      `json:"oneLimit"`
}

type gameForm struct {
	Rule    string `json:"rule"`
	Minutes string `json:"minutes"`
}

func (gameView) card() string { return "parent_game" }

// GamePage shows one child's rule for a game or, with a nil child, what all of them have in common.
func (v Viewer) GamePage(game games.Game, child *household.Child) View {
	all, children := &household.Child{ID: household.EveryChild, Name: v.Say("Every child")}, v.Children
	if child != nil {
		children = []*household.Child{child}
	}
	first := children[0].Rules.Games[game.ID]
	oneChoice := !slices.ContainsFunc(children, func(c *household.Child) bool { return c.Rules.Games[game.ID].Choice() != first.Choice() })
	oneLimit := !slices.ContainsFunc(children, func(c *household.Child) bool { return c.Rules.Games[game.ID].Daily != first.Daily })
	view := gameView{
		frame: v.frame(tabs{Games: open}, children[0]), Game: game.ID, Title: game.Name, Now: v.GameRules(game.ID), Who: cmp.Or(child, all).ID,
		Tabs: tabsOf(slices.Concat([]*household.Child{all}, v.Children), cmp.Or(child, all)), Differ: !oneChoice || !oneLimit, OneLimit: oneLimit,
	}
	view.Kinds = []tab{
		{"game", v.Say("A game"), tabStyle(game.Kind.IsGame())}, {"video", v.Say("Video"), tabStyle(game.Kind == rules.Watching)},
		{"school", v.Say("School"), tabStyle(game.Kind == rules.School)},
	}
	if oneChoice {
		view.Shown.Rule = first.Choice()
	}
	if oneLimit && first.Daily > 0 {
		view.Shown.Minutes = strconv.Itoa(first.Daily)
	}
	return view
}

type addView struct {
	frame
	Running []program `json:"running"`
}

type program struct {
	Title string `json:"title"`
	Path  string `json:"path"`
}

func (addView) card() string { return "parent_add" }

// AddPage is the form for a new game, with some programs that are running.
func (v Viewer) AddPage(running []games.Process) View {
	view := addView{frame: v.frame(tabs{Games: open}, v.Children[0])}
	for _, p := range running[:min(len(running), 40)] {
		view.Running = append(view.Running, program{p.Name(), p.Path})
	}
	return view
}
