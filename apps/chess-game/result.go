package chess

import (
	"cmp"
	"context"

	"agentforge/apps/chess-game/internal/coach"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

// The tools here give a game its result or take it away. The board asks before
// it calls them, and their previews have the host ask when a model does.

type meantArgs struct {
	Game int64 `json:"game" min:"1" about:"Refuse unless this game is on the board"`
}

// ownGame loads the game on the board, if it is one that the learner plays. A
// caller that names the game it means never changes another.
func (c call) ownGame(ctx context.Context, meant meantArgs) (table, error) {
	t, err := c.table(ctx)
	switch {
	case err != nil:
	case t.saved.Color == "":
		err = phrase.New("None of your games is on the board. Start one, or open a saved one.")
	case meant.Game != 0 && meant.Game != t.Game:
		err = phrase.New("Another game is on the board now, so nothing was changed.")
	}
	return t, err
}

func (c call) liveGame(ctx context.Context, meant meantArgs) (table, error) {
	t, err := c.ownGame(ctx, meant)
	if err != nil {
		return t, err
	}
	return t, t.playable()
}

// undoable loads the game for taking back its last step.
func (c call) undoable(ctx context.Context, meant meantArgs) (table, error) {
	t, err := c.ownGame(ctx, meant)
	if err == nil && t.saved.Ending.Over() && t.Back > 0 {
		err = phrase.New("This is a replay of a finished game, so nothing was taken back. To try another move, play a new game from this position.")
	}
	return t, err
}

func (c call) takeBack(ctx context.Context, meant meantArgs) (answer, error) {
	t, err := c.undoable(ctx, meant)
	if err != nil {
		return answer{}, err
	}
	if t.saved.Ending.Over() && c.fromBoard() { // it had not heard of the end, and so has not asked
		return answer{}, t.playable()
	}
	return c.undo(ctx, t)
}

func (c call) previewTakeBack(ctx context.Context, meant meantArgs) (p serverkit.Plan, err error) {
	t, err := c.undoable(ctx, meant)
	if p.Summary = phrase.New("Take back the last move."); t.saved.Ending.Over() {
		p.Confirm, p.Verb = true, phrase.New("Erase the result")
		p.Summary = phrase.New("Reopen ${game}, and erase its result: ${ending}",
			"game", c.gameTitle(t.saved), "ending", t.saved.Ending.Phrase())
	}
	return p, err
}

// reopen is take_back for the board, which has asked the question itself.
func (c call) reopen(ctx context.Context, meant namedArgs) (answer, error) {
	t, err := c.ownGame(ctx, meantArgs(meant))
	if err != nil {
		return answer{}, err
	}
	if !t.saved.Ending.Over() {
		return c.show(ctx, t)
	}
	return c.undo(ctx, t)
}

// undo takes back a resignation or a declared draw, and otherwise the learner's last move.
func (c call) undo(ctx context.Context, t table) (answer, error) {
	declared := t.saved.Ending.Over() && !t.game.Ending().Over()
	t.saved.Ending = rules.Ending{}
	if declared {
		return c.keep(ctx, &t, phrase.New("The game goes on."))
	}
	ply := t.game.Len() - 1
	if t.saved.Color != both && t.game.Turn() == t.learner() {
		ply--
	}
	if ply < 0 {
		return answer{}, phrase.New("You have no move to take back.")
	}
	taken := t.game.Written(ply)
	t.game = t.game.Until(ply)
	return c.keep(ctx, &t, phrase.New("Took back ${moves}.", "moves", taken))
}

func (c call) resign(ctx context.Context, meant meantArgs) (answer, error) {
	t, err := c.liveGame(ctx, meant)
	if err != nil {
		return answer{}, err
	}
	t.saved.Ending = rules.Loss(t.game.Turn(), rules.Resignation)
	return c.keep(ctx, &t)
}

func (c call) previewResign(ctx context.Context, meant meantArgs) (serverkit.Plan, error) {
	t, err := c.liveGame(ctx, meant)
	if err != nil {
		return serverkit.Plan{}, err
	}
	summary := phrase.New("Resign ${game}. ${side} loses.", "game", c.gameTitle(t.saved), "side", rules.SideName(t.game.Turn()))
	return serverkit.Plan{Summary: summary, Sensitive: true}, nil
}

// draw claims a draw where the rules allow, and offers one otherwise.
func (c call) draw(ctx context.Context, meant meantArgs) (answer, error) {
	t, err := c.liveGame(ctx, meant)
	if err != nil {
		return answer{}, err
	}
	if t.game.Claim() == "" && t.saved.Color != both {
		line, err := c.opponent.Analyse(ctx, t.game, adviceNodes)
		if err != nil {
			return answer{}, err
		}
		if !acceptsDraw(coach.Chance(-line.Score), rules.MoveNumber(t.game.Position())) {
			return c.show(ctx, t, phrase.New("Your opponent turns down the draw and wants to play on."))
		}
	}
	t.saved.Ending = rules.Draw(cmp.Or(t.game.Claim(), rules.Agreement))
	return c.keep(ctx, &t)
}

func (c call) previewDraw(ctx context.Context, meant meantArgs) (serverkit.Plan, error) {
	t, err := c.liveGame(ctx, meant)
	summary := phrase.New("Ask to end ${game} in a draw.", "game", c.gameTitle(t.saved))
	return serverkit.Plan{Summary: summary, Sensitive: true}, err
}

// acceptsDraw is true for an engine that is losing, or level late in a game.
func acceptsDraw(chance float64, moveNumber int) bool {
	return chance < 35 || chance < 55 && moveNumber >= 30
}
