package engine

import "math/bits"

// A table remembers positions already searched, by hash. Its length is a power of two.
type table []entry

type entry struct {
	hash            uint64
	move            move
	score           int16
	depth           int8
	atLeast, atMost bool // how the true score stands to score; both when it is exact
}

func newTable(nodes int) table {
	return make(table, 1<<min(max(bits.Len(uint(nodes))-1, 8), 18))
}

func (t table) find(hash uint64) entry {
	if e := t[hash&uint64(len(t)-1)]; e.hash == hash {
		return e
	}
	return entry{}
}

func (t table) store(hash uint64, best move, score, depth, ply, alpha, beta int) {
	if best == 0 {
		best = t.find(hash).move
	}
	t[hash&uint64(len(t)-1)] = entry{hash, best, int16(shiftMate(score, ply)), int8(depth), score > alpha, score < beta}
}

// decides reports whether the entry settles on which side of beta the score lies.
func (e entry) decides(depth, ply, beta int) (int, bool) {
	score := shiftMate(int(e.score), -ply)
	return score, int(e.depth) >= depth && (e.atLeast && score >= beta || e.atMost && score < beta)
}

// shiftMate converts between a mate's distance from the root and from the
// position itself, which is the one that holds wherever the position recurs.
func shiftMate(score, ply int) int {
	switch {
	case score > int(mateBound):
		return score + ply
	case score < -int(mateBound):
		return score - ply
	}
	return score
}
