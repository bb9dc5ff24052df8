package quiz

import (
	"strconv"
	"strings"
)

func contestKinds() []kind {
	return []kind{
		{"league", 8, Counting, league},
		{"divisors", 8, Numbers, divisors},
		{"last-score", 8, Stories, lastScore},
		{"two-dice", 8, Counting, twoDice},
		{"wheels", 8, Algebra, wheels},

		{"multiples", 9, Numbers, multiples},
		{"zeros", 9, Numbers, trailingZeros},
		{"round-trip", 9, Stories, roundTrip},
		{"team", 9, Counting, team},
		{"paths", 9, Counting, streetPaths},
		{"odd-sum", 9, Algebra, consecutiveOdds},
	}
}

func league(d dice) puzzle {
	n, each := d.roll(5, 16), d.roll(2, 4)
	return whole(choose(n, 2)*each, vars{"n": n, "k": each, "m": n - 1, "pairs": choose(n, 2)})
}

func divisors(d dice) puzzle {
	a, b, p := d.roll(1, 5), d.roll(1, 3), d.pick(5, 7, 11)
	n := p << a
	for range b {
		n *= 3
	}
	return whole((a+1)*(b+1)*2, vars{"n": n, "a": superscript(a), "b": superscript(b), "p": p, "i": a + 1, "j": b + 1})
}

func superscript(digit int) string { return string([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit]) }

func lastScore(d dice) puzzle {
	n, was, rise := d.roll(3, 6), d.roll(62, 79), d.roll(1, 3)
	now := was + rise
	return whole(now*(n+1)-was*n, vars{"n": n, "was": was, "now": now, "m": n + 1, "before": was * n, "after": now * (n + 1)})
}

func twoDice(d dice) puzzle {
	sides := d.pick(6, 8, 10, 12)
	most := d.roll(4, sides+1)
	ways := choose(most, 2)
	return ratio(ways, sides*sides, vars{"n": sides, "s": most, "top": most - 1, "ways": ways, "all": sides * sides})
}

func wheels(d dice) puzzle {
	bikes, carts := d.roll(5, 30), d.roll(3, 25)
	n := bikes + carts
	return whole(bikes, vars{"n": n, "w": 2*bikes + 4*carts, "most": 4 * n, "short": 2 * bikes})
}

func multiples(d dice) puzzle {
	n, a, b := 10*d.roll(10, 50), d.pick(4, 6, 8), d.pick(9, 10, 14, 15)
	both := lcm(a, b)
	return whole(n/a+n/b-n/both, vars{"n": n, "a": a, "b": b, "m": both, "p": n / a, "q": n / b, "r": n / both})
}

func trailingZeros(d dice) puzzle {
	n, zeros := d.roll(26, 160), 0
	var terms []string
	for power := 5; power <= n; power *= 5 {
		zeros += n / power
		terms = append(terms, strconv.Itoa(n/power))
	}
	return whole(zeros, vars{"n": n, "terms": strings.Join(terms, " + ")})
}

func roundTrip(d dice) puzzle {
	up := d.roll(4, 12)
	down := up + d.roll(2, 18)
	way := lcm(up, down)
	hours := way/up + way/down
	return ratio(2*way, hours, vars{"a": up, "b": down, "way": way, "p": way / up, "q": way / down, "both": 2 * way, "hours": hours})
}

func team(d dice) puzzle {
	singers, drummers := d.roll(4, 9), d.roll(2, 6)
	all, none := choose(singers+drummers, 3), choose(singers, 3)
	return whole(all-none, vars{"a": singers, "b": drummers, "n": singers + drummers, "all": all, "none": none})
}

func streetPaths(d dice) puzzle {
	east, north := d.roll(3, 7), d.roll(2, 5)
	return whole(choose(east+north, north), vars{"a": east, "b": north, "n": east + north}).with(streets(east, north))
}

func consecutiveOdds(d dice) puzzle {
	half, middle := d.roll(2, 5), 2*d.roll(8, 45)+1
	n := 2*half + 1
	return whole(middle+2*half, vars{"n": n, "sum": n * middle, "mid": middle, "half": half})
}
