package chess

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/apps/chess-game/internal/shareddata"
)

const threeGames = `[White "*Ann*"]
[Black "Bo"]
1. e4 e5 2. Nf3 1-0

[White "Cy"]
[Black "Di"]
1. e4 e5 2. Ke3 0-1

[White "Ed"]
[Black "Flo"]
1. d4 *
`

func TestGoodGamesLoadAndReplayWithoutDisturbingTheCurrentOne(t *testing.T) {
	p := newPlayer(t)
	current := p.play("c4")
	loaded := p.do("import_pgn", args{"path": writeFile(t, "games.pgn", threeGames)})
	if string(loaded.Games) != "2" || p.do("show_board", nil).FEN != current.FEN {
		t.Errorf("loaded %s", loaded.Games)
	}
	p.expect(loaded.Message, "Game 2 (Cy – Di), line 7: 2. Ke3 can't be played")
	p.expect(string(loaded.Cards.Global), `\\*Ann\\*`)
	p.expect(p.do("import_pgn", args{"text": threeGames}).Message, "2, of which 0 new")
	p.expect(p.do("list_games", args{"query": "FLO"}).text, "has 1 games", "Game 3: Ed – Flo")

	p.expect(p.do("open_game", args{"game": 2}).FEN, "PPPPPPPP/RNBQKBNR w")
	p.expect(p.do("open_game", args{"ply": 2}).FEN, "4p3/4P3/8/PPPP1PPP/RNBQKBNR w")
	p.refused("move", args{"move": "Nf3"}, "replay")
	p.do("lesson", nil)
	p.expect(p.do("open_game", nil).text, "Showing half-move 2 of 3")
	p.do("delete_game", args{"game": 2})
	p.expect(p.do("show_board", nil).text, "White to move")
	if back := p.do("open_game", args{"game": 1}); back.FEN != current.FEN {
		t.Errorf("the game came back as %s", back.FEN)
	}
}

func TestFilesThatCannotBeLoadedSayWhy(t *testing.T) {
	p := newPlayer(t)
	for path, why := range map[string]string{
		filepath.Join(t.TempDir(), "no.pgn"): "There is no file",
		t.TempDir():                          "is not a file",
		writeFile(t, "empty.pgn", "\n"):      "holds no games",
		writeFile(t, "all.pgn.zst", "x"):     "Unpack it first",
		writeFile(t, "letter.pgn", "Dear"):   "Game 1, line 1: That is not a game in PGN",

		writeFile(t, "huge.pgn", strings.Repeat(" ", maxPGN+1)): "limit of 2 MiB",
	} {
		p.refused("import_pgn", args{"path": path}, why)
	}
	p.refused("import_pgn", args{"text": strings.Repeat(" ", maxPGN+1)}, "limit of 2 MiB")
	p.refused("import_pgn", args{"text": "e4 " + strings.Repeat("(", maxPGN-3)}, "out of place")
	p.refused("import_puzzles", args{"path": writeFile(t, "letter.csv", "Dear Ann,")}, "holds no Lichess puzzles")
	p.expect(p.do("import_pgn", args{"text": "e4 * " + strings.Repeat("x * ", 5000)}).Message, "Reading stopped after 1000 problems")
}

func TestAnOldProgramsFileKeepsItsNamesAndComments(t *testing.T) {
	p := newPlayer(t)
	path := writeFile(t, "old.pgn", "[White \"M\xfcller\"]\r[Black \"Bo\"]\r{First.} 1. e4 {[%clk 0:03:00] Tr\xe8s bien} *\r")
	t.Setenv("HOME", filepath.Dir(path))
	t.Setenv("USERPROFILE", filepath.Dir(path))
	p.expect(p.do("import_pgn", args{"path": `"~/old.pgn"`}).Message, "read as Latin-1")
	b := p.do("open_game", args{"game": 1}).Board
	if b.Title != "Müller – Bo" || b.Steps[0].Comment != "First." || b.Steps[1].Comment != "Très bien" || !b.PlayOn {
		t.Errorf("got %+v", b)
	}
}

func TestAGameFromAPositionIsSavedAndLoadedAgain(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"color": "both", "fen": "6k1/p4ppp/8/8/8/8/8/3RK3 b - - 4 30"})
	mate := p.play("a6 Rd8")
	p.expect(p.do("export_pgn", nil).PGN, `[FEN "6k1/p4ppp/8/8/8/8/8/3RK3 b - - 4 30"]`, "30... a6 31. Rd8# 1-0")
	path := filepath.Join(t.TempDir(), "mate")
	p.expect(p.do("preview_save_pgn", args{"path": path}).text, path+".pgn")
	p.do("save_pgn", args{"path": path})
	p.refused("save_pgn", args{"path": path}, "already exists")
	p.do("save_pgn", args{"path": path, "overwrite": true})
	p.do("import_pgn", args{"path": path + ".pgn"})
	if again := p.do("open_game", args{"game": 2, "ply": 99}); again.FEN != mate.FEN {
		t.Errorf("it came back as %s", again.FEN)
	}
}

func TestRealFilesAreTheSameGamesAfterExport(t *testing.T) {
	folder := shareddata.Path(t, "pgn")
	names, err := os.ReadDir(folder)
	must(t, err)
	p := newPlayer(t)
	for _, name := range names {
		if strings.HasPrefix(name.Name(), "morphy") {
			continue // package pgn takes its 211 games there and back
		}
		if loaded := p.do("import_pgn", args{"path": filepath.Join(folder, name.Name())}); loaded.Added == 0 || loaded.Problems != nil {
			t.Errorf("%s: %s", name.Name(), loaded.Message)
		}
	}
	p.expect(p.do("import_pgn", args{"text": p.do("export_pgn", args{"all": true}).PGN}).Message, "of which 0 new.")
}

func TestSearchFindsWhatTheListShows(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"elo": 1100})
	p.do("resign", nil)
	p.do("import_pgn", args{"text": "[White \"Morphy, Paul\"]\n[Black \"Duke\"]\n[Date \"1858.11.02\"]\n1. e4 1-0"})
	for query, want := range map[string]string{
		"you": "Game 1", "Computer": "Game 1", "about 1100": "Game 1", "You – Computer (about 1100)": "Game 1", "0-1": "Game 1",
		"Paul Morphy": "Game 2", "morphy vs. duke": "Game 2", "1858-11-2": "Game 2", "1-0": "Game 2",
	} {
		p.expect(query+": "+p.do("list_games", args{"query": query}).text, "has 1 games", want)
	}
	p.expect(string(p.do("list_games", args{"query": "Carlsen"}).Cards.Global), "No game has those words")
	p.language = "zh"
	p.expect(p.do("list_games", args{"query": "电脑"}).text, "has 1 games")
}

func TestADeletedGameComesBackWithItsResult(t *testing.T) {
	p := newPlayer(t)
	p.play("e4")
	p.do("resign", nil)
	p.expect(string(p.do("delete_game", args{"game": 1}).Cards.Global), "Bring back a deleted game")
	if p.do("profile", nil).Lost != 0 {
		t.Error("a deleted game still counts")
	}
	p.expect(p.do("restore_game", nil).text, "Game 1: You")
	p.refused("restore_game", args{"game": 1}, "no such deleted game")
	if p.do("profile", nil).Lost != 1 {
		t.Error("the result did not come back")
	}
}

func TestAFileThatIsNotChessIsNeitherQuotedNorKept(t *testing.T) {
	const secret = "hunter2"
	p := newPlayer(t)
	for name, text := range map[string]string{
		"token":         secret,
		"env":           "KEY=" + secret + "\n* " + secret,
		"config":        "[remote \"" + secret + "\"]\n",
		"credentials":   "[" + secret + "]\nkey = x\n",
		"cut.json":      `{"key": "` + secret,
		"codes":         "b4 " + secret,
		"passwords.csv": strings.Repeat("site,https://example.test,ann,"+secret+"\n", 20),
		"with-game":     secret + "\n\n[Event \"x\"]\n1. e4 *",
	} {
		path := writeFile(t, name, text)
		for _, tool := range []string{"import_pgn", "import_puzzles"} {
			o := p.try(tool, args{"path": path})
			if said := o.text + strings.Join(o.Problems, "") + p.try("export_pgn", args{"all": true}).text; strings.Contains(said, secret) {
				t.Errorf("%s of %s: %s", tool, name, said)
			}
		}
	}
}

func TestThePreviewSaysThatAFileWouldBeReplaced(t *testing.T) {
	p := newPlayer(t)
	p.play("e4")
	path := writeFile(t, "club.pgn", threeGames)
	p.expect(p.do("preview_save_pgn", args{"path": path, "overwrite": true}).text, "Replace "+path)
	p.refused("save_pgn", args{"path": filepath.Join(t.TempDir(), "gone", "a.pgn")}, "There is no folder")
	if kept, err := os.ReadFile(path); err != nil || string(kept) != threeGames {
		t.Errorf("the file became %q (%v)", kept, err)
	}
}
