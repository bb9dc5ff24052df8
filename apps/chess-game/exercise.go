package chess

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/coach"
	"agentforge/apps/chess-game/internal/course"
	"agentforge/apps/chess-game/internal/opponent"
	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
)

// A next is the call that leads on from an exercise.
type next struct {
	Tool      string `json:"tool"`
	Arguments any    `json:"arguments"`
}

type lessonArgs struct {
	ID   string `json:"id,omitempty"`
	Step int    `json:"step,omitempty"` // from 1
}

func (c call) findLesson(id string) (course.Lesson, int) {
	i := slices.IndexFunc(c.lessons, func(l course.Lesson) bool { return l.ID == id })
	return c.lessons[max(0, i)], i
}

func (c call) lesson(ctx context.Context, args lessonArgs) (answer, error) {
	progress, err := c.store.Progress(ctx)
	if err != nil {
		return answer{}, err
	}
	unfinished := slices.IndexFunc(c.lessons, func(l course.Lesson) bool { return !slices.Contains(progress.Lessons, l.ID) })
	lesson, found := c.findLesson(cmp.Or(args.ID, c.lessons[max(0, unfinished)].ID))
	number := max(1, args.Step) - 1
	if found < 0 || number >= len(lesson.Steps) {
		return answer{}, phrase.New("There is no such lesson or step. Choose one from the list of lessons.")
	}
	solution, err := lesson.Steps[number].Solution()
	if err != nil {
		return answer{}, err
	}
	record := solution.Record()
	return c.begin(ctx, store.Exercise{
		Puzzle: puzzle.Puzzle{FEN: record.FEN, Moves: record.Moves},
		Lesson: lesson.ID, Step: number, MateWithin: lesson.Steps[number].MateWithin,
	})
}

type puzzleArgs struct {
	Source string `json:"source,omitempty"`
	Theme  string `json:"theme,omitempty"`
	Rating int    `json:"rating,omitempty"`
}

func (c call) puzzle(ctx context.Context, args puzzleArgs) (answer, error) {
	progress, err := c.store.Progress(ctx)
	if err != nil {
		return answer{}, err
	}
	own := args.Source == "mistakes" || args == puzzleArgs{} && progress.Mistakes > 0
	p, found, err := c.store.NextPuzzle(ctx, own, args.Theme, cmp.Or(args.Rating, progress.Rating()))
	switch {
	case err != nil:
		return answer{}, err
	case found:
		e := store.Exercise{Puzzle: p, Theme: args.Theme}
		e.Moves = p.Moves[:setUpMoves(&e)]
		return c.begin(ctx, e)
	case own:
		return answer{}, phrase.New("No mistakes are waiting to be practised. Review a game to find some.")
	case progress.Imported > 0:
		return answer{}, phrase.New("No unsolved puzzle has the theme “${theme}”. Try fork, pin or mateIn1.", "theme", phrase.Excerpt(args.Theme))
	}
	return answer{}, phrase.New("There are no puzzles to solve. Review one of your games, or load a Lichess puzzle file under Progress.")
}

// rated reports whether the exercise is a Lichess puzzle.
func rated(e *store.Exercise) bool { return e.Puzzle.Rating > 0 }

// setUpMoves is how many moves are played before the learner's first.
func setUpMoves(e *store.Exercise) int {
	if rated(e) {
		return 1
	}
	return 0
}

// begin puts an exercise on the board. The game waits underneath.
func (c call) begin(ctx context.Context, e store.Exercise) (answer, error) {
	b, err := c.store.Board(ctx)
	if err != nil {
		return answer{}, err
	}
	b.Exercise = &e
	t, err := c.lay(ctx, b)
	if err != nil {
		return answer{}, err
	}
	a, err := c.put(ctx, t)
	if err == nil && !c.fromBoard() { // the board shows the task itself
		a.Message = a.Board.Task
	}
	return a, err
}

func (c call) describeExercise(b *board, t table) {
	e, side := t.Exercise, rules.SideName(t.learner())
	b.Key, b.Mode, b.Status = e.Puzzle.FEN, "puzzle", c.say(status(t))
	switch lesson, i := c.findLesson(e.Lesson); {
	case i >= 0 && e.Step < len(lesson.Steps):
		b.Mode, b.Task = "lesson", lesson.Steps[e.Step].Task.In(c.language)
		b.Title = fmt.Sprintf("%s · %d/%d", lesson.Title.In(c.language), e.Step+1, len(lesson.Steps))
		if e.Step+1 < len(lesson.Steps) {
			b.Next = &next{"lesson", lessonArgs{lesson.ID, e.Step + 2}}
		} else if i+1 < len(c.lessons) {
			b.Next = &next{"lesson", lessonArgs{ID: c.lessons[i+1].ID}}
		}
	case rated(e):
		b.Title = c.say(phrase.New("Puzzle rated ${rating}", "rating", e.Puzzle.Rating))
		b.Task = c.say(phrase.New("Find the best move for ${side}.", "side", side))
		b.Next = &next{"puzzle", puzzleArgs{Source: "lichess", Theme: e.Theme}}
	default:
		b.Title = c.say(phrase.New("From a game you reviewed"))
		b.Task = c.say(phrase.New("${side} played ${move} here. Find a better move.", "side", side, "move", e.Puzzle.Played))
		b.Next = &next{"puzzle", puzzleArgs{Source: "mistakes"}}
	}
	if e.Solved {
		b.Status = c.say(phrase.New("Solved!"))
	}
}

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

// accepts takes the solution's move and any mate. A position from a real game
// may have several good moves, so there the engine decides.
func (c call) accepts(ctx context.Context, e *store.Exercise, after rules.Game) (bool, error) {
	ply := after.Len() - 1
	if e.MateWithin > 0 || after.Ending().Reason == rules.Checkmate || after.Move(ply).String() == e.Puzzle.Moves[ply] {
		return true, nil
	}
	if e.Puzzle.Played == "" || e.Puzzle.Played == san(after, ply) {
		return false, nil
	}
	best, err := coach.Judge(ctx, c.opponent.Analyse, after.Until(ply).Follow(e.Puzzle.Moves), adviceNodes)
	if err != nil {
		return false, err
	}
	tried, err := coach.Judge(ctx, c.opponent.Analyse, after, adviceNodes)
	return coach.Grade(coach.Cost(after.Turn().Other(), best.Score, tried.Score)) == "", err
}

// goOn answers a move that was accepted, and marks the exercise if it is solved.
func goOn(ctx context.Context, e *store.Exercise, g rules.Game) (rules.Game, phrase.Phrase, error) {
	switch {
	case g.Ending().Reason == rules.Checkmate || e.MateWithin == 0 && g.Len() == len(e.Puzzle.Moves):
		e.Solved = true
		return g, phrase.New("${move} is right. Well done!", "move", san(g, g.Len()-1)), nil
	case e.MateWithin == 0:
		return g.Follow(e.Puzzle.Moves[g.Len() : g.Len()+1]), phrase.New("Good. Keep going."), nil
	}
	if !g.Ending().Over() {
		defence, err := opponent.AnalyseBuiltin(ctx, g, glanceNodes)
		if err != nil {
			return g, phrase.Phrase{}, err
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
	if rated(e) && !e.Helped {
		progress, err := c.store.Progress(ctx)
		if err != nil {
			return err
		}
		if err := c.store.AddRating(ctx, puzzle.Rate(progress.Rating(), e.Puzzle.Rating, solved)); err != nil {
			return err
		}
	}
	switch lesson, i := c.findLesson(e.Lesson); {
	case !solved:
		e.Helped = true
	case i < 0:
		return c.store.MarkSolved(ctx, e.Puzzle.ID)
	case e.Step == len(lesson.Steps)-1:
		return c.store.FinishLesson(ctx, lesson.ID)
	}
	return nil
}
