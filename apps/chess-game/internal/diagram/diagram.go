// Package diagram draws a position as SVG. The rules library can too, but with
// pieces whose licence does not allow them to ship here.
package diagram

import (
	_ "embed" // the pieces
	"fmt"
	"strings"

	"github.com/corentings/chess/v2"

	"agentforge/apps/chess-game/internal/rules"
)

// Pieces is a sprite with one element for each piece, from "wk" to "bp".
//
//go:embed pieces.svg
var Pieces string

const (
	size        = 40 // of a square
	light, dark = "#eae6d9", "#7f9cb0"
)

// SVG draws the game's position with one side at the bottom, marking the last
// move and a king in check.
func SVG(g rules.Game, bottom chess.Color) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 320" width="480" height="480" font-family="sans-serif" font-size="8"><title>%s</title>%s`, g.FEN(), Pieces)
	b := g.Position().Board()
	for square := chess.A1; square <= chess.H8; square++ {
		column, row := int(square.File()), 7-int(square.Rank())
		if bottom == chess.Black {
			column, row = 7-column, 7-row
		}
		fill, ink := light, dark
		if (column+row)%2 == 1 {
			fill, ink = dark, light
		}
		fmt.Fprintf(&out, `<g transform="translate(%d %d)"><path d="M0 0h40v40H0z" fill="%s" shape-rendering="crispEdges"/>`, column*size, row*size, fill)
		if last := g.Len() - 1; last >= 0 && (g.Move(last).S1() == square || g.Move(last).S2() == square) {
			out.WriteString(`<path d="M0 0h40v40H0z" fill="#f5d547" opacity=".5"/>`)
		}
		if square == rules.King(b, g.Turn()) && rules.InCheck(b, g.Turn()) {
			out.WriteString(`<circle cx="20" cy="20" r="19" fill="#e5484d" opacity=".75"/>`)
		}
		if column == 0 {
			fmt.Fprintf(&out, `<text x="2" y="9" fill="%s">%s</text>`, ink, square.Rank())
		}
		if row == 7 {
			fmt.Fprintf(&out, `<text x="33.5" y="38" fill="%s">%s</text>`, ink, square.File())
		}
		if p := b.Piece(square); p != chess.NoPiece {
			fmt.Fprintf(&out, `<use href="#%s%s"/>`, p.Color(), p.Type())
		}
		out.WriteString("</g>")
	}
	return out.String() + "</svg>"
}
