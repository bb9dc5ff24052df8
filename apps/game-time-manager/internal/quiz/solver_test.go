package quiz

import (
	"go/token"
	"go/types"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// The solvers know nothing of the generators. They read the question as a
// child does, and then count, search, or measure the figure.

func numbersIn(text string) (ns []float64) {
	for _, s := range regexp.MustCompile(`[0-9]+(\.[0-9]+)?`).FindAllString(text, -1) {
		n, _ := strconv.ParseFloat(s, 64)
		ns = append(ns, n)
	}
	return ns
}

func count(lo, hi int, is func(int) bool) (n int) {
	for i := lo; i <= hi; i++ {
		if is(i) {
			n++
		}
	}
	return n
}

func search(from int, is func(int) bool) float64 {
	for i := from; i < 10_000; i++ {
		if is(i) {
			return float64(i)
		}
	}
	return math.NaN()
}

// evaluate has Go's constant arithmetic work out a sum such as "1/2 + 3 × 4 = ?".
func evaluate(text string) float64 {
	text = strings.NewReplacer("×", "*", "÷", "/", "−", "-", "= ?", "").Replace(text)
	text = regexp.MustCompile(`[0-9.]+`).ReplaceAllString(text, "(${0}e0)")
	v, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "float64("+text+")")
	if err != nil {
		return math.NaN()
	}
	r, _ := new(big.Rat).SetString(v.Value.ExactString())
	f, _ := r.Float64()
	return f
}

func solve(q Question) float64 {
	if strings.HasSuffix(q.Text, "= ?") {
		return evaluate(q.Text)
	}
	var n []int
	for _, f := range numbersIn(q.Text) {
		n = append(n, int(f))
	}
	if q.Figure != "" {
		return measure(q, n)
	}
	switch q.Kind {
	case "sequence":
		return search(0, func(x int) bool { return x-n[2] == n[2]-n[1] && n[2]-n[1] == n[1]-n[0] })
	case "missing":
		return search(0, func(x int) bool { return n[0]+x == n[1] })
	case "stickers":
		return search(0, func(x int) bool { return x-n[1] == n[0] })
	case "change":
		return search(0, func(x int) bool { return x+n[0]*n[1] == n[2] })
	case "buses":
		return search(0, func(x int) bool { return x*n[1] >= n[0] })
	case "percent":
		return search(0, func(x int) bool { return 100*x == n[0]*n[1] })
	case "share":
		return search(n[0]/2, func(x int) bool { return (n[0]-x)*n[2] == x*n[1] })
	case "mean":
		return search(0, func(x int) bool { return (4*n[0]-x)+(4*n[1]-x)+(4*n[2]-x)+(4*n[3]-x) == 0 }) / 4
	case "lights":
		return search(1, func(x int) bool { return x%n[0] == 0 && x%n[1] == 0 })
	case "equation":
		return search(-100, func(x int) bool { return n[0]*x+n[1] == n[2]*x+n[3] })
	case "discount":
		return search(0, func(x int) bool { return 100*x-n[0]*x == 100*n[1] })
	case "marbles":
		return 1 - float64(n[1])/float64(n[0]+n[1]+n[2])
	case "league":
		return float64(n[1] * count(0, n[0]*n[0]-1, func(i int) bool { return i/n[0] < i%n[0] }))
	case "divisors":
		return float64(count(1, n[0], func(i int) bool { return n[0]%i == 0 }))
	case "last-score":
		return search(0, func(x int) bool { return x <= 100 && float64(n[0]*n[1]+x)/float64(n[0]+1) == float64(n[2]) })
	case "two-dice":
		rolls := n[1] * n[1]
		return float64(count(0, rolls-1, func(i int) bool { return i/n[1]+1+i%n[1]+1 <= n[2] })) / float64(rolls)
	case "wheels":
		return search(0, func(x int) bool { return 2*x+4*(n[0]-x) == n[1] })
	case "multiples":
		return float64(count(n[0], n[1], func(i int) bool { return i%n[2] == 0 || i%n[3] == 0 }))
	case "zeros":
		product := new(big.Int).MulRange(1, int64(n[1])).String()
		return float64(len(product) - len(strings.TrimRight(product, "0")))
	case "round-trip":
		return 2 / (1/float64(n[0]) + 1/float64(n[1]))
	case "team":
		m := n[0] + n[1] // the drummers are numbered last
		return float64(count(0, m*m*m-1, func(i int) bool { return i/m/m < i/m%m && i/m%m < i%m && i%m >= n[0] }))
	case "odd-sum":
		return search(1, func(x int) bool {
			sum := 0
			for i := range n[0] {
				sum += x - 2*i
			}
			return x%2 == 1 && sum == n[1]
		})
	}
	return math.NaN()
}

func outlines(svg, element string) (all [][]point) {
	for _, m := range regexp.MustCompile(`<`+element+` points="([^"]*)"`).FindAllStringSubmatch(svg, -1) {
		var points []point
		for ns := numbersIn(m[1]); len(ns) > 0; ns = ns[2:] {
			points = append(points, point{ns[0], ns[1]})
		}
		all = append(all, points)
	}
	return all
}

func distance(a, b point) float64 { return math.Hypot(a.x-b.x, a.y-b.y) }

func angleAt(corner, a, b point) float64 {
	p, q, r := distance(corner, a), distance(corner, b), distance(a, b)
	return math.Acos((p*p+q*q-r*r)/(2*p*q)) * 180 / math.Pi
}

func measure(q Question, n []int) float64 {
	lines := outlines(q.Figure, "polyline")
	switch q.Kind {
	case "dots", "array":
		return float64(strings.Count(q.Figure, "<circle"))
	case "straight-angle":
		return math.Round(angleAt(lines[1][0], lines[0][0], lines[1][1]))
	case "paths":
		var walk func(east, north int) float64
		walk = func(east, north int) float64 {
			if east == 0 || north == 0 {
				return 1
			}
			return walk(east-1, north) + walk(east, north-1)
		}
		upright := count(0, len(lines)-1, func(i int) bool { return lines[i][0].x == lines[i][1].x })
		return walk(upright-1, len(lines)-upright-1)
	}
	shape := outlines(q.Figure, "polygon")[0]
	var around, inside float64
	for i, a := range shape {
		b := shape[(i+1)%len(shape)]
		around += distance(a, b)
		inside += (b.x*a.y - a.x*b.y) / 2
	}
	unit := distance(shape[0], shape[1]) / float64(n[0])
	switch q.Kind {
	case "perimeter":
		return math.Round(around / unit)
	case "third-angle":
		return math.Round(angleAt(shape[2], shape[0], shape[1]))
	case "hypotenuse":
		return math.Round(100*distance(shape[1], shape[2])/unit/10) / 10
	case "box":
		return math.Round(inside/unit/unit) * float64(n[1])
	case "trapezoid":
		unit = distance(shape[1], shape[2]) / float64(n[2])
	case "tilted-square":
		unit = distance(lines[0][0], lines[0][1]) / float64(n[0]+n[1])
	}
	return math.Round(2*inside/unit/unit) / 2
}
