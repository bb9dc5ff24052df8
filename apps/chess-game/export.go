package chess

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/pgn"
	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/mcpx/contract"
)

type exportArgs struct {
	Game      int64  `json:"game"`
	All       bool   `json:"all"`
	Path      string `json:"path"`
	Overwrite bool   `json:"overwrite"`
}

type exported struct {
	answer
	PGN   string `json:"pgn,omitempty"`
	Games int    `json:"games"`
	Game  int64  `json:"game,omitempty"`
	Title string `json:"title,omitempty"`
	Path  string `json:"path,omitempty"`
}

func (c call) export(ctx context.Context, args exportArgs) (a exported, err error) {
	var games []store.Game
	if args.All {
		games, err = c.store.Games(ctx, "", 0, -1)
	} else {
		var t table
		if t, err = c.gameTable(ctx, args.Game); err == nil && t.Game != 0 {
			games, a.Game, a.Title, a.FEN = []store.Game{t.saved}, t.Game, c.gameTitle(t.saved), t.shown().FEN()
		}
	}
	if err != nil {
		return a, err
	}
	if len(games) == 0 {
		return a, phrase.New("There is no game yet. Start one first.")
	}
	texts := make([]string, len(games))
	for i, g := range games {
		if texts[i], err = c.asPGN(g); err != nil {
			return a, err
		}
	}
	a.PGN, a.Games = strings.Join(texts, "\n"), len(games)
	return a, nil
}

func (c call) asPGN(g store.Game) (string, error) {
	if g.Imported() {
		return g.PGN, nil
	}
	played, err := rules.New(g.FEN, g.Moves...)
	if err != nil {
		return "", err
	}
	first, second := c.players(g)
	tags := []pgn.Tag{
		{Name: "Event", Value: "Casual game"}, {Name: "Site", Value: "AgentForge"}, {Name: "Date", Value: g.Date},
		{Name: "Round", Value: "-"}, {Name: "White", Value: first}, {Name: "Black", Value: second},
	}
	return pgn.FromGame(played, cmp.Or(g.Ending.Result, chess.NoOutcome), tags...).String(), nil
}

func (c call) exportPGN(ctx context.Context, args exportArgs) (exported, error) {
	a, err := c.export(ctx, args)
	if a.facts = a.PGN; err != nil || args.All {
		return a, err
	}
	a.facts += "FEN: " + a.FEN
	err = c.global(&a.answer, "export", a)
	return a, err
}

// target is where save_pgn writes. Only a .pgn file can be replaced.
func (args exportArgs) target() (string, error) {
	path := typedPath(args.Path)
	if !strings.EqualFold(filepath.Ext(path), ".pgn") {
		path += ".pgn"
	}
	return filepath.Abs(path)
}

func (c call) savePGN(ctx context.Context, args exportArgs) (exported, error) {
	a, err := c.export(ctx, args)
	if err != nil {
		return a, err
	}
	if a.Path, err = args.target(); err != nil {
		return a, err
	}
	if _, err := os.Lstat(a.Path); err == nil && !args.Overwrite {
		return a, phrase.New("“${path}” already exists. Choose another name, or choose to replace it.", "path", a.Path)
	}
	err = os.WriteFile(a.Path, []byte(a.PGN), 0o644)
	a.PGN, a.Message = "", c.say(phrase.New("Saved to ${path}.", "path", a.Path))
	return a, err
}

type preview struct{ contract.Preview }

func (p preview) text() string { return p.Summary }

func (c call) previewSavePGN(_ context.Context, args exportArgs) (preview, error) {
	path, err := args.target()
	return preview{contract.Preview{Summary: c.say(phrase.New("Write PGN to ${path}.", "path", path)), Paths: []string{path}}}, err
}
