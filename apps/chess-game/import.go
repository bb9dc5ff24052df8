package chess

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/corentings/chess/v2"
	"golang.org/x/text/encoding/charmap"

	"agentforge/apps/chess-game/internal/pgn"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
	"agentforge/internal/textfile"
	"agentforge/mcpx/serverkit"
)

// Limits on one import, during which the board waits.
const (
	maxPGN      = 2 << 20
	maxGames    = 10_000
	maxPuzzles  = 20_000
	maxProblems = 1000 // a file with more is not what it was taken for
	toldOf      = 20
)

// A skipped counts what an import could not read, and gives the first reasons.
type skipped struct {
	Skipped  int      `json:"skipped"`
	Problems []string `json:"problems,omitempty"`
}

// gather keeps up to limit good items. It fails only if there is none, with
// empty as the reason if there is no bad one either.
func gather[T any](ctx context.Context, c call, items iter.Seq2[T, error], limit int, empty error) (good []T, bad skipped, err error) {
	for item, err := range items {
		if read := len(good) + bad.Skipped; read%200 == 199 {
			c.Progress(ctx, read, 0)
		}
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
		return nil, bad, phrase.New("Nothing was loaded. ${why}", "why", empty)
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

// typedPath takes a path as people give it: under ~, or in the quotes that
// Windows puts round a copied one.
func typedPath(path string) string {
	path = strings.Trim(path, `" `)
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// readable checks a file before it is opened, since opening a pipe would block.
func readable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = phrase.New("There is no file at “${path}”.", "path", path)
	case err != nil:
	case !info.Mode().IsRegular():
		err = phrase.New("“${path}” is not a file.", "path", path)
	case slices.Contains([]string{".zst", ".bz2", ".gz", ".zip"}, strings.ToLower(filepath.Ext(path))):
		err = phrase.New("“${path}” is compressed. Unpack it first.", "path", path)
	}
	return info, err
}

type importArgs struct {
	Path string `json:"path" title:"File"`
	Text string `json:"text" title:"PGN"`
}

type puzzleFileArgs struct {
	Path string `json:"path" is:"required" title:"File" min:"1"`
}

// read returns the PGN, with a note for the user if its letters may be wrong.
func (args importArgs) read() (text string, note, err error) {
	tooLarge := phrase.New("That is over the limit of ${size} MiB of PGN. Split it, and load each part.", "size", maxPGN>>20)
	switch {
	case (args.Path == "") == (args.Text == ""):
		return "", nil, phrase.New("Choose a PGN file or paste a game, one or the other.")
	case len(args.Text) > maxPGN:
		return "", nil, tooLarge
	case args.Path == "":
		return args.Text, nil, nil
	}
	path := typedPath(args.Path)
	if info, err := readable(path); err != nil {
		return "", nil, err
	} else if info.Size() > maxPGN {
		return "", nil, tooLarge
	}
	data, err := textfile.Read(path, 2*maxPGN) // Chinese in UTF-16 grows as it is read
	if err == nil && !utf8.Valid(data) {
		// The PGN standard prescribes Latin-1, and older programs keep to it.
		note = phrase.New("The file is not UTF-8, so it was read as Latin-1. If names look wrong, save it as UTF-8.")
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return string(data), note, err
}

type gamesImported struct {
	answer
	skipped
	Games int `json:"games"`
	Added int `json:"added"` // the others were here already
}

// importPGN leaves the board alone: a game in progress stays the current one.
func (c call) importPGN(ctx context.Context, args importArgs) (a gamesImported, err error) {
	text, note, err := args.read()
	if err != nil {
		return a, err
	}
	var games []pgn.Game
	if games, a.skipped, err = gather(ctx, c, pgn.Read(text), maxGames, phrase.New("The file holds no games.")); err != nil {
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
	loaded := phrase.New("Games loaded: ${count}, of which ${added} new.", "count", a.Games, "added", a.Added)
	if a.Games == maxGames {
		loaded = phrase.New("Loaded the first ${count} games, which is the limit for one file.", "count", maxGames)
	}
	a.Message = c.say(loaded, a.sentence(), note)
	return a, err
}

type puzzlesImported struct {
	answer
	skipped
	Puzzles int `json:"puzzles"`
}

func (c call) importPuzzles(ctx context.Context, args puzzleFileArgs) (a puzzlesImported, err error) {
	path := typedPath(args.Path)
	if _, err := readable(path); err != nil {
		return a, err
	}
	file, err := os.Open(path)
	if err != nil {
		return a, err
	}
	defer file.Close()
	var puzzles []puzzle.Puzzle
	empty := phrase.New("The file holds no Lichess puzzles.")
	if puzzles, a.skipped, err = gather(ctx, c, puzzle.Read(file), maxPuzzles, empty); err != nil {
		return a, err
	}
	if err := c.store.AddPuzzles(ctx, puzzles); err != nil {
		return a, err
	}
	loaded := phrase.New("Puzzles loaded: ${count}.", "count", len(puzzles))
	if len(puzzles) == maxPuzzles {
		loaded = phrase.New("Loaded the first ${count} puzzles, which is the limit for one file.", "count", maxPuzzles)
	}
	profile, err := c.profile(ctx, serverkit.None{})
	a.answer, a.Puzzles = profile.answer, len(puzzles)
	a.Message = c.say(loaded, a.sentence())
	return a, err
}
