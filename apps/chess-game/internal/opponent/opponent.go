// Package opponent plays and analyses with Stockfish where there is one, and
// with the built-in engine otherwise or once Stockfish has failed.
package opponent

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"time"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/apps/chess-game/internal/uci"
	"agentforge/internal/phrase"
)

// The choices of engine other than a path.
const (
	Auto    = "auto"
	Builtin = "builtin"
)

const (
	// answerWithin cuts the built-in engine short on a slow or busy machine.
	// Elsewhere its node limit comes first.
	answerWithin = 850 * time.Millisecond
	thinkFor     = 500 * time.Millisecond // an outside engine's time for a move
)

// An Opponent is for one goroutine at a time. It starts no process until needed.
type Opponent struct {
	path    string // of the outside engine, or ""
	outside *uci.Engine
	failed  bool
	news    error
}

// New takes [Auto], [Builtin] or the path of a UCI engine.
func New(choice string) *Opponent {
	switch choice {
	case "", Auto:
		return &Opponent{path: uci.FindStockfish()}
	case Builtin:
		return &Opponent{}
	}
	return &Opponent{path: choice}
}

// Close ends the outside engine's process.
func (o *Opponent) Close() {
	if o.outside != nil {
		o.outside.Close()
		o.outside = nil
	}
}

// Forgive gives an outside engine that failed another chance.
func (o *Opponent) Forgive() { o.failed = false }

// News returns, once, what the player should be told about a change of engine.
func (o *Opponent) News() error {
	news := o.news
	o.news = nil
	return news
}

// Introduce returns the engine's name, which is "" for the built-in one, and
// the rating nearest to elo at which it can play.
func (o *Opponent) Introduce(ctx context.Context, elo int) (name string, offered int) {
	offered = engine.LevelAt(elo).Elo
	o.try(ctx, func(e *uci.Engine) error {
		name, offered = e.Name, max(elo, offered)
		return nil
	})
	return name, offered
}

// Reply plays a move in a game that is not over. The seed decides the mistakes.
func (o *Opponent) Reply(ctx context.Context, g rules.Game, elo int, seed uint64) (rules.Game, error) {
	level, random := engine.LevelAt(elo), rand.New(rand.NewPCG(seed, uint64(g.Len())))
	var move string
	played := o.try(ctx, func(e *uci.Engine) (err error) {
		// Stockfish cannot imitate a beginner, so below its range the level picks among its lines.
		if e.MaxElo > 0 && elo >= e.MinElo {
			move, err = e.Imitate(ctx, g.Record(), elo, thinkFor)
		} else {
			move, err = level.Play(ctx, e.Search, g.Record(), random)
		}
		if err != nil {
			return err
		}
		return checkLegal(g, move)
	})
	if !played {
		hurried, cancel := context.WithTimeout(ctx, answerWithin)
		defer cancel()
		var err error
		if move, err = level.Play(hurried, engine.Search, g.Record(), random); err != nil {
			return g, err
		}
	}
	return g.Follow([]string{move}), ctx.Err()
}

// Analyse returns the best line in a position that has a legal move.
func (o *Opponent) Analyse(ctx context.Context, g rules.Game, nodes int) (engine.Line, error) {
	var lines []engine.Line
	found := o.try(ctx, func(e *uci.Engine) (err error) {
		if lines, err = e.Search(ctx, g.Record(), engine.Limits{Nodes: nodes}); err != nil {
			return err
		}
		return checkLegal(g, lines[0].Moves[0])
	})
	if !found {
		return AnalyseBuiltin(ctx, g, nodes)
	}
	return lines[0], nil
}

// AnalyseBuiltin is [Opponent.Analyse] with no process to start or wait for.
func AnalyseBuiltin(ctx context.Context, g rules.Game, nodes int) (engine.Line, error) {
	lines, err := engine.Search(ctx, g.Record(), engine.Limits{Nodes: nodes})
	if err != nil {
		return engine.Line{}, err
	}
	if len(lines) == 0 {
		return engine.Line{}, errors.New("there is no legal move")
	}
	return lines[0], ctx.Err()
}

func checkLegal(g rules.Game, move string) error {
	if _, ok := rules.Find(g.Position(), move); !ok {
		return errors.New("it played an illegal move")
	}
	return nil
}

// try reports whether the outside engine did the job.
func (o *Opponent) try(ctx context.Context, job func(*uci.Engine) error) bool {
	if o.path == "" || o.failed {
		return false
	}
	var err error
	if o.outside == nil {
		o.outside, err = uci.Start(ctx, o.path)
	}
	if err == nil {
		err = job(o.outside)
	}
	if err == nil {
		return true
	}
	o.Close()
	if ctx.Err() == nil { // being interrupted is no fault of the engine's
		o.failed = true
		o.news = phrase.New("The engine “${name}” failed (${why}), so the built-in engine has taken over.", "name", filepath.Base(o.path), "why", err)
	}
	return false
}
