package engine

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentforge/apps/chess-game/internal/shareddata"
)

const start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

func perft(b *board, depth int) (leaves int) {
	if depth == 0 {
		return 1
	}
	var next board
	var buffer [256]move
	for _, m := range b.generate(buffer[:0], false) {
		if b.play(m, &next) {
			leaves += perft(&next, depth-1)
		}
	}
	return leaves
}

func mustBoard(tb testing.TB, p Position) board {
	tb.Helper()
	b, _, err := p.board()
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func TestPerftCountsHold(t *testing.T) {
	const quick = 700_000
	data, err := os.ReadFile(shareddata.Path(t, "perft.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		depth, _ := strconv.Atoi(fields[2])
		want, _ := strconv.Atoi(fields[3])
		if want > quick {
			continue
		}
		checked++
		b := mustBoard(t, Position{FEN: fields[1]})
		if got := perft(&b, depth); got != want {
			t.Errorf("%s at depth %d: %d positions, want %d", fields[0], depth, got, want)
		}
	}
	if checked < 20 {
		t.Errorf("only %d counts were checked", checked)
	}
}

func TestSearchFindsTheMove(t *testing.T) {
	for _, c := range []struct {
		name, fen, move string
		mateIn          int
	}{
		{"back rank", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", 1},
		{"smothered mate", "4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w - - 0 1", "d5g8", 2},
		{"fork", "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", "d5c7", 0},
		{"knight promotion", "8/2q1P1k1/8/8/8/8/P7/K7 w - - 0 1", "e7e8n", 0},
		{"being mated", "7k/R7/1R6/7p/7P/8/8/K7 b - - 0 1", "h8g8", -1},
	} {
		lines, err := Search(t.Context(), Position{FEN: c.fen}, Limits{Nodes: 20_000})
		if err != nil || lines[0].Moves[0] != c.move || lines[0].Score.MateIn() != c.mateIn {
			t.Errorf("%s: got %v, %v; want %s with mate in %d", c.name, lines, err, c.move, c.mateIn)
		}
	}
}

func TestALostSideRepeatsThePosition(t *testing.T) {
	p := Position{FEN: "6k1/8/8/8/8/1q6/r7/6NK w - - 0 1", Moves: strings.Fields("g1h3 g8h8 h3g1 h8g8")}
	lines, err := Search(t.Context(), p, Limits{Nodes: 5000})
	if err != nil || lines[0].Moves[0] != "g1h3" || lines[0].Score != 0 {
		t.Errorf("got %v, %v; want the repetition g1h3", lines, err)
	}
}

func TestACancelledSearchStillGivesAMove(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if lines, err := Search(ctx, Position{FEN: start}, Limits{Nodes: 1 << 40}); err != nil || len(lines) == 0 {
		t.Errorf("got %v, %v", lines, err)
	}
}

func TestImpossiblePositionsAreRefused(t *testing.T) {
	for _, p := range []Position{
		{FEN: "nonsense"},
		{FEN: "8/8/8/8/8/8/8/8 w - - 0 1"},
		{FEN: "k7/8/8/8/8/8/8/R3K3 w - - 0 1"},
		{FEN: start, Moves: []string{"e2e5"}},
	} {
		if _, err := Search(t.Context(), p, Limits{Nodes: 10}); err == nil {
			t.Errorf("%v was searched", p)
		}
	}
}

// choices counts the moves that a level makes in one position over many seeds.
func choices(t *testing.T, elo int, p Position) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for seed := range uint64(40) {
		m, err := LevelAt(elo).Play(t.Context(), Search, p, rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			t.Fatal(err)
		}
		counts[m]++
	}
	return counts
}

func TestABeginnerIsNotRandom(t *testing.T) {
	freeQueen := Position{start, strings.Fields("e2e4 e7e5 g1f3 d8h4")}
	if got := choices(t, 400, freeQueen); got["f3h4"] != 40 {
		t.Errorf("a free queen should always be taken: %v", got)
	}
}

func TestABeginnerOverlooksAThreatThatAClubPlayerSees(t *testing.T) {
	scholars := Position{start, strings.Fields("e2e4 e7e5 f1c4 b8c6 d1h5")}
	mated := func(elo int) (games int) {
		for m, n := range choices(t, elo, scholars) {
			lines, _ := Search(t.Context(), Position{start, append(slices.Clip(scholars.Moves), m)}, Limits{Depth: 2, Nodes: 5000})
			if lines[0].Score.MateIn() == 1 {
				games += n
			}
		}
		return games
	}
	if beginner, club := mated(400), mated(1700); beginner < 10 || club != 0 {
		t.Errorf("of 40 games, the beginner allows mate in %d and the club player in %d", beginner, club)
	}
}

func TestTheWeakestLevelMatesABareKing(t *testing.T) {
	if got := playOut(t, "8/8/8/4k3/8/8/8/R3K3 w - - 0 1", LevelAt(400), LevelAt(800), 1, false); got != 1 {
		t.Errorf("king and rook scored %v", got)
	}
}

// playOut returns White's score in one seeded game. With resigning, a side gives
// up once it has been a queen's worth behind for three moves.
func playOut(tb testing.TB, fen string, first, second Level, seed uint64, resigning bool) float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	p, seen, hopeless := Position{FEN: fen}, map[uint64]int{}, 0
	for {
		b := mustBoard(tb, p)
		seen[b.hash()]++
		score := b.evaluate()
		if hopeless++; abs(score) < worth[queen] {
			hopeless = 0
		}
		switch stuck := len(b.legalMoves()) == 0; {
		case stuck && b.inCheck(), resigning && hopeless >= 6 && score < 0:
			return float64(b.turn)
		case stuck, seen[b.hash()] == 3, b.clock >= 100:
			return 0.5
		}
		m, err := [2]Level{first, second}[b.turn].Play(tb.Context(), Search, p, random)
		if err != nil {
			tb.Fatal(err)
		}
		p.Moves = append(p.Moves, m)
	}
}

// match returns strong's points from games with alternating colours.
func match(tb testing.TB, strong, weak Level, games int, resigning bool) (points float64) {
	for seed := range uint64(games / 2) {
		points += playOut(tb, start, strong, weak, 2*seed, resigning)
		points += 1 - playOut(tb, start, weak, strong, 2*seed+1, resigning)
	}
	return points
}
