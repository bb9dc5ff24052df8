package chess

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/pgn"
	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/textfile"
	"agentforge/mcpx/contract"
)

// Limits on one import, which keep it within a few seconds.
const (
	maxPGN      = 2 << 20
	maxPuzzles  = 20_000
	maxProblems = 1000 // a file with more is not what it was taken for
	toldOf      = 20
)

// A skipped counts what an import could not read, and gives the first reasons.
type skipped struct {
	Skipped  int      `json:"skipped"`
	Problems []string `json:"problems,omitempty"`
}

// gather keeps up to limit good items. It fails only if there is none.
func gather[T any](ctx context.Context, c call, items iter.Seq2[T, error], limit int) (good []T, bad skipped, err error) {
	for item, err := range items {
		if err == nil {
			good = append(good, item)
		} else if bad.Skipped++; bad.Skipped <= toldOf {
			bad.Problems = append(bad.Problems, c.say(err))
		}
		if len(good) == limit || bad.Skipped == maxProblems || ctx.Err() != nil {
			break
		}
	}
	switch {
	case len(good) == 0 && bad.Skipped == 0:
		return nil, bad, phrase.New("Nothing was loaded: the file is empty.")
	case len(good) == 0:
		return nil, bad, phrase.New("Nothing was loaded. ${why}", "why", bad.Problems[0])
	}
	return good, bad, ctx.Err()
}

func (s skipped) sentence() error {
	switch s.Skipped {
	case 0:
		return nil
	case maxProblems:
		return phrase.New("Reading stopped after ${count} problems. ${why}", "count", s.Skipped, "why", s.Problems[0])
	}
	return phrase.New("Skipped: ${count}. ${why}", "count", s.Skipped, "why", strings.Join(s.Problems[:min(3, s.Skipped)], " "))
}

// readable checks a path before it is opened, since opening a pipe would block.
func readable(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return phrase.New("There is no file at “${path}”.", "path", path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return phrase.New("“${path}” is not a file.", "path", path)
	case slices.Contains([]string{".zst", ".bz2", ".gz", ".zip"}, strings.ToLower(filepath.Ext(path))):
		return phrase.New("“${path}” is compressed. Unpack it first.", "path", path)
	}
	return nil
}

type importArgs struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func (args importArgs) read() (string, error) {
	switch {
	case (args.Path == "") == (args.Text == ""):
		return "", phrase.New("Choose a PGN file or paste a game, one or the other.")
	case args.Path == "":
		return args.Text, nil
	}
	if err := readable(args.Path); err != nil {
		return "", err
	}
	text, err := textfile.Read(args.Path, maxPGN)
	return string(text), err
}

type gamesImported struct {
	answer
	skipped
	Games int `json:"games"`
	Added int `json:"added"` // the others were here already
}

// importPGN leaves the board alone: a game in progress stays the current one.
func (c call) importPGN(ctx context.Context, args importArgs) (a gamesImported, err error) {
	text, err := args.read()
	if err != nil {
		return a, err
	}
	var games []pgn.Game
	if games, a.skipped, err = gather(ctx, c, pgn.Read(text), -1); err != nil {
		return a, err
	}
	saved := make([]store.Game, len(games))
	for i, g := range games {
		record := g.Record()
		saved[i] = store.Game{
			FEN: record.FEN, Moves: record.Moves, PGN: g.String(),
			White: g.Tag("White"), Black: g.Tag("Black"), Event: g.Tag("Event"), Date: g.Tag("Date"),
		}
		if g.Result != chess.NoOutcome {
			saved[i].Ending = rules.Ending{Result: g.Result}
		}
	}
	if a.Added, err = c.store.Import(ctx, saved); err != nil {
		return a, err
	}
	list, err := c.listGames(ctx, listArgs{})
	a.answer, a.Games = list.answer, len(games)
	a.Message = c.say(phrase.New("Games loaded: ${count}, of which ${added} new.", "count", a.Games, "added", a.Added), a.sentence())
	return a, err
}

type puzzlesImported struct {
	answer
	skipped
	Puzzles int `json:"puzzles"`
}

func (c call) importPuzzles(ctx context.Context, args importArgs) (a puzzlesImported, err error) {
	if err := readable(args.Path); err != nil {
		return a, err
	}
	file, err := os.Open(args.Path)
	if err != nil {
		return a, err
	}
	defer file.Close()
	var puzzles []puzzle.Puzzle
	if puzzles, a.skipped, err = gather(ctx, c, puzzle.Read(file), maxPuzzles); err != nil {
		return a, err
	}
	if err := c.store.AddPuzzles(ctx, puzzles); err != nil {
		return a, err
	}
	loaded := phrase.New("Puzzles loaded: ${count}.", "count", len(puzzles))
	if len(puzzles) == maxPuzzles {
		loaded = phrase.New("Loaded the first ${count} puzzles, which is the limit for one file.", "count", maxPuzzles)
	}
	profile, err := c.profile(ctx, none{})
	a.answer, a.Puzzles = profile.answer, len(puzzles)
	a.Message = c.say(loaded, a.sentence())
	return a, err
}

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
	Path  string `json:"path,omitempty"`
}

func (c call) export(ctx context.Context, args exportArgs) (a exported, err error) {
	var games []store.Game
	if args.All {
		games, err = c.store.Games(ctx, "", 0, -1)
	} else {
		var t table
		if t, err = c.gameTable(ctx, args.Game); err == nil && t.Game != 0 {
			games, a.Game, a.FEN = []store.Game{t.saved}, t.Game, t.shown().FEN()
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
	if !strings.EqualFold(filepath.Ext(args.Path), ".pgn") {
		args.Path += ".pgn"
	}
	return filepath.Abs(args.Path)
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
