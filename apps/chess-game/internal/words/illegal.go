package words

import (
	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/rules"
	"agentforge/internal/phrase"
)

// whyNot explains a wish that no legal move fits.
func whyNot(pos *chess.Position, w wish) error {
	if w.short || w.long {
		return whyNoCastling(pos, w.short)
	}
	b := pos.Board()
	var movers []chess.Square
	for square, kind := range rules.Pieces(b, pos.Turn()) {
		if allows(w.piece, kind) && w.from.covers(square) {
			movers = append(movers, square)
		}
	}
	to, toSquare := w.to.square()
	switch {
	case len(movers) == 0:
		return whyNoPiece(pos, w)
	case w.passant:
		return phrase.New("En passant is only possible straight after a pawn has stepped two squares, past yours.")
	case !toSquare && w.captures:
		return phrase.New("There is no such capture in this position.")
	case !toSquare:
		return phrase.New("No pawn can be promoted on this move.")
	}
	// Explain for the piece that comes closest to making the move.
	var why error
	closest := -1
	for _, from := range movers {
		if closeness, reason := obstacle(pos, w, from, to); closeness > closest {
			closest, why = closeness, reason
		}
	}
	if closest == outOfReach && len(movers) > 1 {
		return phrase.New("None of those pieces can reach ${to}.", "to", to)
	}
	return why
}

func whyNoPiece(pos *chess.Position, w wish) error {
	side := rules.SideName(pos.Turn())
	from, fromSquare := w.from.square()
	switch {
	case fromSquare && pos.Board().Piece(from) == chess.NoPiece:
		return phrase.New("There is no piece on ${square}.", "square", from)
	case fromSquare && pos.Board().Piece(from).Color() != pos.Turn():
		return phrase.New("It is ${side}'s move, and the piece on ${square} belongs to the other side.", "side", side, "square", from)
	case w.piece == chess.NoPieceType:
		return phrase.New("${side} has no piece there.", "side", side)
	case w.from != place{}:
		return phrase.New("${side} has no ${piece} that can go there.", "side", side, "piece", rules.PieceName(w.piece))
	}
	return phrase.New("${side} has no ${piece}.", "side", side, "piece", rules.PieceName(w.piece))
}

// How close a piece comes to making a move.
const (
	outOfReach = iota
	blocked
	otherwisePossible
)

func obstacle(pos *chess.Position, w wish, from, to chess.Square) (closeness int, why error) {
	b := pos.Board()
	piece, target := b.Piece(from), b.Piece(to)
	name := rules.PieceName(piece.Type())
	files, ranks := rules.Offset(from, to)
	pushes := piece.Type() == chess.Pawn && files == 0 && isPush(piece.Color(), from, ranks)
	switch between := rules.Between(b, from, to); {
	case piece.Type() == chess.King && from.File() == chess.FileE && ranks == 0 && files*files == 4:
		return blocked, whyNoCastling(pos, files > 0)
	case !pushes && !rules.Aims(piece, from, to):
		return outOfReach, phrase.New("The ${piece} on ${from} can't reach ${to}. ${rule}", "piece", name, "from", from, "to", to, "rule", howItMoves(piece.Type()))
	case len(between) > 0:
		return blocked, phrase.New("The ${piece} on ${from} is blocked by the piece on ${square}.", "piece", name, "from", from, "square", between[0])
	case target.Color() == pos.Turn():
		return blocked, phrase.New("Your own ${piece} is on ${square}.", "piece", rules.PieceName(target.Type()), "square", to)
	case pushes && target != chess.NoPiece:
		return blocked, phrase.New("A pawn can't capture straight ahead, and ${square} is occupied.", "square", to)
	case piece.Type() == chess.Pawn && !pushes && target == chess.NoPiece && to != pos.EnPassantSquare():
		return blocked, phrase.New("A pawn moves diagonally only to capture, and there is nothing on ${square}.", "square", to)
	}
	if why := whyUnsafe(pos, from, to); why != nil {
		return otherwisePossible, why
	}
	if w.promotion != chess.NoPieceType {
		return otherwisePossible, phrase.New("Only a pawn that reaches the last rank is promoted, to a queen, rook, bishop or knight.")
	}
	return otherwisePossible, phrase.New("There is no such piece to capture on ${square}.", "square", to)
}

func isPush(c chess.Color, from chess.Square, ranks int) bool {
	atHome := c == chess.White && from.Rank() == chess.Rank2 || c == chess.Black && from.Rank() == chess.Rank7
	return ranks == rules.Forward(c) || atHome && ranks == 2*rules.Forward(c)
}

// whyUnsafe explains a move that leaves the king attacked, and is nil for any other.
func whyUnsafe(pos *chess.Position, from, to chess.Square) error {
	squares, us := pos.Board().SquareMap(), pos.Turn()
	mover := squares[from]
	if mover.Type() == chess.Pawn && to == pos.EnPassantSquare() {
		delete(squares, chess.NewSquare(to.File(), from.Rank()))
	}
	delete(squares, from)
	squares[to] = mover
	after := chess.NewBoard(squares)
	attackers := rules.Attackers(after, rules.King(after, us), us.Other())
	if len(attackers) == 0 {
		return nil
	}
	enemy := phrase.New("${piece} on ${square}", "piece", rules.PieceName(after.Piece(attackers[0]).Type()), "square", attackers[0])
	switch {
	case mover.Type() == chess.King:
		return phrase.New("The king can't go to ${square}: the ${enemy} would attack it there.", "square", to, "enemy", enemy)
	case rules.Attacks(pos.Board(), attackers[0], rules.King(after, us)):
		return phrase.New("You are in check from the ${enemy}, and that move does not stop it.", "enemy", enemy)
	}
	return phrase.New("The ${piece} on ${from} is pinned: moving it would leave your king to the ${enemy}.",
		"piece", rules.PieceName(mover.Type()), "from", from, "enemy", enemy)
}

func whyNoCastling(pos *chess.Position, short bool) error {
	b, us := pos.Board(), pos.Turn()
	king := rules.King(b, us)
	side, corner, step := chess.QueenSide, chess.NewSquare(chess.FileA, king.Rank()), chess.Square(-1)
	if short {
		side, corner, step = chess.KingSide, chess.NewSquare(chess.FileH, king.Rank()), 1
	}
	switch between := rules.Between(b, king, corner); {
	case !pos.CastleRights().CanCastle(us, side):
		return phrase.New("You can't castle: the king or that rook has already moved.")
	case len(between) > 0:
		return phrase.New("You can't castle while a piece stands on ${square}.", "square", between[0])
	case rules.InCheck(b, us):
		return phrase.New("You can't castle out of check.")
	case len(rules.Attackers(b, king+step, us.Other())) > 0:
		return phrase.New("You can't castle through check: ${square} is attacked.", "square", king+step)
	case len(rules.Attackers(b, king+2*step, us.Other())) > 0:
		return phrase.New("You can't castle into check: ${square} is attacked.", "square", king+2*step)
	}
	return phrase.New("To castle, say O-O or O-O-O.")
}

func howItMoves(kind chess.PieceType) *phrase.Phrase {
	return [...]*phrase.Phrase{
		chess.King:   phrase.New("A king moves one square in any direction."),
		chess.Queen:  phrase.New("A queen moves along ranks, files and diagonals."),
		chess.Rook:   phrase.New("A rook moves along ranks and files."),
		chess.Bishop: phrase.New("A bishop moves along diagonals."),
		chess.Knight: phrase.New("A knight moves two squares one way and one to the side."),
		chess.Pawn:   phrase.New("A pawn moves one square forward, or two from its starting square."),
	}[kind]
}
