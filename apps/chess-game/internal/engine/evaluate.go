package engine

// worth is each kind's value in hundredths of a pawn.
var worth = [king + 1]int{pawn: 100, knight: 320, bishop: 335, rook: 510, queen: 960, king: 10000}

// A term is a value in the middlegame and in the endgame. The evaluation moves
// from one to the other as the pieces leave the board.
type term struct{ middle, end int }

func (t *term) add(u term, times int) {
	t.middle += u.middle * times
	t.end += u.end * times
}

var (
	placement = placements()
	mobility  = [king + 1]term{knight: {4, 4}, bishop: {4, 4}, rook: {2, 4}, queen: {1, 2}}
	passed    = [8]term{1: {0, 8}, 2: {2, 12}, 3: {8, 24}, 4: {20, 46}, 5: {40, 84}, 6: {70, 135}}

	doubled    = term{-10, -18}
	isolated   = term{-10, -10}
	bishopPair = term{25, 45}
	openFile   = term{14, 5} // for a rook, once for each side with no pawn on it
	shelter    = term{11, 0} // for each pawn in front of the king
)

// placements values each kind on each square, seen from White's side.
func placements() (table [king + 1][64]term) {
	for square := range 64 {
		file, rank := square&7, square>>3
		inner := min(file, 7-file)
		centre := inner + min(rank, 7-rank) // 0 in a corner, 6 in the middle
		asleep := 0
		if rank == 0 {
			asleep = 12
		}
		table[pawn][square] = term{min(rank-1, 3)*[4]int{0, 0, 4, 11}[inner] - 12, 8 + 3*rank}
		table[knight][square] = term{8*centre + 2*min(rank, 5) - asleep - 40, 6*centre - 35}
		table[bishop][square] = term{3*centre - asleep - 20, 3*centre - 25}
		table[rook][square] = term{3*inner - 20, 10}
		table[queen][square] = term{centre - 3*min(rank, 3), 4 * centre}
		table[king][square] = term{[8]int{15, 30, 18, -12, -5, -10, 32, 18}[file] - 25*min(rank, 4), 9 * centre}
		if rank == 6 {
			table[rook][square].add(term{15, 15}, 1)
		}
	}
	return table
}

// evaluate scores a quiet position for the side to move.
func (b *board) evaluate() int {
	const tempo, opening = 10, 24
	total := b.standing(b.turn)
	total.add(b.standing(b.turn.other()), -1)
	phase := min(opening, (b.kinds[knight]|b.kinds[bishop]).count()+2*b.kinds[rook].count()+4*b.kinds[queen].count())
	score := (total.middle*phase + total.end*(opening-phase)) / opening

	leader := b.turn
	if score < 0 {
		leader = leader.other()
	}
	if !b.canMate(leader) {
		return score / 16
	}
	return score + tempo
}

// canMate is false for a king with one minor piece or two knights.
func (b *board) canMate(c side) bool {
	return b.sides[c]&(b.kinds[pawn]|b.kinds[rook]|b.kinds[queen]) != 0 ||
		b.pieces(c, bishop) != 0 && b.officers(c).count() > 1
}

func (b *board) standing(c side) term {
	total := b.pawnStanding(c)
	occupied, enemyKing := b.occupied(), b.king(c.other())
	safe := ^(b.sides[c] | b.pieces(c.other(), pawn).ahead(c.other()).beside())
	pressure := 0
	for pieces := b.officers(c); pieces != 0; pieces = pieces.rest() {
		square := pieces.first()
		k := b.at[square]
		reach := attacks(k, square, occupied)
		total.add(term{1, 1}, worth[k])
		total.add(placement[k][square^(56*int(c))], 1)
		total.add(mobility[k], (reach & safe).count())
		pressure += (reach & kingSteps[enemyKing]).count()
		if file := fileA << (square & 7); k == rook && file&b.pieces(c, pawn) == 0 {
			total.add(openFile, 2-min(1, (file&b.kinds[pawn]).count()))
		}
	}
	if b.pieces(c, queen) != 0 {
		total.middle += min(3*pressure*pressure, 300)
	}
	if b.pieces(c, bishop).count() > 1 {
		total.add(bishopPair, 1)
	}
	total.add(b.kingStanding(c), 1)
	return total
}

func (b *board) kingStanding(c side) term {
	square := b.king(c)
	total := placement[king][square^(56*int(c))]
	front := only(square).ahead(c)
	front |= front.beside()
	total.add(shelter, min(3, ((front|front.ahead(c))&b.pieces(c, pawn)).count()))
	if b.sides[c.other()].count() == 1 {
		// A bare king is mated on the edge, with the other king close by.
		enemy := b.king(c.other())
		total.end += 220 - 14*distance(square, enemy) - 2*placement[king][enemy].end
	}
	return total
}

func (b *board) pawnStanding(c side) (total term) {
	ours, theirs := b.pieces(c, pawn), b.pieces(c.other(), pawn)
	for pawns := ours; pawns != 0; pawns = pawns.rest() {
		square := pawns.first()
		own, path := square^(56*int(c)), north[square]
		if c == black {
			path = south[square]
		}
		total.add(term{1, 1}, worth[pawn])
		total.add(placement[pawn][own], 1)
		if (fileA<<(square&7)).beside()&ours == 0 {
			total.add(isolated, 1)
		}
		if path&ours != 0 {
			total.add(doubled, 1)
		} else if (path|path.beside())&theirs == 0 {
			total.add(passed[own>>3], 1)
			total.end += own >> 3 * (2*distance(square, b.king(c.other())) - distance(square, b.king(c)))
		}
	}
	return total
}
