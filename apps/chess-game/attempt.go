package chess

import (
	"context"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/coach"
	"agentforge/apps/chess-game/internal/course"
	"agentforge/apps/chess-game/internal/opponent"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
)

// attempt judges the learner's move in an exercise. A wrong one is not played.
func (c call) attempt(ctx context.Context, t table, m *chess.Move) (a moveAnswer, err error) {
	e, ply := t.Exercise, t.game.Len()
	after := t.game.Play(m)
	correct, err := c.accepts(ctx, e, after)
	if err != nil {
		return a, err
	}
	verdict := phrase.New("${move} is not it. Try again.", "move", san(after, ply))
	if correct {
		if t.game, verdict, err = goOn(ctx, e, after); err != nil {
			return a, err
		}
		e.Moves, a.Played, a.Reply = t.game.Record().Moves, san(after, ply), san(t.game, ply+1)
	}
	if !correct || e.Solved {
		if err := c.score(ctx, e, correct); err != nil {
			return a, err
		}
	}
	a.Correct = &correct
	a.answer, err = c.put(ctx, t, verdict, lastMove(t.game, ply+1))
	return a, err
}

// accepts takes the solution's move and any mate. A lesson asks for its own
// move, but a puzzle may have others as good, so there the engine decides.
func (c call) accepts(ctx context.Context, e *store.Exercise, after rules.Game) (bool, error) {
	ply := after.Len() - 1
	if e.MateWithin > 0 || after.Ending().Reason == rules.Checkmate || !strayed(e, after) {
		return true, nil
	}
	if e.Lesson != "" {
		return false, nil
	}
	solution := after.Until(ply).Follow(e.Puzzle.Moves[ply : ply+1])
	best, err := coach.Judge(ctx, c.opponent.Analyse, solution, coach.DeepNodes)
	if err != nil {
		return false, err
	}
	tried, err := coach.Judge(ctx, c.opponent.Analyse, after, coach.DeepNodes)
	mover := after.Turn().Other()
	if rated(e) {
		return coach.WinsAsWell(mover, best.Score, tried.Score), err
	}
	return coach.Grade(coach.Cost(mover, best.Score, tried.Score)) == "", err
}

// strayed reports whether the last move is not the solution's.
func strayed(e *store.Exercise, g rules.Game) bool {
	ply := g.Len() - 1
	return g.Move(ply).String() != e.Puzzle.Moves[ply]
}

// goOn answers a move that was accepted, and marks the exercise if it is solved.
func goOn(ctx context.Context, e *store.Exercise, g rules.Game) (rules.Game, *phrase.Phrase, error) {
	played := san(g, g.Len()-1)
	switch {
	case played == e.Puzzle.Played:
		e.Solved = true
		return g, phrase.New("On a closer look ${move} is a good move. The review was wrong.", "move", played), nil
	case g.Ending().Reason == rules.Checkmate || e.MateWithin == 0 && (g.Len() == len(e.Puzzle.Moves) || strayed(e, g)):
		e.Solved = true
		return g, phrase.New("${move} is right. Well done!", "move", played), nil
	case e.MateWithin == 0:
		return g.Follow(e.Puzzle.Moves[g.Len() : g.Len()+1]), phrase.New("Good. Keep going."), nil
	}
	if !g.Ending().Over() {
		defence, err := opponent.AnalyseBuiltin(ctx, g, glanceNodes)
		if err != nil {
			return g, nil, err
		}
		g = g.Follow(defence.Moves[:1])
	}
	left := e.MateWithin - g.Len()/2
	switch {
	case g.Ending().Over():
		return g.Until(0), phrase.New("${ending} Try again from the start.", "ending", g.Ending().Phrase()), nil
	case left == 0:
		return g.Until(0), phrase.New("You are out of moves. Try again from the start."), nil
	}
	return g, phrase.New("Moves left: ${count}.", "count", left), nil
}

// score records a solved exercise, or that the learner needed help. Only the
// first of these moves the puzzle rating.
func (c call) score(ctx context.Context, e *store.Exercise, solved bool) error {
	if rated(e) {
		progress, err := c.store.Progress(ctx)
		if err != nil {
			return err
		}
		if err := c.store.AddRating(ctx, e.Puzzle.ID, puzzle.Rate(progress.Rating(), e.Puzzle.Rating, solved)); err != nil {
			return err
		}
	}
	switch lesson, i := c.findLesson(e.Lesson); {
	case !solved:
		return nil
	case i < 0:
		return c.store.MarkSolved(ctx, e.Puzzle.ID)
	default:
		return c.solveStep(ctx, lesson, e.Step)
	}
}

// solveStep finishes the lesson once no step is left, so skipping never does.
func (c call) solveStep(ctx context.Context, lesson course.Lesson, step int) error {
	if err := c.store.SolveStep(ctx, lesson.ID, step); err != nil {
		return err
	}
	if left, err := c.unsolvedStep(ctx, lesson); err != nil || left >= 0 {
		return err
	}
	return c.store.FinishLesson(ctx, lesson.ID)
}
