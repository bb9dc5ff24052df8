package chess

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/pgn"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

type exportArgs struct {
	Game int64 `json:"game" min:"1" about:"A saved game's number; default: the current game"`
	All  bool  `json:"all" title:"Every saved game"`
}

type saveArgs struct {
	Path string `json:"path" is:"required" title:"File" min:"1"`
	exportArgs
	Overwrite bool `json:"overwrite" title:"Replace the file"`
	Ask       bool `json:"ask" title:"Ask before replacing"`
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
		games, err = c.store.Games(ctx)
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

// target is where save_pgn writes, and any file that is there. Only a .pgn file can be replaced.
func (args saveArgs) target() (path string, old fs.FileInfo, err error) {
	path = typedPath(args.Path)
	if !strings.EqualFold(filepath.Ext(path), ".pgn") {
		path += ".pgn"
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", nil, err
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return "", nil, phrase.New("There is no folder at “${path}”.", "path", filepath.Dir(path))
	}
	if old, _ = os.Lstat(path); old != nil && !args.Overwrite {
		return "", nil, phrase.New("“${path}” already exists. Choose another name, or choose to replace it.", "path", path)
	}
	return path, old, nil
}

func (c call) savePGN(ctx context.Context, args saveArgs) (exported, error) {
	a, err := c.export(ctx, args.exportArgs)
	if err != nil {
		return a, err
	}
	if a.Path, _, err = args.target(); err != nil {
		return a, err
	}
	err = os.WriteFile(a.Path, []byte(a.PGN), 0o644)
	a.PGN, a.Message = "", c.say(phrase.New("Saved to ${path}.", "path", a.Path))
	return a, err
}

func (c call) previewSavePGN(_ context.Context, args saveArgs) (p serverkit.Plan, err error) {
	path, old, err := args.target()
	p.Paths, p.Place, p.Summary = []string{path}, filepath.Dir(path), phrase.New("Write PGN to ${path}.", "path", path)
	if old != nil {
		p.Basis = fmt.Sprint(old.Size(), old.ModTime().UnixNano())
		p.Sensitive, p.Confirm, p.Verb = true, args.Ask, phrase.New("Replace the file")
		p.Summary = phrase.New("Replace ${path}, and all the games that it holds now.", "path", path)
	}
	return p, err
}
