package engine

import "math/bits"

// A set holds one bit a square: a1 is bit 0, b1 bit 1, h8 bit 63.
type set uint64

const (
	fileA set = 0x0101010101010101
	fileH     = fileA << 7
	rank1 set = 0xff
	rank8     = rank1 << 56
)

func only(square int) set         { return 1 << (square & 63) }
func (s set) has(square int) bool { return s&only(square) != 0 }
func (s set) count() int          { return bits.OnesCount64(uint64(s)) }
func (s set) first() int          { return bits.TrailingZeros64(uint64(s)) }

// rest is the set without its first square.
func (s set) rest() set { return s & (s - 1) }

// ahead moves every square one rank towards c's opponent.
func (s set) ahead(c side) set {
	if c == white {
		return s << 8
	}
	return s >> 8
}

// beside is the squares to the left and right of the set's.
func (s set) beside() set { return s&^fileA>>1 | s&^fileH<<1 }

// distance counts a king's steps between two squares.
func distance(a, b int) int { return max(abs(a&7-b&7), abs(a>>3-b>>3)) }

func abs(n int) int { return max(n, -n) }

// Sliding pieces use plain rays rather than magic bitboards: these tables take
// microseconds to build, and every command of the program pays for them.
var (
	knightSteps = spread(1, [][2]int{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}...)
	kingSteps   = spread(1, [][2]int{{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}...)

	north, south         = spread(7, [2]int{0, 1}), spread(7, [2]int{0, -1})
	east, west           = spread(7, [2]int{1, 0}), spread(7, [2]int{-1, 0})
	northEast, southWest = spread(7, [2]int{1, 1}), spread(7, [2]int{-1, -1})
	northWest, southEast = spread(7, [2]int{-1, 1}), spread(7, [2]int{1, -1})
)

// spread gives, for each square, those within reach of it along the steps.
func spread(reach int, steps ...[2]int) (table [64]set) {
	for square := range table {
		for _, step := range steps {
			for n := 1; n <= reach; n++ {
				file, rank := square&7+n*step[0], square>>3+n*step[1]
				if file >= 0 && file < 8 && rank >= 0 && rank < 8 {
					table[square] |= only(rank*8 + file)
				}
			}
		}
	}
	return table
}

// rising cuts a ray that runs towards h8 after its first blocker.
func rising(ray, occupied set) set {
	blockers := ray & occupied
	return ray & (blockers ^ (blockers - 1))
}

// falling cuts a ray that runs towards a1 after its first blocker.
func falling(ray, occupied set) set {
	return ray &^ (only(bits.Len64(uint64(ray&occupied|1))-1) - 1)
}

func diagonals(square int, occupied set) set {
	square &= 63
	return rising(northEast[square], occupied) | rising(northWest[square], occupied) |
		falling(southEast[square], occupied) | falling(southWest[square], occupied)
}

func straights(square int, occupied set) set {
	square &= 63
	return rising(north[square], occupied) | rising(east[square], occupied) |
		falling(south[square], occupied) | falling(west[square], occupied)
}

// attacks is the squares that a piece other than a pawn attacks.
func attacks(k kind, square int, occupied set) set {
	switch k {
	case knight:
		return knightSteps[square]
	case bishop:
		return diagonals(square, occupied)
	case rook:
		return straights(square, occupied)
	case queen:
		return diagonals(square, occupied) | straights(square, occupied)
	default:
		return kingSteps[square]
	}
}
