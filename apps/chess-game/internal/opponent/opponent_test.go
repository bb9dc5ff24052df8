package opponent

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/shareddata"
	"agentforge/apps/chess-game/internal/uci"
)

func stockfish(tb testing.TB) *Opponent {
	tb.Helper()
	if uci.FindStockfish() == "" {
		tb.Skip("Stockfish is not installed")
	}
	o := New(Auto)
	tb.Cleanup(o.Close)
	return o
}

func game(tb testing.TB, fen string, moves ...string) rules.Game {
	tb.Helper()
	g, err := rules.New(fen, moves...)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func TestRealStockfishIsFoundOffThePathAndPlays(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	o := stockfish(t)
	if name, elo := o.Introduce(t.Context(), 2600); !strings.HasPrefix(name, "Stockfish") || elo != 2600 {
		t.Fatalf("introduced as %q at %d", name, elo)
	}
	freeQueen := game(t, "", "e2e4", "e7e5", "g1f3", "d8h4")
	for _, elo := range []int{400, 1100, 3200} { // below, then above, the ratings it imitates
		if g, err := o.Reply(t.Context(), freeQueen, elo, 1); err != nil || g.Written(4) != "3. Nxh4" {
			t.Errorf("at %d: %s, %v", elo, g.Written(4), err)
		}
	}
	if g, err := o.Reply(t.Context(), freeQueen, 1500, 1); err != nil || g.Len() != 5 {
		t.Errorf("at 1500: %s, %v", g.Written(4), err)
	}
	for fen, mateIn := range map[string]int{"4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w": 2, "7k/R7/1R6/7p/7P/8/8/K7 b": -1} {
		if line, err := o.Analyse(t.Context(), game(t, fen), 50_000); err != nil || line.Score.MateIn() != mateIn {
			t.Errorf("%s: %v, %v", fen, line, err)
		}
	}
	if news := o.News(); news != nil {
		t.Errorf("the built-in engine had to step in: %v", news)
	}
}

func TestTheGameGoesOnWhenStockfishDies(t *testing.T) {
	o := stockfish(t)
	o.Introduce(t.Context(), 1500)
	o.outside.Close()
	if g, err := o.Reply(t.Context(), game(t, "", "e2e4"), 1500, 1); err != nil || g.Len() != 2 {
		t.Fatalf("got %s, %v", g.Written(0), err)
	}
	if news := o.News(); news == nil || !strings.Contains(news.Error(), "built-in engine has taken over") || o.News() != nil {
		t.Errorf("the player should be told once, and was told %v", news)
	}
	o.Forgive()
	if name, _ := o.Introduce(t.Context(), 1500); name == "" {
		t.Error("the next game did not get Stockfish back")
	}
}

func TestStoppingATurnIsNotHeldAgainstStockfish(t *testing.T) {
	o := stockfish(t)
	o.Introduce(t.Context(), 1500)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := o.Analyse(ctx, game(t, ""), 1<<30); err == nil {
		t.Error("a cancelled analysis succeeded")
	}
	if name, _ := o.Introduce(t.Context(), 1500); name == "" || o.News() != nil {
		t.Error("Stockfish was dropped")
	}
}

func easyPuzzles(b *testing.B) (puzzles []puzzle.Puzzle) {
	file, err := os.Open(shareddata.Path(b, "puzzles/lichess-puzzles.csv"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	for p, err := range puzzle.Read(file) {
		if err != nil {
			b.Fatal(err)
		}
		if p.Rating < 1500 {
			puzzles = append(puzzles, p)
		}
	}
	return puzzles
}

// BenchmarkPuzzles asks for a move as a game does, at the top level, in every
// puzzle rated under 1500. An answer counts if it is the puzzle's own first move
// and comes within a second. Stockfish gets 50,000 nodes, which take it about as long.
func BenchmarkPuzzles(b *testing.B) {
	top := engine.LevelAt(9999).Elo
	b.Run("builtin", func(b *testing.B) {
		solve(b, func(g rules.Game) (rules.Game, error) { return New(Builtin).Reply(b.Context(), g, top, 1) })
	})
	b.Run("stockfish", func(b *testing.B) {
		o := stockfish(b)
		o.Introduce(b.Context(), top)
		solve(b, func(g rules.Game) (rules.Game, error) {
			line, err := o.Analyse(b.Context(), g, 50_000)
			return g.Follow(line.Moves), err
		})
		if news := o.News(); news != nil {
			b.Fatal(news)
		}
	})
}

func solve(b *testing.B, reply func(rules.Game) (rules.Game, error)) {
	puzzles := easyPuzzles(b)
	for b.Loop() {
		solved, slowest := 0, time.Duration(0)
		for _, p := range puzzles {
			began := time.Now()
			g, err := reply(game(b, p.FEN, p.Moves[0]))
			if err != nil {
				b.Fatal(err)
			}
			took := time.Since(began)
			slowest = max(slowest, took)
			if g.Move(1).String() == p.Moves[1] && took <= time.Second {
				solved++
			}
		}
		b.ReportMetric(float64(len(puzzles)), "puzzles")
		b.ReportMetric(100*float64(solved)/float64(len(puzzles)), "%solved")
		b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLevels times each level's answer in forty of the same positions.
func BenchmarkLevels(b *testing.B) {
	puzzles := easyPuzzles(b)[:40]
	for _, level := range engine.Levels() {
		b.Run(fmt.Sprint(level.Elo), func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				for _, p := range puzzles {
					began := time.Now()
					if _, err := New(Builtin).Reply(b.Context(), game(b, p.FEN, p.Moves[0]), level.Elo, 1); err != nil {
						b.Fatal(err)
					}
					slowest = max(slowest, time.Since(began))
				}
			}
			b.ReportMetric(float64(slowest.Microseconds())/1000, "slowest-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// Whatever position the rules accept, the engine must be able to play.
func FuzzFEN(f *testing.F) {
	f.Add("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")
	f.Add("4k3/P7/8/3pP3/8/8/8/4K3 w - d6")
	f.Fuzz(func(t *testing.T, fen string) {
		g, err := rules.New(fen)
		if err != nil || g.Ending().Over() {
			return
		}
		line, err := AnalyseBuiltin(t.Context(), g, 200)
		if err != nil || checkLegal(g, line.Moves[0]) != nil {
			t.Fatalf("%q gave %v, %v", fen, line, err)
		}
	})
}

func TestStockfishsVerdictDoesNotDependOnEarlierSearches(t *testing.T) {
	o, g := stockfish(t), game(t, "4kb1r/p2r1ppp/4qn2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 2 15")
	var verdicts [2]string
	for i := range verdicts {
		line, err := o.Analyse(t.Context(), g, 20_000)
		if err != nil {
			t.Fatal(err)
		}
		verdicts[i] = fmt.Sprint(line)
	}
	if verdicts[0] != verdicts[1] {
		t.Errorf("first %s, then %s", verdicts[0], verdicts[1])
	}
}
