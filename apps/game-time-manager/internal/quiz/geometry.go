package quiz

import (
	"fmt"
	"math"
)

// Figures are drawn to scale.
func geometryKinds() []kind {
	return []kind{
		{"perimeter", 3, Geometry, perimeter},
		{"area", 4, Geometry, area},
		{"straight-angle", 4, Geometry, straightAngle},
		{"notch", 5, Geometry, notch},
		{"box", 5, Geometry, box},
		{"triangle-area", 6, Geometry, triangleArea},
		{"third-angle", 7, Geometry, thirdAngle},
		{"hypotenuse", 7, Geometry, hypotenuse},
		{"trapezoid", 8, Geometry, trapezoid},
		{"tilted-square", 9, Geometry, tiltedSquare},
	}
}

func cm(n int) string { return fmt.Sprint(n, " cm") }

func degrees(n int) string { return fmt.Sprint(n, "°") }

func tan(angle int) float64 { return math.Tan(float64(angle) * math.Pi / 180) }

func rectangle(w, h int) string {
	f := newFigure(at(w, h))
	f.shape(at(0, 0), at(w, 0), at(w, h), at(0, h))
	f.side(at(0, 0), at(w, 0), cm(w))
	f.side(at(w, 0), at(w, h), cm(h))
	return f.svg()
}

func perimeter(d dice) puzzle {
	w, h := d.roll(7, 15), d.roll(2, 6)
	return whole(2*(w+h), vars{"a": w, "b": h}).with(rectangle(w, h))
}

func area(d dice) puzzle {
	w, h := d.roll(10, 18), d.roll(3, 9)
	return whole(w*h, vars{"a": w, "b": h}).with(rectangle(w, h))
}

func straightAngle(d dice) puzzle {
	a := d.roll(35, 145)
	origin := point{1, 0}
	f := newFigure(point{2, 1})
	f.line(point{0, 0}, point{2, 0})
	f.line(origin, origin.toward(float64(a), 1))
	f.angle(origin, 0, a, degrees(a))
	f.angle(origin, a, 180, "?")
	return whole(180-a, vars{"a": a}).with(f.svg())
}

func notch(d dice) puzzle {
	w, h := d.roll(9, 15), d.roll(7, 10)
	p, q := d.roll(4, w-4), d.roll(3, h-3)
	f := newFigure(at(w, h))
	f.shape(at(0, 0), at(w, 0), at(w, h-q), at(w-p, h-q), at(w-p, h), at(0, h))
	f.dashed(at(w-p, h), at(w, h), at(w, h-q))
	f.side(at(0, 0), at(w, 0), cm(w))
	f.side(at(0, h), at(0, 0), cm(h))
	f.side(at(w, h), at(w-p, h), cm(p))
	f.side(at(w, h-q), at(w, h), cm(q))
	return whole(w*h-p*q, vars{"a": w, "b": h, "c": p, "d": q, "all": w * h, "cut": p * q}).with(f.svg())
}

func box(d dice) puzzle {
	w, deep, h := d.roll(5, 12), d.roll(3, 6), d.roll(3, 8)
	back := func(x, y int) point { return at(x, y).toward(40, 0.6*float64(deep)) }
	f := newFigure(back(w, h))
	f.shape(at(0, 0), at(w, 0), at(w, h), at(0, h))
	f.shape(at(w, 0), back(w, 0), back(w, h), at(w, h))
	f.shape(at(0, h), at(w, h), back(w, h), back(0, h))
	f.side(at(0, 0), at(w, 0), cm(w))
	f.side(at(w, 0), back(w, 0), cm(deep))
	f.side(at(0, h), at(0, 0), cm(h))
	return whole(w*deep*h, vars{"a": w, "b": deep, "c": h, "base": w * deep}).with(f.svg())
}

func triangleArea(d dice) puzzle {
	base, h := 2*d.roll(4, 9), d.roll(5, 11)
	foot := d.roll(2, base/2)
	f := newFigure(at(base, h))
	f.shape(at(0, 0), at(base, 0), at(foot, h))
	f.dashed(at(foot, 0), at(foot, h))
	f.rightAngle(at(foot, 0))
	f.side(at(0, 0), at(base, 0), cm(base))
	f.side(at(foot, 0), point{float64(foot), 0.7 * float64(h)}, cm(h))
	return whole(base*h/2, vars{"a": base, "b": h}).with(f.svg())
}

func thirdAngle(d dice) puzzle {
	a, b := d.roll(38, 72), d.roll(38, 68)
	x := tan(b) / (tan(a) + tan(b))
	top := point{x, x * tan(a)}
	f := newFigure(point{1, top.y})
	f.shape(at(0, 0), at(1, 0), top)
	f.angle(at(0, 0), 0, a, degrees(a))
	f.angle(at(1, 0), 180-b, 180, degrees(b))
	f.angle(top, 180+a, 360-b, "?")
	return whole(180-a-b, vars{"a": a, "b": b}).with(f.svg())
}

func hypotenuse(d dice) puzzle {
	sides := [][3]int{{4, 3, 5}, {12, 5, 13}, {15, 8, 17}, {24, 7, 25}, {21, 20, 29}}[d.IntN(5)]
	k := d.roll(1, 3)
	a, b, c := k*sides[0], k*sides[1], k*sides[2]
	f := newFigure(at(a, b))
	f.shape(at(0, 0), at(a, 0), at(0, b))
	f.rightAngle(at(0, 0))
	f.side(at(0, 0), at(a, 0), cm(a))
	f.side(at(0, b), at(0, 0), cm(b))
	f.side(at(a, 0), at(0, b), "?")
	return whole(c, vars{"a": a, "b": b, "square": c * c}).with(f.svg())
}

func trapezoid(d dice) puzzle {
	sides := [][3]int{{3, 4, 5}, {4, 3, 5}, {6, 8, 10}, {8, 6, 10}, {5, 12, 13}}[d.IntN(5)]
	over, h, leg := sides[0], sides[1], sides[2]
	top := d.roll(4, 14)
	base := top + 2*over
	f := newFigure(at(base, h))
	f.shape(at(0, 0), at(base, 0), at(base-over, h), at(over, h))
	f.side(at(0, 0), at(base, 0), cm(base))
	f.side(at(base, 0), at(base-over, h), cm(leg))
	f.side(at(base-over, h), at(over, h), cm(top))
	f.side(at(over, h), at(0, 0), cm(leg))
	return whole((top+over)*h, vars{"a": top, "b": base, "c": leg, "over": over, "h": h}).with(f.svg())
}

func tiltedSquare(d dice) puzzle {
	a := d.roll(3, 6)
	b := a + d.roll(1, 6)
	n := a + b
	f := newFigure(at(n, n))
	f.line(at(0, 0), at(n, 0), at(n, n), at(0, n), at(0, 0))
	f.shape(at(a, 0), at(n, a), at(b, n), at(0, b))
	f.side(at(0, 0), at(a, 0), cm(a))
	f.side(at(a, 0), at(n, 0), cm(b))
	return whole(a*a+b*b, vars{"a": a, "b": b, "n": n, "all": n * n, "corners": 2 * a * b}).with(f.svg())
}

func dots(n, perRow int) string {
	rows := (n + perRow - 1) / perRow
	f := newFigure(at(perRow, rows))
	for i := range n {
		f.dot(point{float64(i%perRow) + 0.5, float64(rows-i/perRow) - 0.5}, min(18, 0.35*f.scale))
	}
	return f.svg()
}

func streets(east, north int) string {
	f := newFigure(at(east, north))
	for x := range east + 1 {
		f.line(at(x, 0), at(x, north))
	}
	for y := range north + 1 {
		f.line(at(0, y), at(east, y))
	}
	f.dot(at(0, 0), 7)
	f.dot(at(east, north), 7)
	f.label(f.place(at(0, 0)).toward(160, 22), "A")
	f.label(f.place(at(east, north)).toward(-20, 22), "B")
	return f.svg()
}
