package chess

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agentforge/apps/chess-game/internal/course"
	"agentforge/apps/chess-game/internal/puzzle"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
)

// A next is the call that leads on from an exercise.
type next struct {
	Tool      string `json:"tool"`
	Arguments any    `json:"arguments"`
}

type lessonArgs struct {
	ID   string `json:"id,omitempty" one_of:"rook bishop queen knight pawn king back-rank two-rooks queen-mate rook-mate fork pin skewer"`
	Step int    `json:"step,omitempty" min:"1"`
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
	if args.Step == 0 && !slices.Contains(progress.Lessons, lesson.ID) {
		if number, err = c.unsolvedStep(ctx, lesson); err != nil {
			return answer{}, err
		}
		number = max(0, number)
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

// unsolvedStep is the first step of a lesson that is still to solve, or -1.
func (c call) unsolvedStep(ctx context.Context, lesson course.Lesson) (int, error) {
	solved, err := c.store.SolvedSteps(ctx, lesson.ID)
	for step := range lesson.Steps {
		if !slices.Contains(solved, step) {
			return step, err
		}
	}
	return -1, err
}

type puzzleArgs struct {
	Source string `json:"source,omitempty" one_of:"mistakes lichess"`
	Theme  string `json:"theme,omitempty" about:"A Lichess theme such as fork or mateIn1"`
	Rating int    `json:"rating,omitempty" min:"1"`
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

func (c call) describeExercise(ctx context.Context, b *board, t table) error {
	b.Key, b.Status = t.Exercise.Puzzle.FEN, c.say(status(t))
	if t.Exercise.Solved {
		b.Status = c.say(phrase.New("Solved!"))
	}
	if lesson, i := c.findLesson(t.Exercise.Lesson); i >= 0 && t.Exercise.Step < len(lesson.Steps) {
		return c.describeLesson(ctx, b, t.Exercise)
	}
	return c.describePuzzle(ctx, b, t)
}

func (c call) describeLesson(ctx context.Context, b *board, e *store.Exercise) error {
	lesson, i := c.findLesson(e.Lesson)
	b.Mode, b.Task = "lesson", c.Say(lesson.Steps[e.Step].Task)
	b.Title = fmt.Sprintf("%s · %d/%d", c.Say(lesson.Title), e.Step+1, len(lesson.Steps))
	if e.Step+1 < len(lesson.Steps) {
		b.Next = &next{"lesson", lessonArgs{lesson.ID, e.Step + 2}}
		return nil
	}
	progress, err := c.store.Progress(ctx)
	switch {
	case e.Solved && !slices.Contains(progress.Lessons, lesson.ID):
		b.Status = c.say(phrase.New("Solved! To finish the lesson, solve the steps that were skipped."))
		b.Next = &next{"lesson", lessonArgs{ID: lesson.ID}}
	case i+1 < len(c.lessons):
		b.Next = &next{"lesson", lessonArgs{ID: c.lessons[i+1].ID}}
	}
	return err
}

func (c call) describePuzzle(ctx context.Context, b *board, t table) error {
	e, side := t.Exercise, rules.SideName(t.learner())
	b.Mode = "puzzle"
	more := puzzleArgs{Source: "mistakes"}
	if rated(e) {
		b.Title = c.say(phrase.New("Puzzle rated ${rating}", "rating", e.Puzzle.Rating))
		b.Task = c.say(phrase.New("Find the best move for ${side}.", "side", side))
		more = puzzleArgs{Source: "lichess", Theme: e.Theme}
	} else {
		b.Title = c.say(phrase.New("From a game you reviewed"))
		b.Task = c.say(phrase.New("${side} played ${move} here. Find a better move.", "side", side, "move", e.Puzzle.Played))
	}
	another, err := c.store.HasAnother(ctx, e.Puzzle, more.Theme)
	switch {
	case another:
		b.Next = &next{"puzzle", more}
	case e.Solved:
		b.Status = c.say(phrase.New("Solved! That was the last of these puzzles."))
	}
	return err
}
