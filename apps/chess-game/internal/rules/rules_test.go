package rules

import (
	"strings"
	"testing"

	"github.com/corentings/chess/v2"
)

func play(t *testing.T, fen, moves string) Game {
	t.Helper()
	g, err := New(fen, strings.Fields(moves)...)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestEndingsAndClaims(t *testing.T) {
	const shuffle = "g1f3 g8f6 f3g1 f6g8 "
	for _, c := range []struct {
		name, fen, moves string
		ending           Ending
		claim            Reason
	}{
		{"going on", "", "e2e4", Ending{}, ""},
		{"mate", "", "f2f3 e7e5 g2g4 d8h4", Ending{chess.BlackWon, Checkmate}, ""},
		{"stalemate", "7k/8/8/6Q1/8/8/8/K7 w", "g5g6", Draw(Stalemate), ""},
		{"bare knight", "7k/8/8/8/8/1p6/8/K1N5 w", "c1b3", Draw(NoMaterial), ""},
		{"twice", "", shuffle, Ending{}, ""},
		{"three times", "", shuffle + shuffle, Ending{}, Threefold},
		{"three times after a double step", "", "e2e4 e7e5 " + shuffle + shuffle, Ending{}, Threefold},
		{"en passant makes it another position", "", "e2e4 a7a6 e4e5 d7d5 " + shuffle + shuffle, Ending{}, ""},
		{"five times", "", strings.Repeat(shuffle, 4), Draw(Fivefold), Threefold},
		{"fifty moves", "7k/8/8/8/8/8/8/KR6 w - - 99 80", "b1b2", Ending{}, FiftyMoves},
		{"seventy-five moves", "7k/8/8/8/8/8/8/KR6 w - - 149 90", "b1b2", Draw(SeventyFiveMoves), FiftyMoves},
		{"mate beats the count", "7k/8/6K1/8/8/8/8/1R6 w - - 149 90", "b1b8", Ending{chess.WhiteWon, Checkmate}, FiftyMoves},
	} {
		if g := play(t, c.fen, c.moves); g.Ending() != c.ending || g.Claim() != c.claim {
			t.Errorf("%s: ending %v, claim %q", c.name, g.Ending(), g.Claim())
		}
	}
}

func TestABadFENSaysWhatIsWrong(t *testing.T) {
	for fen, want := range map[string]string{
		"hello":                             "then w or b",
		"8/8/8/8/8/8/8 w":                   "7 ranks",
		"k7/8/8/8/8/8/8/K8 w":               "rank 1 has 9 squares",
		"k7/8/8/3x4/8/8/8/K7 w":             "“x” on rank 5",
		"k7/8/8/8/8/8/8/K7 white":           "w or b",
		"8/8/8/8/8/8/8/K7 w":                "Black must have one king",
		"k7/8/8/8/8/8/8/K6P w":              "pawn cannot stand on h1",
		"k7/8/8/8/8/8/8/R6K w":              "Black is in check",
		"4k3/8/8/8/8/8/8/4K3 w K":           "a rook on h1",
		"4k3/8/8/4P3/8/8/8/4K3 w - d6":      "no pawn has just passed d6",
		"4k3/8/8/4P3/8/8/8/4K3 w - - -1 1":  "move counters",
		"4k3/8/8/4P3/8/8/8/4K3 w HAha - 01": "castling rights",
	} {
		if _, err := New(fen); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fen, err, want)
		}
	}
}

func TestMovesAreNumberedFromTheFEN(t *testing.T) {
	for fen, want := range map[string]string{
		"4k3/7p/8/8/8/8/P7/4K3 b - - 0 12": "12... h6 13. a3",
		"4k3/7p/8/8/8/8/P7/4K3 b - - 0 0":  "1... h6 2. a3",
	} {
		if got := play(t, fen, "h7h6 a2a3").Written(0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPlayingOnFromThePastLeavesTheGameAlone(t *testing.T) {
	g := play(t, "", "e2e4 e7e5")
	g.Until(1).Follow([]string{"c7c5"})
	if got := g.Written(0); got != "1. e4 e5" {
		t.Errorf("got %q", got)
	}
}

func TestOpeningsAreNamed(t *testing.T) {
	if got := play(t, "", "e2e4 e7e5 g1f3 b8c6 f1b5 h7h5").Opening(); got != (Opening{"C60", "Ruy Lopez"}) {
		t.Errorf("got %v", got)
	}
	if got := play(t, "4k3/8/8/8/8/8/4P3/4K3 w", "e2e4").Opening(); got.Name != "" {
		t.Errorf("an endgame was called %v", got)
	}
}
