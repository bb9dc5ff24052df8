package wording

import (
	"cmp"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/rules"
)

// Rules words the limits that a child has.
func (v Voice) Rules(r rules.Rules) string { return v.Sentences(v.ruleSentences(r, false)...) }

// ruleSentences words each limit. With all, it also words the limits that are
// absent and the fine print, so that any change shows as a changed sentence.
func (v Voice) ruleSentences(r rules.Rules, all bool) (list []string) {
	add := func(set bool, sentence func() string, unset string) {
		if set {
			list = append(list, sentence())
		} else if all {
			list = append(list, unset)
		}
	}
	add(r.Weekly != nil, func() string {
		return v.Say("${length} a week.", "length", v.Minutes(*r.Weekly))
	}, v.Say("No weekly limit."))
	add(r.Daily != [7]*int{}, func() string { return v.dailyLimits(r.Daily) }, v.Say("No daily limit."))
	add(r.CarryOver > 0, func() string {
		return v.Say("Unused time carries over, up to ${length}.", "length", v.Minutes(r.CarryOver))
	}, v.Say("No time carries over."))
	add(len(r.Hours)+len(r.WeekendHours) > 0 || r.HasDayHours(), func() string {
		if r.HasDayHours() {
			return v.Say("Hours: ${days}", "days", v.byDay(func(day int) string { return v.Hours(r.WeekdayHours(day)) }))
		}
		return v.Say("Hours: ${school} on school days, ${weekend} at weekends.", "school", v.Hours(r.WeekdayHours(0)), "weekend", v.Hours(r.WeekdayHours(5)))
	}, v.Say("Play at any hour."))
	add(r.Bedtime != nil || r.WeekendBedtime != nil, func() string {
		return v.Say("Bedtime: ${school} on school nights, ${weekend} at weekends, until ${wake}.", "school", v.bedtime(r.Bedtime), "weekend", v.bedtime(r.WeekendBedtime), "wake", r.Wake)
	}, v.Say("No bedtime."))
	add(r.BreakAfter > 0, func() string {
		return v.Say("A break of ${length} after ${after}.", "length", v.Minutes(r.BreakFor), "after", v.Minutes(r.BreakAfter))
	}, v.Say("No breaks."))
	add(r.SchoolOpen, func() string { return v.Say("What is for school stays open.") }, v.Say("What is for school is locked too."))
	if !all {
		return list
	}
	return append(list,
		v.Say("${n} seconds to save.", "n", r.GraceSeconds),
		v.Say("A game that will not close is forced after ${n} seconds.", "n", r.CloseSeconds),
		v.Say("Quizzes at level ${level} earn up to ${length} a day.", "level", r.QuizLevel, "length", v.Minutes(r.QuizMinutes)))
}

// Differences returns the sentences that a change of rules takes away, and those that it brings.
func (v Voice) Differences(from, to rules.Rules) (gone, come []string) {
	after := v.ruleSentences(to, true)
	for i, before := range v.ruleSentences(from, true) {
		if before != after[i] {
			gone, come = append(gone, before), append(come, after[i])
		}
	}
	return gone, come
}

// Replacing words what a child has and what they would have instead, or nothing if there is no difference.
func (v Voice) Replacing(name string, gone, come []string) string {
	if len(come) == 0 {
		return ""
	}
	return Lines(
		v.Say("${name} now: ${rules}", "name", name, "rules", v.Sentences(gone...)),
		v.Say("${name} afterwards: ${rules}", "name", name, "rules", v.Sentences(come...)))
}

func (v Voice) dailyLimits(daily [7]*int) string {
	limit := func(day int) string {
		if daily[day] == nil {
			return v.Say("no limit")
		}
		return v.Minutes(*daily[day])
	}
	if !slices.ContainsFunc([]int{1, 2, 3, 4, 5, 6}, func(day int) bool { return limit(day) != limit(0) }) {
		return v.Say("${length} a day.", "length", limit(0))
	}
	return v.byDay(limit)
}

// byDay words something for each day of the week, and joins neighbouring days for which it is the same.
func (v Voice) byDay(word func(day int) string) string {
	var parts []string
	for first, last := 0, 0; first < 7; first = last + 1 {
		for last = first; last < 6 && word(last+1) == word(first); {
			last++
		}
		days := v.Weekday(first)
		if last > first {
			days = v.Say("${first} to ${last}", "first", days, "last", v.Weekday(last))
		}
		parts = append(parts, days+" "+word(first))
	}
	return v.Say("${sentence}.", "sentence", v.List(parts))
}

// Hours words one day's.
func (v Voice) Hours(h rules.Hours) string {
	switch {
	case len(h) == 0:
		return v.Say("no play")
	case slices.Equal(h, rules.AllDay()):
		return v.Say("all day")
	}
	return h.String()
}

// Chore words a chore's terms.
func (v Voice) Chore(c family.Chore) string {
	who, args := v.Say("every child"), []any{"n", c.Times, "length", v.Minutes(c.Minutes)}
	if c.Child != "" {
		who = v.nameOf(c.Child)
	}
	often, paid := v.Say("${n} times a day", args...), v.Say("${length} when a parent approves", args...)
	if c.Weekly {
		often = v.Say("${n} times a week", args...)
	}
	if c.AtOnce {
		paid = v.Say("${length} at once", args...)
	}
	terms := v.Say("For ${name}, ${often}: ${paid}.", "name", who, "often", often, "paid", paid)
	if c.Minutes == 0 {
		terms = v.Say("For ${name}, ${often}.", "name", who, "often", often)
	}
	if c.First {
		return v.Sentences(terms, v.Say("No play until it is done."))
	}
	return terms
}

func (v Voice) bedtime(at *rules.Clock) string {
	if at == nil {
		return v.Say("none")
	}
	return at.String()
}

// GameRule words how a game is treated.
func (v Voice) GameRule(rule rules.GameRule) string {
	switch {
	case rule.Banned:
		return v.Say("not allowed")
	case rule.Free && rule.Daily > 0:
		return v.Say("free, for at most ${length} a day", "length", v.Minutes(rule.Daily))
	case rule.Free:
		return v.Say("free, uses no time")
	case rule.Daily > 0:
		return v.Say("at most ${length} a day", "length", v.Minutes(rule.Daily))
	}
	return v.Say("counts as game time")
}

// GameSentence is [Voice.GameRule] with the game's name.
func (v Voice) GameSentence(game string, rule rules.GameRule) string {
	return v.Say("${game}: ${rule}.", "game", game, "rule", v.GameRule(rule))
}

// Exception words a holiday or a grounding.
func (v Voice) Exception(e rules.Exception) string {
	args := []any{"days", v.Date(e.From), "length", v.Minutes(e.Minutes)}
	if e.To != e.From {
		args[1] = v.Say("${first} to ${last}", "first", v.Date(e.From), "last", v.Date(e.To))
	}
	if e.Grounded {
		return v.Say("No games, ${days}.", args...)
	}
	return v.Say("Holiday, ${days}, with ${length} a day.", args...)
}

// GameRuleFor is [Voice.GameSentence] for someone.
func (v Voice) GameRuleFor(game, who string, rule rules.GameRule) string {
	return v.Say("${game}, for ${name}: ${rule}.", "game", game, "name", who, "rule", v.GameRule(rule))
}

// GameRules words how each child may play a game.
func (v Voice) GameRules(id string) string {
	var parts, all []string
	for _, child := range v.Children {
		rule := v.GameRule(child.Rules.Games[id])
		all, parts = append(all, rule), append(parts, v.Say("${name}: ${standing}", "name", child.Name, "standing", rule))
	}
	if len(slices.Compact(all)) == 1 {
		return all[0]
	}
	return strings.Join(parts, " · ")
}

// GameSource says how a game came to be known.
func (v Voice) GameSource(game games.Game) string {
	switch game.Source {
	case games.Steam:
		return "Steam"
	case games.Epic:
		return "Epic Games"
	case games.Menu:
		return v.Say("installed")
	case games.Found:
		return v.Say("found on this computer")
	case games.Added:
		return v.Say("added by you")
	case games.Web:
		return v.Say("browser game")
	default:
		return cmp.Or(game.Sign, v.Say("well-known game"))
	}
}

// Chat says whether a child may talk to a model.
func (v Voice) Chat(forbidden bool) string {
	if forbidden {
		return v.Say("No chat with the AI.")
	}
	return v.Say("May chat with the AI.")
}

// Apps says which other apps a child may use. titles names them by id.
func (v Voice) Apps(name string, ids []string, titles map[string]string) string {
	var listed []string
	for _, id := range ids {
		listed = append(listed, cmp.Or(titles[id], id))
	}
	switch {
	case ids == nil:
		return v.Say("${name} may use every app, and any that is installed later.", "name", name)
	case len(ids) == 0:
		return v.Say("${name} needs the PIN for every other app.", "name", name)
	}
	return v.Say("${name} may use ${apps}. Any other app needs the PIN.", "name", name, "apps", v.List(listed))
}
