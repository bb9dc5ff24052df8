package rules

import (
	"slices"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/internal/phrase"
)

// A Reason is why a game ended.
type Reason string

// The ways to end a game. A draw by Threefold or FiftyMoves has to be claimed.
const (
	Checkmate        Reason = "checkmate"
	Resignation      Reason = "resignation"
	Stalemate        Reason = "stalemate"
	NoMaterial       Reason = "insufficient_material"
	Agreement        Reason = "agreement"
	Threefold        Reason = "threefold_repetition"
	Fivefold         Reason = "fivefold_repetition"
	FiftyMoves       Reason = "fifty_moves"
	SeventyFiveMoves Reason = "seventy_five_moves"
)

// An Ending is how a game finished. The zero value is a game that goes on.
type Ending struct {
	Result chess.Outcome `json:"result,omitempty"`
	Reason Reason        `json:"reason,omitempty"` // unknown for most imported games
}

// Over reports whether the game has finished.
func (e Ending) Over() bool { return e.Result != "" && e.Result != chess.NoOutcome }

// Loss is the ending in which c loses.
func Loss(c chess.Color, why Reason) Ending {
	if c == chess.White {
		return Ending{chess.BlackWon, why}
	}
	return Ending{chess.WhiteWon, why}
}

// Draw is a drawn ending.
func Draw(why Reason) Ending { return Ending{chess.Draw, why} }

// Winner is chess.NoColor unless someone has won.
func (e Ending) Winner() chess.Color {
	return map[chess.Outcome]chess.Color{chess.WhiteWon: chess.White, chess.BlackWon: chess.Black}[e.Result]
}

// Ending is what the position decides with no say from the players.
func (g Game) Ending() Ending {
	// The library tells of insufficient material only through a game of its own.
	judged, err := decode(g.FEN())
	if err != nil {
		panic("the chess library cannot read its own FEN: " + err.Error())
	}
	switch method := judged.Method(); {
	case method == chess.Checkmate:
		return Loss(g.Turn(), Checkmate)
	case method == chess.Stalemate:
		return Draw(Stalemate)
	case method == chess.InsufficientMaterial:
		return Draw(NoMaterial)
	case method == chess.SeventyFiveMoveRule:
		return Draw(SeventyFiveMoves)
	case g.occurrences() >= 5:
		return Draw(Fivefold)
	}
	return Ending{}
}

// Claim is the draw that a player may claim now, or "".
func (g Game) Claim() Reason {
	switch {
	case g.occurrences() >= 3:
		return Threefold
	case g.Position().HalfMoveClock() >= 100:
		return FiftyMoves
	}
	return ""
}

// occurrences counts how often the position has stood on the board. The library
// counts one too few after a double pawn step that nobody can take in passing.
func (g Game) occurrences() (count int) {
	now := identity(g.Position())
	for ply := g.Len(); ply >= max(0, g.Len()-g.Position().HalfMoveClock()); ply -= 2 {
		if identity(g.positions[ply]) == now {
			count++
		}
	}
	return count
}

func identity(pos *chess.Position) string {
	fields := strings.Fields(pos.String())[:4]
	if fields[3] != "-" && !slices.ContainsFunc(pos.ValidMoves(), func(m chess.Move) bool { return m.HasTag(chess.EnPassant) }) {
		fields[3] = "-"
	}
	return strings.Join(fields, " ")
}

// Phrase tells a finished game's ending.
func (e Ending) Phrase() *phrase.Phrase {
	winner := SideName(e.Winner())
	switch e.Reason {
	case Checkmate:
		return phrase.New("Checkmate. ${side} wins.", "side", winner)
	case Resignation:
		return phrase.New("${side} wins by resignation.", "side", winner)
	case Stalemate:
		return phrase.New("Draw by stalemate: there is no legal move, and no check.")
	case NoMaterial:
		return phrase.New("Draw: neither side has enough pieces to mate.")
	case Agreement:
		return phrase.New("Draw by agreement.")
	case Threefold:
		return phrase.New("Draw: the same position came up three times.")
	case Fivefold:
		return phrase.New("Draw: the same position came up five times.")
	case FiftyMoves:
		return phrase.New("Draw: fifty moves without a capture or a pawn move.")
	case SeventyFiveMoves:
		return phrase.New("Draw: seventy-five moves without a capture or a pawn move.")
	}
	if e.Result == chess.Draw {
		return phrase.New("The game was drawn.")
	}
	return phrase.New("${side} won.", "side", winner)
}
