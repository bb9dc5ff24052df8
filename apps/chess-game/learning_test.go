package chess

import (
	"strings"
	"testing"

	"agentforge/apps/chess-game/internal/course"
	"agentforge/apps/chess-game/internal/engine"
)

func TestAHintShowsTheIdeaAndAlwaysReturnsTheMove(t *testing.T) {
	p := newPlayer(t)
	start := p.do("new_game", args{"fen": "r3k3/7p/8/3N4/8/8/7P/4K3 w"})
	hint := p.do("hint", nil)
	if hint.UCI != "d5c7" || hint.FEN != start.FEN || strings.Contains(hint.Message, "c7") {
		t.Errorf("got %s and %q", hint.UCI, hint.Message)
	}
	p.expect(strings.Join(hint.Board.Hint.Steps[:], "|"), "fork", "|Look at the knight on d5.|Play Nc7+")
}

func TestAReviewedMistakeComesBackAsAPuzzle(t *testing.T) {
	p := newPlayer(t)
	p.refused("puzzle", nil, "no puzzles to solve")
	p.do("new_game", args{"color": "both"})
	p.play("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7")
	review := p.do("review", nil)
	p.expect(review.text, "The costliest was “3... Nf6”", "It allowed: 4. Qxf7#")
	p.expect(string(review.Cards.Global), "Chart.Line", "was a blunder")
	if shown := review.Board.Steps[review.Board.Ply]; shown.SAN != "Nf6" || shown.Better == "" || !review.Board.Practice {
		t.Errorf("the board shows %+v", shown)
	}

	p.expect(p.do("puzzle", nil).text, "Black played Nf6 here")
	if *p.play("Nf6").Correct || *p.play("a6").Correct {
		t.Error("a move that allows mate was accepted")
	}
	other := map[bool]string{true: "Qe7", false: "g6"}[review.Board.Steps[6].Better == "g7g6"]
	p.expect(p.play(other).text, "Well done") // not the engine's move, but as good
	p.refused("puzzle", args{"source": "mistakes"}, "No mistakes are waiting")
	if back := p.do("open_game", nil).Board; back.Status != "Checkmate. White wins." || back.Practice {
		t.Errorf("the game came back as %+v", back)
	}
}

func TestLichessPuzzlesMoveTheRatingOnce(t *testing.T) {
	p := newPlayer(t)
	path := writeFile(t, "puzzles.csv", `PuzzleId,FEN,Moves,Rating,Themes
one,2r3k1/p4ppp/8/8/8/8/3R1PPP/3R2K1 b - - 0 1,a7a6 d2d8 c8d8 d1d8,800,mateIn2
two,6k1/p4ppp/8/8/8/8/8/2RRK3 b - - 0 1,a7a6 d1d8,820,mateIn1
bad,6k1/p4ppp/8/8/8/8/8/2RRK3 b - - 0 1,a7a4 d1d8,820,mateIn1
`)
	p.expect(p.do("import_puzzles", args{"path": path}).text, "Puzzles loaded: 2. Skipped: 1. Line 4")
	p.refused("puzzle", args{"theme": "fork"}, "No unsolved puzzle has the theme")
	p.expect(p.do("puzzle", nil).text, "Find the best move for White")
	p.expect(p.play("Rd8").Reply, "Rxd8")
	p.expect(p.play("Rxd8").text, "Well done")
	if got := p.do("profile", nil).Rating; got != 820 {
		t.Errorf("after a clean solution the rating is %d", got)
	}
	p.do("puzzle", args{"theme": "Mate in 1"})
	p.expect(p.play("Kf1 Kf2").text, "Kf2 is not it")
	p.expect(p.play("Rc8").text, "Well done") // another mate
	if got := p.do("profile", nil).Rating; got != 800 {
		t.Errorf("after two slips in one puzzle the rating is %d", got)
	}
}

func TestTheWholeCourseCanBeFinished(t *testing.T) {
	lessons, err := course.Load()
	must(t, err)
	p := newPlayer(t)
	game := p.play("e4")
	for _, lesson := range lessons {
		for i, step := range lesson.Steps {
			last := p.do("lesson", args{"id": lesson.ID, "step": i + 1})
			for j, move := range strings.Fields(step.Line) {
				if j%2 == 0 {
					last = p.play(move)
				}
			}
			for range step.MateWithin {
				if !last.Board.Over {
					last = p.play(quickBest(t, last.FEN))
				}
			}
			p.expect(lesson.ID+": "+last.text, "Solved!")
		}
	}
	p.expect(string(p.do("list_lessons", nil).Cards.Global), "13 of 13 finished")
	if back := p.do("open_game", nil); back.FEN != game.FEN {
		t.Errorf("the game came back as %s", back.FEN)
	}
}

func TestAMatingLessonThatIsFailedStartsAgain(t *testing.T) {
	p := newPlayer(t)
	start := p.do("lesson", args{"id": "rook-mate", "step": 2})
	failed := p.play("Ra8+")
	for range 8 {
		if failed.FEN != start.FEN {
			failed = p.play(failed.Board.Legal[0])
		}
	}
	p.expect(failed.text, "Try again from the start")
}

func quickBest(t *testing.T, fen string) string {
	lines, err := engine.Search(t.Context(), engine.Position{FEN: fen}, engine.Limits{Nodes: 15_000})
	must(t, err)
	return lines[0].Moves[0]
}
