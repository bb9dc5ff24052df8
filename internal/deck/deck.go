// Package deck fills Adaptive Card files with data, in the user's language.
//
// A deck is a file system with cards/NAME.json and locales/LANGUAGE.json. A
// card is plain JSON with a subset of the Adaptive Cards template language:
//
//	"${a.b}"            a value; alone in a string it keeps its JSON type
//	"$data": "${list}"  repeats the object for each item, whose fields come first
//	"$when": "${a}"     drops the object when a is false, empty or absent; "${!a}" the reverse
//	"$include": "NAME"  stands for another card file
//
// A locale maps English strings, placeholders and all, to their translations.
// Values are put in after parsing and translating, and are escaped where a card
// reads Markdown, so a user's text stays text.
package deck

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Vars are the values for a sentence's placeholders.
type Vars map[string]any

// A Deck is a set of card templates and their translations.
type Deck struct {
	cards   map[string]any
	locales map[string]map[string]string
}

// Load reads every card and locale in fsys.
func Load(fsys fs.FS) (*Deck, error) {
	cards, err := readAll[any](fsys, "cards/*.json")
	if err != nil {
		return nil, err
	}
	locales, err := readAll[map[string]string](fsys, "locales/*.json")
	return &Deck{cards: cards, locales: locales}, err
}

func readAll[T any](fsys fs.FS, pattern string) (map[string]T, error) {
	names, err := fs.Glob(fsys, pattern)
	if err != nil {
		return nil, err
	}
	all := make(map[string]T)
	for _, name := range names {
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		var v T
		if err := json.Unmarshal(data, &v); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all[strings.TrimSuffix(path.Base(name), ".json")] = v
	}
	return all, nil
}

// Card fills the named card with data, which is seen as its JSON encoding.
func (d *Deck) Card(language, name string, data any) (json.RawMessage, error) {
	template, ok := d.cards[name]
	if !ok {
		return nil, fmt.Errorf("no card named %q", name)
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	var root any
	if err := json.Unmarshal(encoded, &root); err != nil {
		return nil, err
	}
	filled := filler{d, language}.expand(template, scope{root}, false)
	if len(filled) != 1 {
		return nil, fmt.Errorf("card %q must make one object, not %d", name, len(filled))
	}
	return json.Marshal(filled[0])
}

// Say translates an English sentence and fills its placeholders, as plain text.
func (d *Deck) Say(language, english string, vars Vars) string {
	return interpolate(d.translate(language, english), scope{map[string]any(vars)}, false)
}

func (d *Deck) translate(language, english string) string {
	if s, ok := d.locales[language][english]; ok {
		return s
	}
	return english
}

// Untranslated lists the cards' wording that the language lacks.
func (d *Deck) Untranslated(language string) []string {
	var missing []string
	var walk func(key string, node any)
	walk = func(key string, node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(key, item)
			}
		case map[string]any:
			for k, v := range node {
				walk(k, v)
			}
		case string:
			_, known := d.locales[language][node]
			if !known && isWording(key) && letter.MatchString(placeholder.ReplaceAllString(node, "")) {
				missing = append(missing, node)
			}
		}
	}
	for _, card := range d.cards {
		walk("", card)
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

var letter = regexp.MustCompile(`[A-Za-z]{2}`)

// isWording reports whether people read the strings under a card's key.
func isWording(key string) bool {
	switch key {
	case "text", "title", "label", "placeholder", "errorMessage", "altText", "tooltip", "sentence", "legend", "none":
		return true
	}
	return false
}
