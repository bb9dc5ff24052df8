package chess

import (
	"database/sql"
	"errors"
	"strings"
	"testing"

	"agentforge/apps/chess-game/internal/uci"
)

const (
	operaGame = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 " +
		"11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"
	beforeBxd7 = "4kb1r/p2r1ppp/4qn2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 2 15"
)

func TestMorphysSacrificesAreNotMistakes(t *testing.T) {
	for _, engine := range []string{"builtin", "auto"} {
		t.Run(engine, func(t *testing.T) {
			if engine == "auto" && uci.FindStockfish() == "" {
				t.Skip("Stockfish is not installed")
			}
			p := sitDown(t, t.TempDir(), engine)
			p.do("import_pgn", args{"text": operaGame})
			steps := p.do("review", args{"game": 1}).Board.Steps
			for ply := 19; ply < len(steps); ply += 2 { // White's, from 10. Nxb5
				if steps[ply].Severity != "" {
					t.Error(steps[ply].Comment)
				}
			}
		})
	}
}

func TestAPuzzleFromAWrongVerdictTakesTheMoveThatWasPlayed(t *testing.T) {
	folder, path := firstStore(t)
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `INSERT INTO puzzles (id, own, rating, themes, data)
		VALUES (?1, 1, 0, '  ', json_object('id', ?1, 'fen', ?1, 'moves', json_array('g5f6'), 'played', 'Bxd7+'))`, beforeBxd7)
	must(t, errors.Join(err, db.Close()))
	p := sitDown(t, folder, "builtin")
	p.expect(p.do("puzzle", args{"source": "mistakes"}).text, "White played Bxd7+ here")
	p.expect(p.play("Bxd7+").text, "Bxd7+ is a good move", "Solved!")
}

func TestAnUnconfirmedReviewCanBeMadeAgain(t *testing.T) {
	folder, _ := firstStore(t)
	p := sitDown(t, folder, "builtin")
	if b := p.do("open_game", args{"game": 1}).Board; !b.Reviewed || !b.CanReview {
		t.Errorf("the stored review opened as %+v", b)
	}
	if p.do("review", nil).Board.CanReview || p.do("profile", nil).Mistakes != 1 {
		t.Errorf("after another review: %s", p.do("profile", nil).text)
	}
}

const twoPuzzles = `PuzzleId,FEN,Moves,Rating,Themes
one,2r3k1/p4ppp/8/8/8/3Q4/5PPP/3R2K1 b - - 0 1,a7a6 d3d8 c8d8 d1d8,800,mateIn2
two,7k/p7/8/8/8/8/1R6/2R3K1 b - - 0 1,a7a6 b2b7 a6a5 c1c8,1500,ladder
`

func TestALichessPuzzleTakesAnotherMateAsQuick(t *testing.T) {
	p := newPlayer(t)
	p.do("import_puzzles", args{"path": writeFile(t, "puzzles.csv", twoPuzzles)})
	p.do("puzzle", args{"theme": "ladder"})
	p.expect(p.play("Kf2").text, "Kf2 is not it") // it still wins, but more slowly
	p.expect(p.play("Rc7").text, "Solved!")
}

func TestAPuzzleOpenedAgainDoesNotMoveTheRatingAgain(t *testing.T) {
	p := newPlayer(t)
	p.do("import_puzzles", args{"path": writeFile(t, "puzzles.csv", twoPuzzles)})
	p.do("puzzle", args{"theme": "mateIn2"})
	p.do("hint", args{"reveal": "move"})
	p.do("puzzle", args{"theme": "mateIn2"})
	p.play("Qd8 Rxd8")
	if got := p.do("profile", nil).Rating; got != 780 {
		t.Errorf("the rating is %d", got)
	}
}

func TestTheLastPuzzleOffersNoNext(t *testing.T) {
	p := newPlayer(t)
	p.do("import_puzzles", args{"path": writeFile(t, "puzzles.csv", twoPuzzles)})
	p.do("puzzle", nil)
	next := p.play("Qd8 Rxd8").Board.Next
	p.do(next.Tool, next.Arguments.(args))
	if last := p.play("Rb7 Rc8").Board; last.Next != nil || !strings.Contains(last.Status, "the last") {
		t.Errorf("%q leads on to %v", last.Status, last.Next)
	}
}

func TestSkippingDoesNotFinishALesson(t *testing.T) {
	p := newPlayer(t)
	p.do("lesson", args{"id": "rook", "step": 2})
	next := p.play("Rxb4").Board.Next
	if p.do("profile", nil).Lessons != 0 {
		t.Fatal("the lesson is finished")
	}
	p.expect(p.do(next.Tool, next.Arguments.(args)).text, "The rook · 1/2")
	p.play("Rxd5")
	if p.do("profile", nil).Lessons != 1 {
		t.Error("every step is solved, and the lesson is not finished")
	}
}
