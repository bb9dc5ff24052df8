package engine

// Alpha-beta is only fast when the best move is tried first. These are the
// guesses, in order; quiet moves rank below them by their history, and losing
// captures below zero.
const (
	rankKnown   = 1 << 30
	rankCapture = 1 << 29
	rankKiller  = 1 << 28
)

// ranked generates the frame's moves and ranks each.
func (s *searcher) ranked(f *frame, known move, loud bool) []move {
	b := &f.board
	moves := b.generate(f.moves[:0], loud)
	moves = moves[:min(len(moves), len(f.ranks))]
	for i, m := range moves {
		mover, victim := b.at[m.from()], b.victim(m)
		switch {
		case m == known:
			f.ranks[i] = rankKnown
		case m.promotion() != empty && m.promotion() != queen:
			f.ranks[i] = -2
		case victim != empty && worth[victim] < worth[mover] && b.exchange(m) < 0:
			f.ranks[i] = -1
		case victim != empty || m.promotion() == queen:
			f.ranks[i] = rankCapture + 8*int32(victim+m.promotion()) - int32(mover)
		case m == f.killers[0] || m == f.killers[1]:
			f.ranks[i] = rankKiller
		default:
			f.ranks[i] = s.history[b.turn][m.from()][m.to()]
		}
	}
	return moves
}

// pick brings the best of moves[i:] to i. Sorting would be wasted, as most
// nodes end after a move or two.
func (f *frame) pick(moves []move, i int) move {
	best := i
	for j := i + 1; j < len(moves); j++ {
		if f.ranks[j] > f.ranks[best] {
			best = j
		}
	}
	moves[i], moves[best] = moves[best], moves[i]
	f.ranks[i], f.ranks[best] = f.ranks[best], f.ranks[i]
	return moves[i]
}

// remember notes a quiet move that refuted a position, to try it early in others.
func (s *searcher) remember(f *frame, m move, depth int) {
	if f.killers[0] != m {
		f.killers = [2]move{m, f.killers[0]}
	}
	s.history[f.board.turn][m.from()][m.to()] += int32(depth * depth)
}
