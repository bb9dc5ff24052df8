package chess

import (
	"context"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
)

// The learner's side in a game.
const (
	white = "white"
	black = "black"
	both  = "both" // two people at one board
)

// A table is what is on the board, played out.
type table struct {
	store.Board
	saved store.Game // has no ID before the first game, and is not loaded under an exercise
	game  rules.Game // the exercise's moves, or the saved game's
}

// table loads what is on the board.
func (c call) table(ctx context.Context) (table, error) {
	b, err := c.store.Board(ctx)
	if err != nil {
		return table{}, err
	}
	return c.lay(ctx, b)
}

// gameTable loads a saved game, or the current one for 0, setting any exercise
// aside. Before the first game it is an empty table.
func (c call) gameTable(ctx context.Context, id int64) (table, error) {
	b, err := c.store.Board(ctx)
	if err != nil {
		return table{}, err
	}
	if b.Exercise = nil; id != 0 && id != b.Game {
		b = store.Board{Game: id}
	}
	return c.lay(ctx, b)
}

func (c call) lay(ctx context.Context, b store.Board) (t table, err error) {
	t.Board = b
	switch {
	case b.Exercise != nil:
		t.game, err = rules.New(b.Exercise.Puzzle.FEN, b.Exercise.Moves...)
		return t, err
	case b.Game != 0:
		if t.saved, err = c.store.Game(ctx, b.Game); err != nil {
			return t, err
		}
	}
	t.game, err = rules.New(t.saved.FEN, t.saved.Moves...)
	return t, err
}

// keep saves the table's game after its moves or its ending have changed, and shows it.
func (c call) keep(ctx context.Context, t *table, sentences ...error) (answer, error) {
	record := t.game.Record()
	t.saved.FEN, t.saved.Moves, t.saved.Review = record.FEN, record.Moves, nil
	if ending := t.game.Ending(); ending.Over() {
		t.saved.Ending = ending
	}
	if err := c.store.Save(ctx, &t.saved); err != nil {
		return answer{}, err
	}
	t.Board = store.Board{Game: t.saved.ID}
	if !t.saved.Ending.Over() {
		return c.put(ctx, *t, sentences...)
	}
	a, err := c.put(ctx, *t, append(sentences, t.saved.Ending.Phrase())...)
	if err == nil && !c.fromBoard() {
		err = c.assist(&a, "over", gameArgs{t.Game})
	}
	return a, err
}

// shown is the game up to the position that the learner is looking at.
func (t table) shown() rules.Game {
	if t.Exercise != nil {
		return t.game
	}
	return t.game.Until(t.game.Len() - t.Back)
}

// learner is the side at the bottom of the board.
func (t table) learner() chess.Color {
	switch e := t.Exercise; {
	case e != nil:
		return t.game.Until(setUpMoves(e)).Turn()
	case t.saved.Color == black:
		return chess.Black
	}
	return chess.White
}

// playable is nil if the learner can move, and otherwise says why not.
func (t table) playable() error {
	switch {
	case t.Exercise != nil && t.Exercise.Solved:
		return phrase.New("You have solved this one. Go on to the next, or back to your game.")
	case t.saved.Imported():
		return phrase.New("This game is a replay. To play on, start a new game from its position.")
	case t.saved.Ending.Over():
		return phrase.New("The game is over. ${ending}", "ending", t.saved.Ending.Phrase())
	}
	return nil
}

func colorName(c chess.Color) string {
	if c == chess.Black {
		return black
	}
	return white
}
