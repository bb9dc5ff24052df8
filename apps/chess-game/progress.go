package chess

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/diagram"
	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

func (c call) home(ctx context.Context, _ serverkit.None) (a answer, err error) {
	played, err := c.store.Played(ctx)
	if err != nil {
		return a, err
	}
	progress, err := c.store.Progress(ctx)
	if err != nil {
		return a, err
	}
	card := struct {
		Elo, Diagram, Title string
		Game                int64
		Puzzles             int
	}{Elo: strconv.Itoa(nearestLevel(suggestedElo(played)).Elo), Puzzles: progress.Mistakes + progress.Imported}
	if i := slices.IndexFunc(played, store.Game.Live); i >= 0 {
		card.Game, card.Title = played[i].ID, c.gameTitle(played[i])
		a.facts = fmt.Sprintf("Game %d is unfinished.", card.Game)
	}
	t, err := c.lay(ctx, store.Board{Game: card.Game})
	if err != nil {
		return a, err
	}
	card.Diagram = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(diagram.SVG(t.game, t.learner())))
	a.facts += " The start screen is showing."
	err = c.global(&a, "home", card)
	return a, err
}

// nearestLevel is the strongest named level that is not above a rating.
func nearestLevel(elo int) engine.Level {
	levels := engine.Levels()
	return levels[max(0, len(slices.DeleteFunc(engine.Levels(), func(l engine.Level) bool { return l.Elo > elo }))-1)]
}

// won is 1 if the learner beat the engine, -1 if it beat them, and otherwise 0.
func won(g store.Game) int {
	switch winner := g.Ending.Winner(); {
	case winner == chess.NoColor:
		return 0
	case colorName(winner) == g.Color:
		return 1
	}
	return -1
}

// suggestedElo is the last opponent's rating, or the next named level after two
// wins or two losses in a row against it. The games come latest first.
func suggestedElo(played []store.Game) int {
	const first = 600
	games := slices.DeleteFunc(slices.Clone(played), func(g store.Game) bool { return g.Elo == 0 })
	if len(games) == 0 {
		return first
	}
	elo := games[0].Elo
	if len(games) == 1 || games[1].Elo != elo {
		return elo
	}
	switch won(games[0]) + won(games[1]) {
	case -2:
		return nearestLevel(elo - 1).Elo
	case 2:
		for _, level := range engine.Levels() {
			if level.Elo > elo {
				return level.Elo
			}
		}
	}
	return elo
}

type lessonsAnswer struct {
	answer
	Lessons  []lessonRow `json:"lessons"`
	Finished int         `json:"finished"`
	Total    int         `json:"total"`
}

type lessonRow struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Done  bool   `json:"done"`
}

func (c call) listLessons(ctx context.Context, _ serverkit.None) (a lessonsAnswer, err error) {
	progress, err := c.store.Progress(ctx)
	if err != nil {
		return a, err
	}
	a.Finished, a.Total = len(progress.Lessons), len(c.lessons)
	for _, lesson := range c.lessons {
		row := lessonRow{lesson.ID, c.Say(lesson.Title), slices.Contains(progress.Lessons, lesson.ID)}
		a.Lessons = append(a.Lessons, row)
		a.facts += fmt.Sprintf("%s: %s, done: %t\n", row.ID, row.Title, row.Done)
	}
	err = c.global(&a.answer, "lessons", a)
	return a, err
}

type profileAnswer struct {
	answer
	Won          int     `json:"won"`
	Drawn        int     `json:"drawn"`
	Lost         int     `json:"lost"`
	SuggestedElo int     `json:"suggested_elo"`
	Lessons      int     `json:"lessons_finished"`
	AllLessons   int     `json:"lessons_total"`
	Rating       int     `json:"puzzle_rating"`
	Solved       int     `json:"puzzles_solved"`
	Mistakes     int     `json:"mistakes_waiting"`
	Puzzles      int     `json:"puzzles_waiting"`
	Ratings      []point `json:"ratings,omitempty"`
	Accuracy     []point `json:"accuracy,omitempty"` // in each reviewed game
}

func (c call) profile(ctx context.Context, _ serverkit.None) (a profileAnswer, err error) {
	const charted = 50
	p, err := c.store.Progress(ctx)
	if err != nil {
		return a, err
	}
	played, err := c.store.Played(ctx)
	if err != nil {
		return a, err
	}
	a.SuggestedElo, a.Lessons, a.AllLessons = suggestedElo(played), len(p.Lessons), len(c.lessons)
	a.Rating, a.Solved, a.Mistakes, a.Puzzles = p.Rating(), p.Solved, p.Mistakes, p.Imported
	for i := max(0, len(p.Ratings)-charted); i < len(p.Ratings) && len(p.Ratings) > 1; i++ {
		a.Ratings = append(a.Ratings, point{strconv.Itoa(i), float64(p.Ratings[i])})
	}
	for _, g := range slices.Backward(played) {
		if g.Elo > 0 && g.Ending.Over() {
			a.count(g)
		}
	}
	a.Accuracy = a.Accuracy[max(0, len(a.Accuracy)-charted):]
	a.Message = c.say(phrase.New("Won ${won}, drawn ${drawn}, lost ${lost}. Lessons finished: ${lessons}. Puzzles solved: ${solved}.",
		"won", a.Won, "drawn", a.Drawn, "lost", a.Lost, "lessons", a.Lessons, "solved", a.Solved))
	a.facts = fmt.Sprintf("Puzzle rating %d. Suggested opponent %d. Own mistakes to practise: %d.", a.Rating, a.SuggestedElo, a.Mistakes)
	err = c.global(&a.answer, "profile", a)
	return a, err
}

func (a *profileAnswer) count(g store.Game) {
	switch won(g) {
	case 1:
		a.Won++
	case -1:
		a.Lost++
	default:
		a.Drawn++
	}
	if g.Review != nil {
		accuracy := g.Review.WhiteAccuracy
		if g.Color == black {
			accuracy = g.Review.BlackAccuracy
		}
		a.Accuracy = append(a.Accuracy, point{strconv.Itoa(a.Won + a.Drawn + a.Lost), float64(accuracy)})
	}
}
