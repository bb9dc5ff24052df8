package coach

import (
	"slices"
	"strings"
	"testing"

	"agentforge/apps/chess-game/internal/opponent"
	"agentforge/apps/chess-game/internal/rules"
)

func TestTheIdeaNamesTheMotif(t *testing.T) {
	for _, c := range []struct{ fen, move, want string }{
		{"6k1/5ppp/8/8/8/8/8/R3K3 w", "a1a8", "checkmate in one"},
		{"r3k3/7p/8/3N4/8/8/7P/4K3 w", "d5c7", "fork"},
		{"4k3/pp6/2n5/8/P7/8/4BPPP/6K1 w", "e2b5", "pin"},
		{"4k3/pp6/2q5/8/P7/8/4BPPP/6K1 w", "e2b5", "pin"},
		{"8/8/8/q3k3/8/8/7P/1K4R1 w", "g1g5", "skewer"},
		{"7k/8/8/3r4/8/8/8/K2R4 w", "d1d5", "can be taken"},
		{"7k/8/8/2p5/3N4/8/8/K7 w", "d4f3", "in danger"},
		{"4k3/8/8/8/8/8/8/4K2R w K", "e1g1", "king to safety"},
		{"", "g1f3", "new piece"},
		{"", "e2e4", "centre"},
	} {
		g, err := rules.New(c.fen, c.move)
		if err != nil {
			t.Fatal(err)
		}
		if got := Idea(g.Until(0).Position(), g.Move(0), 0).Error(); !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: %q, want %q", c.move, c.fen, got, c.want)
		}
	}
}

func TestAReviewFindsTheBlunderThatAllowsMate(t *testing.T) {
	g, err := rules.New("", strings.Fields("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7")...)
	if err != nil {
		t.Fatal(err)
	}
	review, err := ReviewGame(t.Context(), opponent.AnalyseBuiltin, g, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	m := review.Mistakes[len(review.Mistakes)-1]
	if m.Played != "3... Nf6" || m.Severity != Blunder || m.Punishment != "4. Qxf7#" || !slices.Contains([]string{"g6", "Qe7", "Qf6", "Nh6"}, m.Better) {
		t.Errorf("got %+v", m)
	}
	if len(review.Scores) != 8 || Chance(review.Scores[7]) < 99 || review.BlackAccuracy != 66 {
		t.Errorf("got %+v", review)
	}
}
