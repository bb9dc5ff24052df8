package skill

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"agentforge/internal/words"
)

const (
	// A skill matches on one tag or its name, or on two words of its
	// description: one shared word is usually chance.
	matchScore = 2
	// maxText keeps a pasted document from matching every skill.
	maxText = 2000
)

// filler is the words that descriptions use whatever they are about.
const filler = " use used using uses skill skills user users ask asks asked whenever help helps need needs want wants " +
	"like all some any etc set kinds sort make get guide before after through whether well not should claude " +
	"使用 用户 技能 需要 时候 一个 可以 帮助 帮我 用于 适用 什么 怎么 如何 这个 进行 "

// Select returns the skills that match text, best first. Their [Skill.Text] fits
// in budget bytes, and of two that conflict only the better is there.
func Select(skills []Skill, text string, budget int) []Skill {
	text = words.Head(text, maxText)
	scores := make(map[string]int, len(skills))
	for _, s := range skills {
		scores[s.Name] = s.score(text)
	}
	ranked := slices.SortedStableFunc(slices.Values(skills), func(a, b Skill) int {
		return cmp.Compare(scores[b.Name], scores[a.Name])
	})
	var chosen []Skill
	for _, s := range ranked {
		if scores[s.Name] < matchScore {
			break
		}
		if size := len(s.Text()); size <= budget && !slices.ContainsFunc(chosen, s.conflictsWith) {
			chosen, budget = append(chosen, s), budget-size
		}
	}
	return chosen
}

// conflictsWith holds whichever of the two says so.
func (s Skill) conflictsWith(t Skill) bool {
	lists := func(s Skill, name string) bool {
		return slices.ContainsFunc(s.Conflicts, func(c string) bool { return strings.EqualFold(c, name) })
	}
	return lists(s, t.Name) || lists(t, s.Name)
}

func (s Skill) score(text string) int {
	terms := slices.DeleteFunc(words.Terms(s.Description), func(term string) bool {
		return strings.Contains(filler, " "+term+" ")
	})
	// Counting from the text's side makes "write" and "writing" one word.
	score := min(len(words.Rank(text, terms)), len(words.Rank(strings.Join(terms, " "), words.Terms(text))))
	for _, phrase := range append([]string{s.Name}, s.Tags...) {
		if mentions(text, phrase) {
			score += matchScore
		}
	}
	return score
}

// mentions reports whether text has every word of phrase, in any form.
func mentions(text, phrase string) bool {
	if strings.ContainsFunc(phrase, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return strings.Contains(strings.ToLower(text), strings.ToLower(phrase))
	}
	terms := words.Terms(phrase)
	return len(terms) > 0 && len(words.Rank(text, terms)) == len(terms)
}
