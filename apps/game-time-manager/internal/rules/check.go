package rules

import (
	"cmp"
	"slices"

	"agentforge/internal/phrase"
)

// The largest numbers that mean anything.
const (
	DayMinutes  = 24 * 60
	WeekMinutes = 7 * DayMinutes
	TopLevel    = 8
)

// Check refuses rules that are out of range or contradict each other.
func (r Rules) Check() error {
	err := cmp.Or(r.CheckRanges(), r.checkPairs(), r.checkExceptions())
	for _, hours := range append([]Hours{r.Hours, r.WeekendHours}, r.DayHours[:]...) {
		err = cmp.Or(err, r.checkHours(hours, r.Bedtime, r.WeekendBedtime))
	}
	return err
}

// CheckRanges is the part of [Rules.Check] that holds even for rules that two computers changed at once.
func (r Rules) CheckRanges() error { return cmp.Or(r.checkBudgets(), r.checkTimings()) }

// Within refuses a number outside a range. The sentence may use ${n}, ${min} and ${max}.
func Within(n, lowest, highest int, id string) error {
	if n < lowest || n > highest {
		return phrase.New(id, "n", n, "min", lowest, "max", highest)
	}
	return nil
}

func checkDaily(minutes *int) error {
	if minutes == nil {
		return nil
	}
	return Within(*minutes, 0, DayMinutes, "A day's limit must be from ${min} to ${max} minutes, not ${n}.")
}

func (r Rules) checkBudgets() error {
	var err error
	if r.Weekly != nil {
		err = Within(*r.Weekly, 0, WeekMinutes, "A week's limit must be from ${min} to ${max} minutes, not ${n}.")
	}
	for _, minutes := range r.Daily {
		err = cmp.Or(err, checkDaily(minutes))
	}
	for _, game := range r.Games {
		err = cmp.Or(err, checkDaily(&game.Daily))
	}
	return cmp.Or(err,
		Within(r.CarryOver, 0, WeekMinutes, "The time bank can hold from ${min} to ${max} minutes, not ${n}."),
		Within(r.QuizMinutes, 0, 240, "Quizzes can earn from ${min} to ${max} minutes a day, not ${n}."),
		Within(r.QuizLevel, 1, TopLevel, "The quiz level must be from ${min} to ${max}, not ${n}."))
}

func (r Rules) checkTimings() error {
	return cmp.Or(
		Within(r.GraceSeconds, 0, 600, "The time to save must be from ${min} to ${max} seconds, not ${n}."),
		Within(r.CloseSeconds, 1, 60, "The wait before a game is forced to close must be from ${min} to ${max} seconds, not ${n}."),
		Within(r.BreakAfter, 0, 600, "A break can come after at most ${max} minutes of play, not ${n}."),
		Within(r.BreakFor, 0, 240, "A break can last at most ${max} minutes, not ${n}."))
}

func (r Rules) checkPairs() error {
	if (r.BreakAfter == 0) != (r.BreakFor == 0) {
		return phrase.New("Breaks need both numbers: after how many minutes of play, and for how long.")
	}
	for _, bedtime := range []*Clock{r.Bedtime, r.WeekendBedtime} {
		if bedtime != nil && *bedtime%Midnight == r.Wake%Midnight {
			return phrase.New("Bedtime and the end of the night are both ${time}. Change one of them.", "time", r.Wake)
		}
	}
	return nil
}

func (r Rules) checkHours(hours Hours, bedtimes ...*Clock) error {
	for i, w := range hours {
		these := Hours{w}
		switch {
		case w.To <= w.From:
			return phrase.New("The hours ${hours} end before they start. Use the 24-hour clock, like 16:00-18:00.", "hours", these)
		case i > 0 && w.From < hours[i-1].To:
			return phrase.New("The hours ${hours} overlap the ones before. List them earliest first.", "hours", these)
		case !slices.ContainsFunc(bedtimes, func(b *Clock) bool { return !r.asleepThrough(w, b) }):
			return phrase.New("The hours ${hours} are all after bedtime. Move the hours or the bedtime.", "hours", these)
		}
	}
	return nil
}

func (r Rules) asleepThrough(w Window, bedtime *Clock) bool {
	switch {
	case bedtime == nil:
		return false
	case *bedtime < r.Wake:
		return w.From >= *bedtime && w.To <= r.Wake
	}
	return w.From >= *bedtime || w.To <= r.Wake
}

func (r Rules) checkExceptions() error {
	for i, e := range r.Exceptions {
		if e.To < e.From {
			return phrase.New("The last day, ${to}, is before the first, ${from}.", "from", e.From, "to", e.To)
		}
		if e.To > e.From.Add(366) {
			return phrase.New("An exception can last at most a year. For longer, change the rules themselves.")
		}
		for _, other := range r.Exceptions[:i] {
			if e.Clashes(other) {
				return phrase.New("Those days overlap ${from} to ${to}, which is already set. Remove that first.", "from", other.From, "to", other.To)
			}
		}
		if err := checkDaily(&e.Minutes); err != nil {
			return err
		}
	}
	return nil
}
