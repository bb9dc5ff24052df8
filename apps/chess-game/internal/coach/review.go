package coach

import (
	"context"
	"math"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/rules"
)

// A review looks at every position quickly, and deeper where it suspects a mistake.
const (
	quickNodes = 60_000
	deeper     = 6
	// DeepNodes is the search behind a verdict on one move.
	DeepNodes = deeper * quickNodes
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

// WinsAsWell reports whether a move does all that a winning solution does, from
// White's scores after each. A mate must be as quick. Where the engine does not
// see the solution win, it is no judge of the other moves.
func WinsAsWell(mover chess.Color, solution, tried engine.Score) bool {
	const winning, noise = 200, 30
	sign := engine.Score(rules.Forward(mover))
	if solution, tried = sign*solution, sign*tried; solution == engine.Mate || solution.MateIn() > 0 {
		return tried >= solution
	}
	return solution >= winning && tried >= solution-noise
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
	// Confirmed is false in a stored review whose mistakes no deeper search has checked.
	Confirmed bool `json:"confirmed,omitempty"`
}

// ReviewGame judges every position. A long game gets less thought for each, so
// that any review takes seconds.
func ReviewGame(ctx context.Context, analyse Analyst, g rules.Game, progress func(done, total int)) (Review, error) {
	const budget = 2_400_000
	review := Review{Mistakes: []Mistake{}, Confirmed: true}
	lines := make([]engine.Line, g.Len()+1)
	nodes := min(quickNodes, budget/len(lines))
	for ply := range lines {
		var err error
		if lines[ply], err = Judge(ctx, analyse, g.Until(ply), nodes); err != nil {
			return review, err
		}
		progress(ply+1, 2*len(lines))
	}
	if err := confirm(ctx, analyse, g, lines, nodes, func(ply int) { progress(len(lines)+ply+1, 2*len(lines)) }); err != nil {
		return review, err
	}
	for _, line := range lines {
		review.Scores = append(review.Scores, line.Score)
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

// confirm searches deeper on both sides of every move that looks like a mistake,
// since a quick search takes a sacrifice for one. A new score can put the move
// before in doubt, so it then steps back.
func confirm(ctx context.Context, analyse Analyst, g rules.Game, lines []engine.Line, quick int, reached func(ply int)) (err error) {
	deep := make([]bool, len(lines))
	for ply, furthest := 0, 0; ply < g.Len(); {
		if _, suspect := mistakeAt(g, ply, lines[ply], lines[ply+1]); !suspect || deep[ply] && deep[ply+1] {
			ply++
			continue
		}
		for _, at := range []int{ply, ply + 1} {
			if deep[at] {
				continue
			}
			if lines[at], err = Judge(ctx, analyse, g.Until(at), deeper*quick); err != nil {
				return err
			}
			deep[at] = true
		}
		furthest = max(furthest, ply)
		reached(furthest)
		ply = max(0, ply-1)
	}
	return nil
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
