// Package coach turns an engine's numbers into things that a learner can use:
// the idea behind a move, and what went wrong in a game.
package coach

import (
	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/engine"
	"agentforge/apps/chess-game/internal/rules"
	"agentforge/internal/phrase"
)

// worth is in pawns, as learners count. The king outranks everything.
func worth(kind chess.PieceType) int {
	return [...]int{chess.King: 100, chess.Queen: 9, chess.Rook: 5, chess.Bishop: 3, chess.Knight: 3, chess.Pawn: 1}[kind]
}

// Idea says what a good move is for, without giving the move away. The score is
// the engine's for that move.
func Idea(pos *chess.Position, m *chess.Move, score engine.Score) *phrase.Phrase {
	next := pos.Update(m)
	before, after, us := pos.Board(), next.Board(), pos.Turn()
	mover, victim := before.Piece(m.S1()).Type(), before.Piece(m.S2()).Type()
	safe := !endangered(after, m.S2())
	behind := lineUp(after, m.S2())
	switch {
	case next.Status() == chess.Checkmate:
		return phrase.New("You can give checkmate in one move.")
	case score.MateIn() > 1:
		return phrase.New("You can force checkmate in ${count} moves. Look at your checks first.", "count", score.MateIn())
	case m.Promo() != chess.NoPieceType:
		return phrase.New("A pawn is ready to be promoted.")
	case victim != chess.NoPieceType && (safe || worth(victim) > worth(mover)):
		return phrase.New("Something of your opponent's can be taken. Look at every capture.")
	case rules.InCheck(before, us):
		return phrase.New("You are in check. Compare moving away, blocking and capturing.")
	case safe && targets(after, m.S2()) > 1:
		return phrase.New("Look for a fork: one piece attacking two at once.")
	case safe && behind == skewer:
		return phrase.New("Look for a skewer: attack a big piece, and take what stands behind it.")
	case safe && behind == pin:
		return phrase.New("Look for a pin: attack a piece that can't move without exposing a bigger one.")
	case safe && endangered(before, m.S1()):
		return phrase.New("One of your pieces is in danger.")
	case victim != chess.NoPieceType || m.HasTag(chess.EnPassant):
		return phrase.New("A capture works here. Count the attackers and the defenders.")
	case m.HasTag(chess.Check):
		return phrase.New("A check is strong here.")
	}
	return quietIdea(pos, m, mover)
}

func quietIdea(pos *chess.Position, m *chess.Move, mover chess.PieceType) *phrase.Phrase {
	const openingMoves = 12
	early := rules.MoveNumber(pos) <= openingMoves && len(pos.Board().SquareMap()) > 24
	fromHome := m.S1().Rank() == chess.Rank1 || m.S1().Rank() == chess.Rank8
	switch {
	case m.HasTag(chess.KingSideCastle) || m.HasTag(chess.QueenSideCastle):
		return phrase.New("It is a good moment to bring your king to safety.")
	case early && fromHome && (mover == chess.Knight || mover == chess.Bishop):
		return phrase.New("Bring a new piece into the game.")
	case early && mover == chess.Pawn && m.S2().File() >= chess.FileC && m.S2().File() <= chess.FileE:
		return phrase.New("Fight for the centre with a pawn.")
	case mover == chess.Pawn:
		return phrase.New("A pawn move improves your position.")
	case mover == chess.King:
		return phrase.New("Your king has a better square.")
	}
	return phrase.New("One of your pieces has a better square. Check what your opponent threatens, too.")
}

// endangered reports whether the piece on a square can be taken for nothing, or
// by something cheaper.
func endangered(b *chess.Board, square chess.Square) bool {
	piece := b.Piece(square)
	defended := len(rules.Attackers(b, square, piece.Color())) > 0
	for _, from := range rules.Attackers(b, square, piece.Color().Other()) {
		if !defended || worth(b.Piece(from).Type()) < worth(piece.Type()) {
			return true
		}
	}
	return false
}

// targets counts the pieces, pawns aside, that the one on from threatens to win.
func targets(b *chess.Board, from chess.Square) (count int) {
	for square, kind := range rules.Pieces(b, b.Piece(from).Color().Other()) {
		if kind != chess.Pawn && rules.Attacks(b, from, square) && (kind == chess.King || endangered(b, square)) {
			count++
		}
	}
	return count
}

type alignment int

const (
	unaligned alignment = iota
	pin
	skewer
)

// lineUp looks for two enemy pieces in a row on a line from a square.
func lineUp(b *chess.Board, from chess.Square) alignment {
	attacker := b.Piece(from)
	for square, back := range rules.Pieces(b, attacker.Color().Other()) {
		between := rules.Between(b, from, square)
		if back == chess.Pawn || len(between) != 1 || !rules.Aims(attacker, from, square) {
			continue
		}
		switch front := b.Piece(between[0]); {
		case front.Color() == attacker.Color() || front.Type() == chess.Pawn:
		case worth(front.Type()) > max(worth(back), worth(attacker.Type())):
			return skewer
		case worth(back) > max(worth(front.Type()), worth(attacker.Type())):
			return pin
		}
	}
	return unaligned
}
