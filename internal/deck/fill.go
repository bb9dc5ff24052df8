package deck

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentforge/internal/phrase"
)

var placeholder = regexp.MustCompile(`\$\{(!?[\w.$]+)\}`)

// A scope is the data that placeholders can see, innermost last.
type scope []any

// lookup resolves "a.b", "!a" or "$data", the current item.
func (s scope) lookup(path string) any {
	if rest, ok := strings.CutPrefix(path, "!"); ok {
		return !truthy(s.lookup(rest))
	}
	if path == "$data" {
		return s[len(s)-1]
	}
	first, rest, nested := strings.Cut(path, ".")
	for _, data := range slices.Backward(s) {
		fields, _ := data.(map[string]any)
		if v, ok := fields[first]; ok && nested {
			return scope{v}.lookup(rest)
		} else if ok {
			return v
		}
	}
	return nil
}

// whole returns the value of a string that is one placeholder and nothing else.
func (s scope) whole(template any) (any, bool) {
	text, _ := template.(string)
	if m := placeholder.FindStringSubmatch(text); m != nil && m[0] == text {
		return s.lookup(m[1]), true
	}
	return nil, false
}

func truthy(v any) bool {
	if list, ok := v.([]any); ok {
		return len(list) > 0
	}
	return v != nil && v != false && v != "" && v != 0.0
}

type filler struct {
	deck     *Deck
	language *phrase.Language
}

// expand returns what a template node becomes: nothing, itself or its repeats.
func (f filler) expand(node any, s scope, markdown bool) []any {
	switch node := node.(type) {
	case string:
		if v, ok := s.whole(node); ok && v == nil {
			return nil
		} else if _, isText := v.(string); ok && !isText && !markdown {
			return []any{v}
		}
		return []any{interpolate(node, s, markdown)}
	case []any:
		list := []any{}
		for _, item := range node {
			list = append(list, f.expand(item, s, markdown)...)
		}
		return []any{list}
	case map[string]any:
		return f.repeat(node, s, markdown)
	}
	return []any{node}
}

func (f filler) repeat(node map[string]any, s scope, isFact bool) []any {
	data, ok := s.whole(node["$data"])
	if !ok {
		return f.object(node, s, isFact)
	}
	items, isList := data.([]any)
	if !isList && data != nil {
		items = []any{data}
	}
	var out []any
	for _, item := range items {
		out = append(out, f.object(node, append(slices.Clip(s), item), isFact)...)
	}
	return out
}

func (f filler) object(node map[string]any, s scope, isFact bool) []any {
	if v, ok := s.whole(node["$when"]); ok && !truthy(v) {
		return nil
	}
	if name, ok := node["$include"].(string); ok {
		return f.expand(f.deck.cards[name], s, isFact)
	}
	out := make(map[string]any, len(node))
	for key, value := range node {
		if text, ok := value.(string); ok && isWording(key) {
			value = f.wording(text, s)
		}
		markdown := isFact || key == "facts" || key == "text" && node["type"] == "TextBlock"
		if filled := f.expand(value, s, markdown); len(filled) > 0 {
			out[key] = filled[0]
		}
	}
	maps.DeleteFunc(out, func(key string, _ any) bool { return key == "$data" || key == "$when" })
	return []any{out}
}

// wording translates a text. A number in it named n chooses the plural form.
func (f filler) wording(id string, s scope) string {
	if n, ok := s.lookup("n").(float64); ok && strings.Contains(id, "${n}") {
		return f.language.Plural(id, int(n))
	}
	return f.language.Wording(id)
}

// markup matches what Markdown or a card's {{DATE()}} would act on.
var markup = regexp.MustCompile("[\\\\`*_~\\[\\]<>&{]|(?m)^[#+-]")

// numbered matches the start of a line that Markdown would make a list item.
var numbered = regexp.MustCompile(`(?m)^(\d+)([.)]\s)`)

func interpolate(template string, s scope, markdown bool) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		var text string
		switch v := s.lookup(match[2 : len(match)-1]).(type) {
		case nil:
		case float64:
			text = strconv.FormatFloat(v, 'f', -1, 64)
		default:
			text = fmt.Sprint(v)
		}
		if markdown {
			return numbered.ReplaceAllString(markup.ReplaceAllString(text, `\$0`), `$1\$2`)
		}
		return text
	})
}
