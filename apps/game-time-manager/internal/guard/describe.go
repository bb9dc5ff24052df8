package guard

import (
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
)

// describeRules words the limits that a child has.
func (w voice) describeRules(r rules.Rules) string { return w.sentences(w.ruleSentences(r, false)...) }

// ruleSentences words each limit. With all, it also words the limits that are
// absent and the fine print, so that any change shows as a changed sentence.
func (w voice) ruleSentences(r rules.Rules, all bool) (list []string) {
	add := func(set bool, sentence func() string, unset string) {
		if set {
			list = append(list, sentence())
		} else if all {
			list = append(list, unset)
		}
	}
	add(r.Weekly != nil, func() string {
		return w.say("${length} a week.", vars{"length": w.minutes(*r.Weekly)})
	}, w.say("No weekly limit.", nil))
	add(r.Daily != [7]*int{}, func() string { return w.dailyLimits(r.Daily) }, w.say("No daily limit.", nil))
	add(len(r.Hours)+len(r.WeekendHours) > 0, func() string {
		return w.say("Hours: ${school} on school days, ${weekend} at weekends.", vars{"school": w.hours(r.Hours), "weekend": w.hours(r.WeekendHours)})
	}, w.say("Play at any hour.", nil))
	add(r.Bedtime != nil || r.WeekendBedtime != nil, func() string {
		return w.say("Bedtime: ${school} on school nights, ${weekend} at weekends, until ${wake}.",
			vars{"school": w.bedtime(r.Bedtime), "weekend": w.bedtime(r.WeekendBedtime), "wake": r.Wake})
	}, w.say("No bedtime.", nil))
	add(r.BreakAfter > 0, func() string {
		return w.say("A break of ${length} after ${after}.", vars{"length": w.minutes(r.BreakFor), "after": w.minutes(r.BreakAfter)})
	}, w.say("No breaks.", nil))
	if !all {
		return list
	}
	return append(list,
		w.say("${n} seconds to save.", vars{"n": r.GraceSeconds}),
		w.say("A game that will not close is forced after ${n} seconds.", vars{"n": r.CloseSeconds}),
		w.say("Quizzes at level ${level} earn up to ${length} a day.", vars{"level": r.QuizLevel, "length": w.minutes(r.QuizMinutes)}))
}

// differences returns the sentences that a change of rules takes away, and those that it brings.
func (w voice) differences(from, to rules.Rules) (gone, come []string) {
	after := w.ruleSentences(to, true)
	for i, before := range w.ruleSentences(from, true) {
		if before != after[i] {
			gone, come = append(gone, before), append(come, after[i])
		}
	}
	return gone, come
}

// replacing words what a child has and what they would have instead, or nothing if there is no difference.
func (w voice) replacing(name string, gone, come []string) string {
	if len(come) == 0 {
		return ""
	}
	return lines(
		w.say("${name} now: ${rules}", vars{"name": name, "rules": w.sentences(gone...)}),
		w.say("${name} afterwards: ${rules}", vars{"name": name, "rules": w.sentences(come...)}))
}

func lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n")
}

// dailyLimits joins neighbouring days that have the same limit.
func (w voice) dailyLimits(daily [7]*int) string {
	limits := make([]string, len(daily))
	for i, n := range daily {
		if limits[i] = w.say("no limit", nil); n != nil {
			limits[i] = w.minutes(*n)
		}
	}
	if len(slices.Compact(slices.Clone(limits))) == 1 {
		return w.say("${length} a day.", vars{"length": limits[0]})
	}
	var parts []string
	for first, last := 0, 0; first < len(limits); first = last + 1 {
		for last = first; last+1 < len(limits) && limits[last+1] == limits[first]; {
			last++
		}
		days := w.weekday(first)
		if last > first {
			days = w.say("${first} to ${last}", vars{"first": days, "last": w.weekday(last)})
		}
		parts = append(parts, days+" "+limits[first])
	}
	return w.say("${sentence}.", vars{"sentence": w.list(parts)})
}

func (w voice) hours(h rules.Hours) string {
	if len(h) == 0 {
		return w.say("all day", nil)
	}
	return h.String()
}

func (w voice) bedtime(at *rules.Clock) string {
	if at == nil {
		return w.say("none", nil)
	}
	return at.String()
}

func (w voice) gameRule(rule rules.GameRule) string {
	switch {
	case rule.Banned:
		return w.say("not allowed", nil)
	case rule.Free && rule.Daily > 0:
		return w.say("free, for at most ${length} a day", vars{"length": w.minutes(rule.Daily)})
	case rule.Free:
		return w.say("free, uses no time", nil)
	case rule.Daily > 0:
		return w.say("at most ${length} a day", vars{"length": w.minutes(rule.Daily)})
	}
	return w.say("counts as game time", nil)
}

func (w voice) gameSentence(game string, rule rules.GameRule) string {
	return w.say("${game}: ${rule}.", vars{"game": game, "rule": w.gameRule(rule)})
}

func (w voice) exception(e rules.Exception) string {
	v := vars{"days": w.date(e.From), "length": w.minutes(e.Minutes)}
	if e.To != e.From {
		v["days"] = w.say("${first} to ${last}", vars{"first": w.date(e.From), "last": w.date(e.To)})
	}
	if e.Grounded {
		return w.say("No games, ${days}.", v)
	}
	return w.say("Holiday, ${days}, with ${length} a day.", v)
}
