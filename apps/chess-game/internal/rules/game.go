// Package rules is the game of chess, on top of corentings/chess: positions,
// legal moves, how a game ends and what its opening is called.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/internal/phrase"
)

// A Game is a starting position and the legal moves played from it. It is a
// value: playing a move returns a new game. Positions cache their moves, so a
// game belongs to one goroutine.
type Game struct {
	positions []*chess.Position // one more than moves
	moves     []*chess.Move
}

// New starts a game from a FEN, or from the usual position if it is empty, and
// plays the moves, which are in UCI notation.
func New(fen string, moves ...string) (Game, error) {
	if strings.TrimSpace(fen) == "" {
		fen = StartFEN
	}
	pos, err := parseFEN(fen)
	if err != nil {
		return Game{}, phrase.New("That FEN is not a chess position: ${why}.", "why", err)
	}
	g := Game{positions: []*chess.Position{pos}}
	for _, name := range moves {
		m, ok := Find(g.Position(), name)
		if !ok {
			return Game{}, phrase.New("The move ${move} is not legal.", "move", Number(g.Position())+phrase.Excerpt(name))
		}
		g = g.Play(m)
	}
	return g, nil
}

// Find returns the legal move that has a name in UCI notation.
func Find(pos *chess.Position, uci string) (*chess.Move, bool) {
	moves := pos.ValidMoves()
	for i := range moves {
		if m := &moves[i]; strings.HasPrefix(uci, m.S1().String()) && m.String() == uci {
			return m, true
		}
	}
	return nil, false
}

// Play returns the game after one of its position's valid moves.
func (g Game) Play(m *chess.Move) Game {
	return Game{append(slices.Clip(g.positions), g.Position().Update(m)), append(slices.Clip(g.moves), m)}
}

// Until returns the game as it stood after a number of half-moves.
func (g Game) Until(ply int) Game {
	ply = max(0, min(ply, g.Len()))
	return Game{g.positions[:ply+1], g.moves[:ply]}
}

// Len is the number of half-moves played.
func (g Game) Len() int { return len(g.moves) }

// Move is the half-move played from g.Until(ply).
func (g Game) Move(ply int) *chess.Move { return g.moves[ply] }

// Position is the position now.
func (g Game) Position() *chess.Position { return g.positions[g.Len()] }

// Turn is the side to move.
func (g Game) Turn() chess.Color { return g.Position().Turn() }

// FEN is the position now.
func (g Game) FEN() string { return g.Position().String() }

// Record is the game as engines and the store take it.
func (g Game) Record() engine.Position {
	p := engine.Position{FEN: g.positions[0].String()}
	for _, m := range g.moves {
		p.Moves = append(p.Moves, m.String())
	}
	return p
}

// SAN writes a valid move in standard algebraic notation.
func SAN(pos *chess.Position, m *chess.Move) string { return chess.AlgebraicNotation{}.Encode(pos, m) }

// MoveNumber is the number of the full move being played in a position.
func MoveNumber(pos *chess.Position) int { return (pos.Ply() + 1) / 2 }

// Number is what goes before a move played in a position: "12. " or "12... ".
func Number(pos *chess.Position) string {
	if pos.Turn() == chess.White {
		return fmt.Sprintf("%d. ", MoveNumber(pos))
	}
	return fmt.Sprintf("%d... ", MoveNumber(pos))
}

// Written gives the moves from a ply on as a score sheet does: "2... Nc6 3. Bb5".
func (g Game) Written(from int) string {
	var words []string
	for ply := max(0, from); ply < g.Len(); ply++ {
		word := SAN(g.positions[ply], g.moves[ply])
		if len(words) == 0 || g.positions[ply].Turn() == chess.White {
			word = Number(g.positions[ply]) + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// Follow plays an engine's line for as long as it is legal.
func (g Game) Follow(line []string) Game {
	for _, name := range line {
		m, ok := Find(g.Position(), name)
		if !ok {
			break
		}
		g = g.Play(m)
	}
	return g
}
