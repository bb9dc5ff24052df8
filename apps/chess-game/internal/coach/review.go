package coach

import (
	"context"
	"math"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/rules"
)

// An Analyst finds the best line within a number of nodes.
type Analyst func(ctx context.Context, g rules.Game, nodes int) (engine.Line, error)

// Judge returns the best line, scored for White. A finished game has a score
// and no moves.
func Judge(ctx context.Context, analyse Analyst, g rules.Game, nodes int) (line engine.Line, err error) {
	switch ending := g.Ending(); {
	case ending.Reason == rules.Checkmate:
		line.Score = -engine.Mate
	case !ending.Over():
		line, err = analyse(ctx, g, nodes)
	}
	line.Score *= engine.Score(rules.Forward(g.Turn()))
	return line, err
}

// Chance is White's expected share of the point, in percent. Mistakes are
// measured in it, because a pawn matters in a level game and not in a won one.
func Chance(score engine.Score) float64 {
	const pawnsPerStep = 2.7 // each multiplies the odds by e
	return 100 / (1 + math.Exp(-float64(score)/100/pawnsPerStep))
}

// Cost is how many points of chance the mover gave up between two of White's scores.
func Cost(mover chess.Color, before, after engine.Score) float64 {
	return max(0, (Chance(before)-Chance(after))*float64(rules.Forward(mover)))
}

// A Severity is how bad a mistake was.
type Severity string

// The severities, mildest first.
const (
	Inaccuracy Severity = "inaccuracy"
	Error      Severity = "mistake"
	Blunder    Severity = "blunder"
)

// Grade is the severity of a move of that [Cost], or "" for a good move.
func Grade(cost float64) Severity {
	switch {
	case cost >= 25:
		return Blunder
	case cost >= 14:
		return Error
	case cost >= 8:
		return Inaccuracy
	}
	return ""
}

// A Mistake is a move that made things markedly worse.
type Mistake struct {
	Ply        int      `json:"ply"` // half-moves played before it
	White      bool     `json:"white"`
	Severity   Severity `json:"severity"`
	Cost       int      `json:"cost"`
	Played     string   `json:"played"` // "12... Qh4"
	Better     string   `json:"better"`
	BetterUCI  string   `json:"better_uci"`
	BetterLine string   `json:"better_line"`
	Punishment string   `json:"punishment,omitempty"` // the best play after the mistake
}

// A Review is an engine's opinion of a whole game.
type Review struct {
	Scores   []engine.Score `json:"scores"` // White's, for each position
	Mistakes []Mistake      `json:"mistakes"`
	// Accuracy is the percentage of each side's moves that were no kind of mistake.
	WhiteAccuracy int `json:"white_accuracy"`
	BlackAccuracy int `json:"black_accuracy"`
}

// ReviewGame judges every position. A long game gets less thought for each, so
// that any review takes a few seconds.
func ReviewGame(ctx context.Context, analyse Analyst, g rules.Game, progress func(done, total int)) (Review, error) {
	const budget, mostEach = 2_400_000, 60_000
	review := Review{Mistakes: []Mistake{}}
	lines := make([]engine.Line, g.Len()+1)
	for ply := range lines {
		var err error
		if lines[ply], err = Judge(ctx, analyse, g.Until(ply), min(mostEach, budget/len(lines))); err != nil {
			return review, err
		}
		review.Scores = append(review.Scores, lines[ply].Score)
		progress(ply+1, len(lines))
	}
	moves, good := map[chess.Color]int{}, map[chess.Color]int{}
	for ply := range g.Len() {
		mover := g.Until(ply).Turn()
		moves[mover]++
		if mistake, ok := mistakeAt(g, ply, lines[ply], lines[ply+1]); ok {
			review.Mistakes = append(review.Mistakes, mistake)
		} else {
			good[mover]++
		}
	}
	review.WhiteAccuracy = 100 * good[chess.White] / max(1, moves[chess.White])
	review.BlackAccuracy = 100 * good[chess.Black] / max(1, moves[chess.Black])
	return review, nil
}

func mistakeAt(g rules.Game, ply int, best, reply engine.Line) (Mistake, bool) {
	before, after := g.Until(ply), g.Until(ply+1)
	cost := Cost(before.Turn(), best.Score, reply.Score)
	if Grade(cost) == "" || len(best.Moves) == 0 || best.Moves[0] == g.Move(ply).String() {
		return Mistake{}, false
	}
	better := before.Follow(best.Moves)
	return Mistake{
		Ply: ply, White: before.Turn() == chess.White, Severity: Grade(cost), Cost: int(cost), Played: after.Written(ply),
		Better: rules.SAN(before.Position(), better.Move(ply)), BetterUCI: best.Moves[0],
		BetterLine: Continuation(before, best), Punishment: Continuation(after, reply),
	}, true
}

// Continuation writes out as much of a line as a learner can follow.
func Continuation(g rules.Game, line engine.Line) string {
	const plies = 5
	return g.Follow(line.Moves[:min(len(line.Moves), plies)]).Written(g.Len())
}
