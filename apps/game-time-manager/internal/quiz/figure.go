package quiz

import (
	"fmt"
	"math"
	"strings"
)

// A figure brings its own paper, so that it reads on a light or a dark page.
const (
	paperWidth, paperHeight = 420.0, 260.0
	marginX, marginY        = 75.0, 40.0

	paper, ink, wash = "#f5f7ff", "#3b4a9e", "#cfd8ff"
	stroke           = `stroke="` + ink + `" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round"`
)

type point struct{ x, y float64 }

func at(x, y int) point { return point{float64(x), float64(y)} }

func (p point) toward(degrees, distance float64) point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return point{p.x + distance*cos, p.y + distance*sin}
}

func (p point) String() string { return fmt.Sprintf("%.2f,%.2f", p.x, p.y) }

// A figure takes points in the question's units, with y going up.
type figure struct {
	size  point
	scale float64
	body  strings.Builder
}

func newFigure(size point) *figure {
	return &figure{size: size, scale: min((paperWidth-2*marginX)/size.x, (paperHeight-2*marginY)/size.y)}
}

// place gives a point's position on the paper, where y goes down.
func (f *figure) place(p point) point {
	return point{paperWidth/2 + (p.x-f.size.x/2)*f.scale, paperHeight/2 - (p.y-f.size.y/2)*f.scale}
}

func (f *figure) draw(element, style string, points []point) {
	placed := make([]string, len(points))
	for i, p := range points {
		placed[i] = f.place(p).String()
	}
	fmt.Fprintf(&f.body, `<%s points="%s" %s %s/>`, element, strings.Join(placed, " "), style, stroke)
}

func (f *figure) shape(corners ...point) { f.draw("polygon", `fill="`+wash+`"`, corners) }

func (f *figure) line(points ...point) { f.draw("polyline", `fill="none"`, points) }

func (f *figure) dashed(points ...point) {
	f.draw("polyline", `fill="none" stroke-dasharray="3 7"`, points)
}

func (f *figure) dot(p point, radius float64) {
	p = f.place(p)
	fmt.Fprintf(&f.body, `<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s"/>`, p.x, p.y, radius, ink)
}

func (f *figure) label(onPaper point, text string) {
	fmt.Fprintf(&f.body, `<text x="%.1f" y="%.1f">%s</text>`, onPaper.x, onPaper.y+6, text)
}

// side labels an edge on its right, which is the outside when going anticlockwise.
func (f *figure) side(from, to point, text string) {
	a, b := f.place(from), f.place(to)
	length := math.Hypot(b.x-a.x, b.y-a.y)
	halfWidth := 8 + 5*float64(len(text))
	f.label(point{(a.x+b.x)/2 - (b.y-a.y)/length*halfWidth, (a.y+b.y)/2 + (b.x-a.x)/length*19}, text)
}

// angle marks the angle between two directions, in degrees anticlockwise from the right.
func (f *figure) angle(corner point, from, to int, text string) {
	p := f.place(corner)
	fmt.Fprintf(&f.body, `<path d="M%v A22,22 0 0 0 %v" fill="none" stroke="%s" stroke-width="1.5"/>`,
		p.toward(-float64(from), 22), p.toward(-float64(to), 22), ink)
	f.label(p.toward(-float64(from+to)/2, 50), text)
}

func (f *figure) rightAngle(corner point) {
	p := f.place(corner)
	fmt.Fprintf(&f.body, `<path d="M%v m0,-12 h12 v12" fill="none" stroke="%s" stroke-width="1.5"/>`, p, ink)
}

func (f *figure) svg() string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]v" viewBox="0 0 %[1]v %[2]v" `+
		`font-family="sans-serif" font-size="17" text-anchor="middle" fill="#1d2452"><rect width="%[1]v" height="%[2]v" rx="16" fill="%s"/>%s</svg>`,
		paperWidth, paperHeight, paper, f.body.String())
}
