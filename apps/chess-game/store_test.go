package chess

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"agentforge/internal/sqlite"
	"agentforge/mcpx/contract"
)

// firstStore copies out a database that the first release wrote. The file must
// never be written again: a new format gets a fixture of its own beside it.
func firstStore(t *testing.T) (folder, path string) {
	data, err := os.ReadFile("testdata/store-1.db")
	must(t, err)
	path = writeFile(t, "chess.db", string(data))
	return filepath.Dir(path), path
}

func TestTheFirstReleasesStoreOpensWhole(t *testing.T) {
	folder, _ := firstStore(t)
	p := sitDown(t, folder, "builtin")
	p.expect(p.do("profile", nil).text, "Won 0, drawn 0, lost 1. Lessons finished: 1. Puzzles solved: 1.",
		"Puzzle rating 820", "mistakes to practise: 1")
	p.expect(p.do("list_games", nil).text, "has 4 games", "Game 3: Müller – Bo, Moves: 1 · 1/2-1/2 · 2026.01.02 · 家庭赛")
	p.expect(p.do("list_games", args{"query": "müller"}).text, "has 1 games")

	// A puzzle was left half solved, over an unfinished game.
	p.expect(p.do("show_board", nil).text, "Puzzle rated 900", "2. Rd8+ Rxd8")
	p.expect(p.play("Rxd8").text, "Well done")
	p.expect(p.do("open_game", nil).text, "Computer (about 1100) – You", " e6 2. ", "Black to move")
	p.expect(p.play("a6").text, "White played")

	p.expect(p.do("open_game", args{"game": 2}).text, "Black wins by resignation")
	reviewed := p.do("open_game", args{"game": 1, "ply": 6})
	p.expect(reviewed.text, "Checkmate. White wins.", "3... Nf6 was a blunder. g6 was better.", "for White: #1")
	p.expect(p.do("puzzle", args{"source": "mistakes"}).text, "Black played Nf6 here")

	imported := p.do("export_pgn", args{"game": 3}).PGN
	p.expect(imported, "1. d4! {Solid.} (1. e4) 1... d5 1/2-1/2")
	p.expect(p.do("import_pgn", args{"text": imported}).Message, "of which 0 new")
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	folder, path := firstStore(t)
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	must(t, errors.Join(err, db.Close()))
	before, err := os.ReadFile(path)
	must(t, err)

	if _, _, err := Builtin().New(contract.Env{DataDir: folder}); !errors.Is(err, sqlite.ErrNewer) {
		t.Errorf("opening it gave %v", err)
	}
	if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the file changed (%v)", err)
	}
}
