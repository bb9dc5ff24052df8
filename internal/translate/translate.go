// Package translate puts finished error messages and reports into the user's language.
//
// An error is made far from anyone who knows the language, and the model and the
// logs want it in English. So it stays English until it is shown, and is then
// matched against the format that made it. In zh.json a key is such a format, and
// its value takes each argument as %s or %[n]s.
package translate

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxLine bounds the work on a line. A longer one is a server's output, not a message.
const maxLine = 2000

// Message translates each line of english. What it does not know, such as the
// words of a provider or of the OS, stays as it is.
func Message(language, english string) string {
	if language != "zh" {
		return english
	}
	lines := strings.Split(english, "\n")
	for i, line := range lines {
		if text := strings.TrimSpace(line); text != "" && len(text) <= maxLine {
			lines[i] = strings.Replace(line, text, chinese().translate(text), 1)
		}
	}
	return strings.Join(lines, "\n")
}

//go:embed zh.json
var chineseFile []byte

var chinese = sync.OnceValue(func() (all phrases) {
	var formats map[string]string
	_ = json.Unmarshal(chineseFile, &formats) // a test reads the same file
	for english, translation := range formats {
		all = append(all, newPhrase(english, translation))
	}
	slices.SortFunc(all, func(a, b phrase) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.pattern.String(), b.pattern.String()))
	})
	return all
})

// A phrase recognises the messages that one format makes.
type phrase struct {
	pattern     *regexp.Regexp // with a group for each verb
	rank        int            // higher for one that fewer messages fit
	translation string
}

var verb = regexp.MustCompile(`%[.\d\[\]]*[a-z]`)

func newPhrase(format, translation string) phrase {
	var pattern strings.Builder
	words := verb.Split(format, -1)
	rank := len(strings.Join(words, ""))
	for i, v := range verb.FindAllString(format, -1) {
		pattern.WriteString(regexp.QuoteMeta(words[i]))
		switch kind := v[len(v)-1:]; {
		case kind == "q":
			pattern.WriteString(`("(?:[^"\\]|\\.)*"|\[.*\])`)
		case strings.ContainsAny(kind, "dfg"):
			pattern.WriteString(`([-+.\de]+)`)
		case i == 0 && words[0] == "":
			// An opening argument would swallow the place, or the start of another message.
			pattern.WriteString(`((?:[^:]|:[^ ])*?)`)
			rank -= maxLine
		default:
			pattern.WriteString(`(.*?)`)
		}
	}
	pattern.WriteString(regexp.QuoteMeta(words[len(words)-1]))
	return phrase{regexp.MustCompile("^" + pattern.String() + "$"), rank, translation}
}

// phrases are in the order to try them: the most particular first.
type phrases []phrase

func (all phrases) translate(text string) string {
	for _, p := range all {
		match := p.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		var args []any
		for _, arg := range match[1:] {
			args = append(args, all.argument(arg))
		}
		return fmt.Sprintf(p.translation, args...)
	}
	// A place such as "app.toml:12" comes before what is wrong there.
	if place, rest, ok := strings.Cut(text, ": "); ok {
		return place + ": " + all.translate(rest)
	}
	return text
}

// argument translates what may be a wrapped error, but never the user's quoted text.
func (all phrases) argument(text string) string {
	if _, err := strconv.Unquote(text); err == nil {
		return text
	}
	return all.translate(text)
}
