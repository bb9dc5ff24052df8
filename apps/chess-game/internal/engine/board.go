package engine

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

type side uint8

const (
	white side = iota
	black
)

func (c side) other() side { return c ^ 1 }

type kind uint8

const (
	empty kind = iota
	pawn
	knight
	bishop
	rook
	queen
	king
)

const letters = " pnbrqk"

// A board is a position. It is small enough that a move copies it, so nothing
// is ever undone.
type board struct {
	kinds    [king + 1]set
	sides    [2]set
	castling set // the home squares of the rooks that may still castle
	passant  set // where a pawn can be taken in passing, if anywhere
	placed   uint64
	at       [64]kind
	clock    int // half-moves since a capture or a pawn move
	turn     side
}

var zobrist = func() (keys [2][king + 1][64]uint64) {
	random := rand.NewPCG(1, 2)
	for c := range keys {
		for k := range keys[c] {
			for square := range keys[c][k] {
				keys[c][k][square] = random.Uint64()
			}
		}
	}
	return keys
}()

// hash identifies the position for repetitions and for the table.
func (b *board) hash() uint64 {
	// Rights lie on the back ranks and passant on the third and sixth, which leaves a2 for the turn.
	state := uint64(b.castling|b.passant) | uint64(b.turn)<<8
	state = (state ^ state>>31) * 0x9e3779b97f4a7c15
	return b.placed ^ state ^ state>>29
}

func (b *board) occupied() set             { return b.sides[white] | b.sides[black] }
func (b *board) pieces(c side, k kind) set { return b.sides[c] & b.kinds[k] }
func (b *board) king(c side) int           { return b.pieces(c, king).first() }

// officers is c's pieces other than the king and the pawns.
func (b *board) officers(c side) set { return b.sides[c] &^ (b.kinds[pawn] | b.kinds[king]) }

func (b *board) put(c side, k kind, square int) {
	b.toggle(c, k, square)
	b.at[square] = k
}

func (b *board) lift(c side, square int) {
	b.toggle(c, b.at[square], square)
	b.at[square] = empty
}

func (b *board) toggle(c side, k kind, square int) {
	b.kinds[k] ^= only(square)
	b.sides[c] ^= only(square)
	b.placed ^= zobrist[c][k][square]
}

// attackers is c's pieces that attack a square, were only occupied on the board.
func (b *board) attackers(square int, c side, occupied set) set {
	return b.sides[c] & occupied & (only(square).ahead(c.other()).beside()&b.kinds[pawn] |
		knightSteps[square]&b.kinds[knight] |
		kingSteps[square]&b.kinds[king] |
		diagonals(square, occupied)&(b.kinds[bishop]|b.kinds[queen]) |
		straights(square, occupied)&(b.kinds[rook]|b.kinds[queen]))
}

func (b *board) attacked(square int, by side) bool {
	return b.attackers(square, by, b.occupied()) != 0
}

func (b *board) inCheck() bool { return b.attacked(b.king(b.turn), b.turn.other()) }

// parseFEN checks only what would crash a search. Package rules explains a bad
// FEN to the user before it gets here.
func parseFEN(fen string) (board, error) {
	var b board
	fields := strings.Fields(fen)
	if len(fields) < 4 || !b.place(fields[0]) {
		return b, fmt.Errorf("cannot read the position %q", fen)
	}
	if fields[1] == "b" {
		b.turn = black
	}
	for i, corner := range []int{7, 0, 63, 56} {
		c := side(i / 2)
		if strings.Contains(fields[2], "KQkq"[i:i+1]) && b.pieces(c, rook).has(corner) && b.king(c) == corner&56+4 {
			b.castling |= only(corner)
		}
	}
	if name := fields[3]; len(name) == 2 {
		b.allowPassant(only(int(name[1]-'1')*8 + int(name[0]-'a')))
	}
	if len(fields) > 4 {
		b.clock, _ = strconv.Atoi(fields[4]) // a missing count is as good as zero
	}
	if b.attacked(b.king(b.turn.other()), b.turn) {
		return b, fmt.Errorf("a king can be captured in %q", fen)
	}
	return b, nil
}

func (b *board) place(ranks string) bool {
	n := 0
	for _, r := range strings.ReplaceAll(ranks, "/", "") {
		if r >= '1' && r <= '8' {
			n += int(r - '0')
			continue
		}
		i := strings.IndexRune("PNBRQKpnbrqk", r)
		if i < 0 || n > 63 {
			return false
		}
		b.put(side(i/6), kind(i%6+1), n^56)
		n++
	}
	return n == 64 && b.pieces(white, king).count() == 1 && b.pieces(black, king).count() == 1
}

// allowPassant records the square only if a pawn stands ready to use it, so
// that positions which are the same for a repetition hash the same.
func (b *board) allowPassant(square set) {
	victim := square.ahead(b.turn.other()) & b.pieces(b.turn.other(), pawn)
	if victim.beside()&b.pieces(b.turn, pawn) != 0 {
		b.passant = square
	}
}
