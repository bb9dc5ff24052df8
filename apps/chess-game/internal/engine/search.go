package engine

import (
	"context"
	"math/bits"
	"slices"
)

const (
	maxPly    = 96
	infinity  = int(Mate) + 1
	mateBound = Mate - 1000 // scores beyond it are mates
)

// A frame is the search's memory for one ply, allocated once.
type frame struct {
	board   board
	moves   [256]move
	ranks   [256]int32
	line    []move // the best play found from here
	killers [2]move
	passed  bool // the side to move here has just been given a free move
}

type searcher struct {
	ctx     context.Context
	frames  [maxPly + 1]frame
	path    []uint64 // the game's positions, then those of the line being searched
	played  int      // how many of path are the game's
	table   table
	history [2][64][64]int32

	nodes, budget    int
	mayStop, stopped bool
}

func newSearcher(ctx context.Context, b board, history []uint64, budget int) *searcher {
	s := &searcher{ctx: ctx, budget: budget, played: len(history), table: newTable(budget)}
	s.path = slices.Concat(history, make([]uint64, maxPly+1))
	s.frames[0].board = b
	s.path[s.played] = b.hash()
	return s
}

type rootLine struct {
	moves []move
	score int
}

// root scores the moves that come within margin of the best, best first.
func (s *searcher) root(moves []move, depth, margin int) []rootLine {
	var lines []rootLine
	floor := -infinity
	for i, m := range moves {
		s.frames[0].board.play(m, &s.frames[1].board)
		if i > 0 && -s.search(1, depth-1, -floor-1, -floor) <= floor {
			continue
		}
		score := -s.search(1, depth-1, -infinity, -floor)
		if s.stopped {
			break
		}
		if score > floor {
			lines = append(lines, rootLine{append([]move{m}, s.frames[1].line...), score})
			floor = max(floor, score-margin)
		}
	}
	slices.SortStableFunc(lines, func(a, b rootLine) int { return b.score - a.score })
	return slices.DeleteFunc(lines, func(line rootLine) bool { return line.score < floor })
}

// visit counts a node and reports whether the search may go on.
func (s *searcher) visit() bool {
	s.nodes++
	if s.mayStop && (s.nodes > s.budget || s.nodes%1024 == 0 && s.ctx.Err() != nil) {
		s.stopped = true
	}
	return !s.stopped
}

// search is a principal variation search of the position at ply.
func (s *searcher) search(ply, depth, alpha, beta int) int {
	f := &s.frames[ply]
	b := &f.board
	f.line = f.line[:0]
	hash := b.hash()
	check := b.inCheck()
	if s.repeats(ply, hash) || b.clock >= 100 && !check {
		return 0
	}
	if check {
		depth++
	}
	if depth <= 0 || ply >= maxPly {
		return s.settle(ply, alpha, beta)
	}
	if !s.visit() {
		return 0
	}
	known := s.table.find(hash)
	if beta-alpha == 1 {
		if score, ok := known.decides(depth, ply, beta); ok {
			return score
		}
		if !check && s.standsAbove(ply, depth, beta) {
			return beta
		}
	}
	score, best := s.tryMoves(ply, depth, alpha, beta, known.move, check)
	if !s.stopped {
		s.table.store(hash, best, score, depth, ply, alpha, beta)
	}
	return score
}

// repeats records the position and reports whether it has occurred before.
// Once is enough: what was best the first time will be best again.
func (s *searcher) repeats(ply int, hash uint64) bool {
	now := s.played + ply
	s.path[now] = hash
	for then := now - 4; then >= max(0, now-s.frames[ply].board.clock); then -= 2 {
		if s.path[then] == hash {
			return true
		}
	}
	return false
}

// standsAbove reports whether the position is so good that it would reach beta
// even if the side to move passed. With only pawns left, passing may be the
// best move there is, so nothing is concluded.
func (s *searcher) standsAbove(ply, depth, beta int) bool {
	f, next := &s.frames[ply], &s.frames[ply+1]
	if f.passed || abs(beta) > int(mateBound) || f.board.officers(f.board.turn) == 0 {
		return false
	}
	lead := f.board.evaluate() - beta
	if lead < 0 {
		return false
	}
	if depth <= 2 {
		return lead > 130*depth
	}
	f.board.pass(&next.board)
	next.board.clock, next.passed = 0, true
	score := -s.search(ply+1, max(1, depth-3-depth/5), -beta, 1-beta)
	next.passed = false
	return score >= beta
}

func (s *searcher) tryMoves(ply, depth, alpha, beta int, first move, check bool) (score int, best move) {
	f, next := &s.frames[ply], &s.frames[ply+1]
	b := &f.board
	moves := s.ranked(f, first, false)
	score, tried := -infinity, 0
	for i := range moves {
		m := f.pick(moves, i)
		if !b.play(m, &next.board) {
			continue
		}
		tried++
		quiet := b.victim(m) == empty && m.promotion() == empty
		reduction := 0
		if quiet && depth >= 3 && tried > 3 && !check && !next.board.inCheck() {
			reduction = min(depth-2, 1+bits.Len(uint(depth))*bits.Len(uint(tried))/12)
		}
		got := s.reply(ply+1, depth-1, reduction, alpha, beta, tried == 1)
		score = max(score, got)
		if got > alpha {
			alpha, best = got, m
			f.line = append(append(f.line[:0], m), next.line...)
		}
		if alpha >= beta || s.stopped {
			if quiet {
				s.remember(f, m, depth)
			}
			break
		}
	}
	switch {
	case tried > 0:
		return score, best
	case check:
		return ply - int(Mate), 0
	}
	return 0, 0
}

// reply scores the move that led to ply. Any move but the first is expected to
// be worse, which a shallow search with no window is enough to confirm.
func (s *searcher) reply(ply, depth, reduction, alpha, beta int, first bool) int {
	if !first {
		score := -s.search(ply, depth-reduction, -alpha-1, -alpha)
		if score <= alpha || reduction == 0 && score >= beta {
			return score
		}
	}
	return -s.search(ply, depth, -beta, -alpha)
}

// settle plays out the captures, so that no position is judged in the middle of
// an exchange.
func (s *searcher) settle(ply, alpha, beta int) int {
	f := &s.frames[ply]
	b := &f.board
	if !s.visit() || ply >= maxPly {
		return b.evaluate()
	}
	check := b.inCheck()
	score := ply - int(Mate)
	if !check {
		if score = b.evaluate(); score >= beta {
			return score
		}
	}
	moves := s.ranked(f, 0, !check)
	for i := 0; i < len(moves) && score < beta; i++ {
		m := f.pick(moves, i)
		if !check && f.ranks[i] < 0 {
			break // only losing captures are left
		}
		if b.play(m, &s.frames[ply+1].board) {
			score = max(score, -s.settle(ply+1, -beta, -max(alpha, score)))
		}
	}
	return score
}
