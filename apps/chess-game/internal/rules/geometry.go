package rules

import (
	"iter"

	"github.com/corentings/chess/v2"

	"agentforge/internal/phrase"
)

// Pieces yields c's pieces with their squares, from a1 to h8.
func Pieces(b *chess.Board, c chess.Color) iter.Seq2[chess.Square, chess.PieceType] {
	return func(yield func(chess.Square, chess.PieceType) bool) {
		for square := chess.A1; square <= chess.H8; square++ {
			if p := b.Piece(square); p.Color() == c && !yield(square, p.Type()) {
				return
			}
		}
	}
}

// King finds c's king.
func King(b *chess.Board, c chess.Color) chess.Square {
	for square, kind := range Pieces(b, c) {
		if kind == chess.King {
			return square
		}
	}
	return chess.NoSquare
}

// Offset is how many files and ranks lie from one square to another.
func Offset(from, to chess.Square) (files, ranks int) {
	return int(to.File() - from.File()), int(to.Rank() - from.Rank())
}

// Forward is the direction of c's pawns along the ranks: 1 or -1.
func Forward(c chess.Color) int {
	if c == chess.White {
		return 1
	}
	return -1
}

// Aims reports whether p on from would attack to, were the board empty.
func Aims(p chess.Piece, from, to chess.Square) bool {
	files, ranks := Offset(from, to)
	wide, tall := max(files, -files), max(ranks, -ranks)
	straight, diagonal := (wide == 0) != (tall == 0), wide == tall && wide > 0
	switch p.Type() {
	case chess.Pawn:
		return wide == 1 && ranks == Forward(p.Color())
	case chess.Knight:
		return wide*tall == 2
	case chess.Bishop:
		return diagonal
	case chess.Rook:
		return straight
	case chess.Queen:
		return straight || diagonal
	default:
		return max(wide, tall) == 1
	}
}

// Between lists the occupied squares between two that share a line, nearest first.
func Between(b *chess.Board, from, to chess.Square) []chess.Square {
	if !Aims(chess.WhiteQueen, from, to) {
		return nil
	}
	files, ranks := Offset(from, to)
	step := chess.Square(max(-1, min(1, files)) + 8*max(-1, min(1, ranks)))
	var occupied []chess.Square
	for square := from + step; square != to; square += step {
		if b.Piece(square) != chess.NoPiece {
			occupied = append(occupied, square)
		}
	}
	return occupied
}

// Attacks reports whether the piece on from attacks to.
func Attacks(b *chess.Board, from, to chess.Square) bool {
	return Aims(b.Piece(from), from, to) && len(Between(b, from, to)) == 0
}

// Attackers lists c's pieces that attack, or defend, a square.
func Attackers(b *chess.Board, square chess.Square, c chess.Color) []chess.Square {
	var found []chess.Square
	for from := range Pieces(b, c) {
		if Attacks(b, from, square) {
			found = append(found, from)
		}
	}
	return found
}

// InCheck reports whether c's king is attacked.
func InCheck(b *chess.Board, c chess.Color) bool {
	return len(Attackers(b, King(b, c), c.Other())) > 0
}

// PieceName is a kind of piece as a word.
func PieceName(kind chess.PieceType) *phrase.Phrase {
	return [...]*phrase.Phrase{
		chess.King: phrase.New("king"), chess.Queen: phrase.New("queen"), chess.Rook: phrase.New("rook"),
		chess.Bishop: phrase.New("bishop"), chess.Knight: phrase.New("knight"), chess.Pawn: phrase.New("pawn"),
	}[kind]
}

// SideName is a side as a word.
func SideName(c chess.Color) *phrase.Phrase {
	if c == chess.White {
		return phrase.New("White")
	}
	return phrase.New("Black")
}
