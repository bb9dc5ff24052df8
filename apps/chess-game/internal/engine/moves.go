package engine

// A move packs its origin, its target and what a pawn is promoted to. Castling
// is the king's move.
type move uint16

func newMove(from, to int) move { return move(from | to<<6) }

func (m move) from() int       { return int(m & 63) }
func (m move) to() int         { return int(m >> 6 & 63) }
func (m move) promotion() kind { return kind(m >> 12) }

// String gives the move as UCI writes it.
func (m move) String() string {
	name := []byte{'a' + byte(m.from()&7), '1' + byte(m.from()>>3), 'a' + byte(m.to()&7), '1' + byte(m.to()>>3)}
	if m.promotion() != empty {
		name = append(name, letters[m.promotion()])
	}
	return string(name)
}

// generate appends the moves that the pieces can make, including those that
// leave the king in check: play rejects them, and a search never tries most.
// With loud set, it gives only captures and promotions.
func (b *board) generate(list []move, loud bool) []move {
	occupied, targets := b.occupied(), ^b.sides[b.turn]
	if loud {
		targets = b.sides[b.turn.other()]
	}
	list = b.pawnMoves(list, loud)
	for movers := b.sides[b.turn] &^ b.kinds[pawn]; movers != 0; movers = movers.rest() {
		from := movers.first()
		for to := attacks(b.at[from], from, occupied) & targets; to != 0; to = to.rest() {
			list = append(list, newMove(from, to.first()))
		}
	}
	if !loud {
		list = b.castles(list)
	}
	return list
}

func (b *board) pawnMoves(list []move, loud bool) []move {
	const thirdRanks, lastRanks = rank1<<16 | rank8>>16, rank1 | rank8
	free, prey := ^b.occupied(), b.sides[b.turn.other()]|b.passant
	for pawns := b.pieces(b.turn, pawn); pawns != 0; pawns = pawns.rest() {
		from := pawns.first()
		front := only(from).ahead(b.turn)
		pushes := front & free
		pushes |= (pushes & thirdRanks).ahead(b.turn) & free &^ (rank1<<8 | rank8>>8)
		if loud {
			pushes &= lastRanks
		}
		for to := pushes | front.beside()&prey; to != 0; to = to.rest() {
			m := newMove(from, to.first())
			if front&lastRanks == 0 {
				list = append(list, m)
				continue
			}
			for k := queen; k >= knight; k-- {
				list = append(list, m|move(k)<<12)
			}
		}
	}
	return list
}

func (b *board) castles(list []move) []move {
	from := b.king(b.turn)
	for rooks := b.castling & b.sides[b.turn]; rooks != 0; rooks = rooks.rest() {
		corner, step := rooks.first(), 1
		if corner < from {
			step = -1
		}
		if straights(from, b.occupied()).has(corner) && !b.inCheck() && !b.attacked(from+step, b.turn.other()) {
			list = append(list, newMove(from, from+2*step))
		}
	}
	return list
}

// play writes the position after m into next, and reports whether m is legal.
func (b *board) play(m move, next *board) bool {
	us, them, from, to := b.turn, b.turn.other(), m.from(), m.to()
	mover := b.at[from]
	b.pass(next)
	if b.at[to] != empty {
		next.lift(them, to)
		next.clock = 0
	}
	next.lift(us, from)
	if m.promotion() != empty {
		next.put(us, m.promotion(), to)
	} else {
		next.put(us, mover, to)
	}
	next.castling &^= only(from) | only(to)

	switch mover {
	case pawn:
		next.clock = 0
		if b.passant.has(to) {
			next.lift(them, to^8)
		} else if abs(to-from) == 16 {
			next.allowPassant(only(to ^ 8))
		}
	case king:
		next.castling &^= rank1 << (56 * us)
		if abs(to-from) == 2 {
			next.lift(us, from&56+7*(to&7/6)) // the h-file for g, the a-file for c
			next.put(us, rook, (from+to)/2)
		}
	}
	return !next.attacked(next.king(us), them)
}

// pass writes into next the position with the other side to move.
func (b *board) pass(next *board) {
	*next = *b
	next.turn, next.passant = b.turn.other(), 0
	next.clock++
}

func (b *board) legalMoves() []move {
	var legal []move
	var next board
	for _, m := range b.generate(nil, false) {
		if b.play(m, &next) {
			legal = append(legal, m)
		}
	}
	return legal
}

// victim is the kind of piece that m captures.
func (b *board) victim(m move) kind {
	if b.passant.has(m.to()) && b.at[m.from()] == pawn {
		return pawn
	}
	return b.at[m.to()]
}

// exchange is the material that m wins if both sides then go on capturing on
// its square, cheapest piece first, for as long as it pays.
func (b *board) exchange(m move) int {
	return worth[b.victim(m)] - b.recapture(m.to(), b.at[m.from()], b.turn.other(), b.occupied()&^only(m.from()))
}

func (b *board) recapture(square int, standing kind, c side, occupied set) int {
	attackers := b.attackers(square, c, occupied)
	for k := pawn; k <= king && attackers != 0; k++ {
		if from := attackers & b.kinds[k]; from != 0 {
			return max(0, worth[standing]-b.recapture(square, k, c.other(), occupied&^only(from.first())))
		}
	}
	return 0
}
