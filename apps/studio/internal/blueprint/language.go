package blueprint

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// languageNames gives, by tag, what people and models call each language.
//
//go:embed languages.json
var languageNames []byte

// Language returns the BCP 47 tag for a language's code or name.
func Language(given string) (code string, known bool) {
	code = strings.TrimSpace(given)
	var names map[string][]string
	_ = json.Unmarshal(languageNames, &names) // a test reads it
	for tag, called := range names {
		if slices.Contains(called, fold(strings.TrimSpace(given))) {
			code = tag
		}
	}
	tag, err := language.Raw.Parse(code)
	return tag.String(), err == nil && tag != language.Und
}
