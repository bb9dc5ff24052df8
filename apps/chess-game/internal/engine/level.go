package engine

import (
	"context"
	"errors"
	"math/rand/v2"
)

// A Level is a way of playing, named by the rating it is meant to resemble.
// The ratings are estimates; only their order is measured.
type Level struct {
	Elo          int
	nodes, depth int
	// doubt is how far, as a standard deviation in hundredths of a pawn, the
	// player misjudges each move.
	doubt float64
	// lapse is the share of moves made without looking at the opponent's threats.
	lapse float64
}

// Levels lists the named levels, weakest first.
func Levels() []Level {
	return []Level{
		{Elo: 400, nodes: 1000, depth: 1, doubt: 45, lapse: 0.55},
		{Elo: 600, nodes: 1000, depth: 1, doubt: 40, lapse: 0.33},
		{Elo: 800, nodes: 2000, depth: 2, doubt: 35, lapse: 0.20},
		{Elo: 1100, nodes: 4000, depth: 2, doubt: 25, lapse: 0.08},
		{Elo: 1400, nodes: 6000, depth: 3, doubt: 18, lapse: 0.02},
		{Elo: 1700, nodes: 12_000, depth: 4, doubt: 10},
		{Elo: 2000, nodes: 40_000, doubt: 3},
		{Elo: 2200, nodes: 250_000},
	}
}

// LevelAt returns the level for any rating: between two named levels it makes
// mistakes at a rate between theirs.
func LevelAt(elo int) Level {
	levels := Levels()
	low := levels[0]
	for _, high := range levels[1:] {
		if elo < high.Elo {
			share := float64(max(0, elo-low.Elo)) / float64(high.Elo-low.Elo)
			low.doubt += share * (high.doubt - low.doubt)
			low.lapse += share * (high.lapse - low.lapse)
			low.Elo = max(elo, low.Elo)
			return low
		}
		low = high
	}
	return low
}

// A SearchFunc is [Search], or another engine's equivalent.
type SearchFunc func(context.Context, Position, Limits) ([]Line, error)

// Play chooses a move at this level, from the lines that search finds.
func (l Level) Play(ctx context.Context, search SearchFunc, p Position, random *rand.Rand) (string, error) {
	b, _, err := p.board()
	if err != nil {
		return "", err
	}
	switch {
	case b.sides[b.turn.other()].count() == 1:
		// Nobody enjoys being chased round the board by an opponent who cannot finish.
		l = Level{nodes: max(l.nodes, 20_000)}
	case b.occupied().count() == 32:
		l.doubt = max(l.doubt, 6) // so that no two games open alike
	}
	var lines []Line
	if random.Float64() < l.lapse {
		lines = b.glance()
	} else if lines, err = search(ctx, p, Limits{l.nodes, l.depth, Score(4 * l.doubt)}); err != nil {
		return "", err
	}
	if len(lines) == 0 {
		return "", errors.New("there is no legal move")
	}
	return l.choose(lines, random), nil
}

// choose takes the line that looks best once each has been misjudged. A mate is
// never misjudged.
func (l Level) choose(lines []Line, random *rand.Rand) string {
	best, bestScore := lines[0], -float64(infinity)
	for _, line := range lines {
		score := float64(line.Score)
		if line.Score.MateIn() == 0 {
			score += random.NormFloat64() * l.doubt
		}
		if score > bestScore {
			best, bestScore = line, score
		}
	}
	return best.Moves[0]
}

// glance scores the moves as a beginner in a hurry does: by what each gains, and
// by whether something close by can take the piece. A threat elsewhere, or a
// bishop across the board, goes unseen.
func (b *board) glance() []Line {
	const nearby = 2
	var lines []Line
	var next board
	for _, m := range b.legalMoves() {
		b.play(m, &next)
		score := -next.evaluate()
		for takers := next.attackers(m.to(), next.turn, next.occupied()); takers != 0; takers = takers.rest() {
			if distance(takers.first(), m.to()) <= nearby {
				score += b.exchange(m) - worth[b.victim(m)]
				break
			}
		}
		if next.inCheck() && len(next.legalMoves()) == 0 {
			score = int(Mate) - 1
		}
		lines = append(lines, Line{[]string{m.String()}, Score(score)})
	}
	return lines
}
