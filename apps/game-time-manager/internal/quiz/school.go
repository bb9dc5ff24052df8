package quiz

import (
	"math/big"
	"strconv"
)

func schoolKinds() []kind {
	return []kind{
		{"dots", 0, Arithmetic, countDots},
		{"add", 0, Arithmetic, add(1, 6)},
		{"sequence", 0, Algebra, sequence(1, 1)},

		{"add", 1, Arithmetic, add(3, 10)},
		{"subtract", 1, Arithmetic, subtract(2, 10)},
		{"missing", 1, Algebra, subtract(2, 10)},
		{"stickers", 1, Stories, add(3, 10)},

		{"add-tens", 2, Arithmetic, add(12, 49)},
		{"subtract-tens", 2, Arithmetic, subtract(12, 49)},
		{"sequence", 2, Algebra, sequence(2, 10)},
		{"array", 2, Arithmetic, dotArray},

		{"times", 3, Arithmetic, times},
		{"divide", 3, Arithmetic, divide},
		{"change", 3, Stories, change},

		{"long-times", 4, Arithmetic, longTimes},
		{"like-fractions", 4, Fractions, likeFractions},
		{"buses", 4, Stories, buses},

		{"unlike-fractions", 5, Fractions, unlikeFractions},
		{"decimal-times", 5, Fractions, decimalTimes},
		{"order", 5, Arithmetic, orderOfOperations},

		{"percent", 6, Fractions, percentOf},
		{"share", 6, Stories, shareInRatio},
		{"mean", 6, Arithmetic, mean},
		{"lights", 6, Numbers, lights},

		{"equation", 7, Algebra, equation},
		{"discount", 7, Fractions, discount},
		{"marbles", 7, Counting, marbles},
	}
}

func countDots(d dice) puzzle {
	n := d.roll(4, 15)
	return whole(n, nil).with(dots(n, 5))
}

func dotArray(d dice) puzzle {
	rows, each := d.roll(2, 5), d.roll(3, 9)
	return whole(rows*each, vars{"a": rows, "b": each}).with(dots(rows*each, each))
}

func add(lo, hi int) func(dice) puzzle {
	return func(d dice) puzzle {
		a, b := d.roll(lo, hi), d.roll(lo, hi)
		return whole(a+b, vars{"a": a, "b": b, "tens": b / 10 * 10, "ones": b % 10, "part": a + b/10*10})
	}
}

func subtract(lo, hi int) func(dice) puzzle {
	return func(d dice) puzzle {
		x, b := d.roll(lo, hi), d.roll(lo, hi)
		return whole(x, vars{"a": x + b, "b": b, "tens": b / 10 * 10, "ones": b % 10, "part": x + b%10})
	}
}

func sequence(lo, hi int) func(dice) puzzle {
	return func(d dice) puzzle {
		a, step := d.roll(1, 16), d.roll(lo, hi)
		return whole(a+3*step, vars{"a": a, "b": a + step, "c": a + 2*step, "step": step})
	}
}

func times(d dice) puzzle {
	a, b := d.roll(3, 12), d.roll(3, 9)
	return whole(a*b, vars{"a": a, "b": b, "less": b - 1, "part": a * (b - 1)})
}

func divide(d dice) puzzle {
	x, b := d.roll(2, 12), d.roll(3, 9)
	return whole(x, vars{"a": x * b, "b": b})
}

func change(d dice) puzzle {
	n, price, paid := d.roll(2, 6), d.roll(3, 8), d.pick(50, 60, 100)
	return whole(paid-n*price, vars{"n": n, "price": price, "paid": paid, "cost": n * price})
}

func longTimes(d dice) puzzle {
	a, tens, ones := d.roll(13, 89), 10*d.roll(1, 4), d.roll(2, 9)
	return whole(a*(tens+ones), vars{"a": a, "b": tens + ones, "tens": tens, "ones": ones, "p": a * tens, "q": a * ones})
}

func likeFractions(d dice) puzzle {
	bottom := d.roll(5, 12)
	a := d.roll(1, bottom-2)
	b := d.roll(1, bottom-1-a)
	return ratio(a+b, bottom, vars{"a": a, "b": b, "d": bottom, "sum": a + b})
}

func buses(d dice) puzzle {
	seats, full := d.roll(6, 12), d.roll(4, 19)
	left := d.roll(2, seats-1)
	return whole(full+1, vars{"n": seats*full + left, "seats": seats, "full": full, "left": left})
}

func unlikeFractions(d dice) puzzle {
	b, e := d.pick(2, 3, 4, 6), d.pick(5, 8, 9, 10)
	a, c, common := d.roll(1, b-1), d.roll(1, e-1), lcm(b, e)
	p, q := a*common/b, c*common/e
	return ratio(p+q, common, vars{"a": a, "b": b, "c": c, "d": e, "m": common, "p": p, "q": q, "sum": p + q})
}

func decimalTimes(d dice) puzzle {
	tenths, b := 10*d.roll(0, 9)+d.roll(1, 9), d.roll(3, 9)
	decimal := func(n int) string { return big.NewRat(int64(n), 10).FloatString(1) }
	return ratio(tenths*b, 10, vars{"a": decimal(tenths), "b": b, "t": tenths, "p": tenths * b, "x": decimal(tenths * b)})
}

func orderOfOperations(d dice) puzzle {
	a, b, e, diff := d.roll(5, 40), d.roll(3, 9), d.roll(2, 9), d.roll(2, 9)
	return whole(a+b*diff, vars{"a": a, "b": b, "c": e + diff, "d": e, "diff": diff, "p": b * diff})
}

func percentOf(d dice) puzzle {
	p, n := 5*d.roll(1, 19), 20*d.roll(2, 20)
	return whole(p*n/100, vars{"p": p, "n": n})
}

func shareInRatio(d dice) puzzle {
	a, unit := d.roll(2, 5), d.roll(3, 15)
	b := a*d.roll(1, 2) + 1
	return whole(b*unit, vars{"n": (a + b) * unit, "a": a, "b": b, "parts": a + b, "unit": unit})
}

func mean(d dice) puzzle {
	a, b, c, e := d.roll(5, 60), d.roll(5, 60), d.roll(5, 60), d.roll(5, 60)
	sum := a + b + c + e
	return ratio(sum, 4, vars{"a": a, "b": b, "c": c, "d": e, "sum": sum, "x": strconv.FormatFloat(float64(sum)/4, 'f', -1, 64)})
}

func lights(d dice) puzzle {
	shared, p := d.roll(2, 6), d.roll(2, 5)
	a, b := shared*p, shared*(p+d.roll(1, 3))
	return whole(lcm(a, b), vars{"a": a, "b": b, "g": gcd(a, b)})
}

func equation(d dice) puzzle {
	x, c, diff, b := d.roll(2, 15)*d.pick(1, 1, -1), d.roll(2, 6), d.roll(2, 6), d.roll(1, 20)
	b += max(0, -diff*x) // keeps the right-hand number positive
	return whole(x, vars{"a": c + diff, "b": b, "c": c, "d": diff*x + b, "diff": diff, "rest": diff * x})
}

func discount(d dice) puzzle {
	p, was := d.pick(10, 15, 20, 25, 30, 40), 20*d.roll(2, 15)
	return whole(was, vars{"p": p, "now": was * (100 - p) / 100, "kept": 100 - p})
}

func marbles(d dice) puzzle {
	red, blue, green := d.roll(2, 9), d.roll(2, 9), d.roll(2, 9)
	all := red + blue + green
	return ratio(red+green, all, vars{"a": red, "b": blue, "c": green, "all": all, "good": red + green})
}
