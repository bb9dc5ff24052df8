// Package engine is the built-in chess engine: a bitboard move generator, an
// alpha-beta search, and levels that play like people of a given rating.
//
// It has its own generator because the rules library allocates for every move,
// which is fine for a game and far too slow for a search. Searches are limited
// by nodes and share no state, so the same question gets the same answer.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// A Position is a starting FEN and the moves, in UCI notation, played since.
// The moves let an engine see repetitions.
type Position struct {
	FEN   string
	Moves []string
}

// A Score is in hundredths of a pawn, or counts down from [Mate].
type Score int

// Mate is the score for having given checkmate. Each half-move still to be
// played takes one off.
const Mate Score = 30000

// MateIn is the number of moves to a forced mate: negative when being mated,
// and zero when there is none.
func (s Score) MateIn() int {
	switch {
	case s > mateBound:
		return int(Mate-s+1) / 2
	case s < -mateBound:
		return -int(Mate+s+1) / 2
	}
	return 0
}

// A Line is a move with the play expected to follow, scored for the side that
// makes it.
type Line struct {
	Moves []string
	Score Score
}

// Limits bound a search. The first ply is always finished.
type Limits struct {
	Nodes int
	Depth int // zero is no limit
	// Margin asks for every move that is within it of the best, not the best alone.
	Margin Score
}

// Search returns the best lines, best first, or none if there is no legal
// move. When ctx ends it returns what it has found so far.
func Search(ctx context.Context, p Position, limits Limits) ([]Line, error) {
	b, history, err := p.board()
	if err != nil {
		return nil, err
	}
	s := newSearcher(ctx, b, history, limits.Nodes)
	moves := b.legalMoves()
	var lines []rootLine
	for depth := 1; depth <= cmp.Or(limits.Depth, maxPly/2) && len(moves) > 0; depth++ {
		found := s.root(moves, depth, int(limits.Margin))
		// Half a ply is worth having when only the best move is wanted, because
		// the previous best was searched first.
		if !s.stopped || limits.Margin == 0 && len(found) > 0 {
			lines = found
		}
		if s.stopped || int(Mate)-abs(lines[0].score) < depth {
			break
		}
		s.mayStop = true
		moves = bestFirst(moves, lines)
	}
	return export(lines), nil
}

func bestFirst(moves []move, lines []rootLine) []move {
	ordered := make([]move, 0, len(moves))
	for _, line := range lines {
		ordered = append(ordered, line.moves[0])
	}
	for _, m := range moves {
		if !slices.Contains(ordered, m) {
			ordered = append(ordered, m)
		}
	}
	return ordered
}

func export(found []rootLine) []Line {
	lines := make([]Line, len(found))
	for i, line := range found {
		lines[i].Score = Score(line.score)
		for _, m := range line.moves {
			lines[i].Moves = append(lines[i].Moves, m.String())
		}
	}
	return lines
}

// board plays the moves out, and returns the hashes of the positions before the last.
func (p Position) board() (board, []uint64, error) {
	b, err := parseFEN(p.FEN)
	if err != nil {
		return b, nil, err
	}
	var history []uint64
	for _, name := range p.Moves {
		moves := b.generate(nil, false)
		i := slices.IndexFunc(moves, func(m move) bool { return m.String() == name })
		var next board
		if i < 0 || !b.play(moves[i], &next) {
			return b, nil, fmt.Errorf("the move %q is not legal", name)
		}
		history, b = append(history, b.hash()), next
	}
	return b, history, nil
}
