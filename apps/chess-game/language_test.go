package chess

import (
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentforge/internal/deck"
)

func TestEverythingHasAChineseTranslation(t *testing.T) {
	cards, err := deck.Load(files)
	must(t, err)
	if missing := cards.Untranslated("zh"); missing != nil {
		t.Errorf("the cards lack %q", missing)
	}
	data, err := files.ReadFile("locales/zh.json")
	must(t, err)
	var chinese map[string]string
	must(t, json.Unmarshal(data, &chinese))

	sentence := regexp.MustCompile(`phrase\.New\("([^"]*)"`)
	must(t, fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range sentence.FindAllStringSubmatch(string(source), -1) {
			if chinese[match[1]] == "" {
				t.Errorf("%s: %q has no translation", path, match[1])
			}
		}
		return err
	}))

	placeholder := regexp.MustCompile(`\{[\w.]+\}`)
	names := func(text string) []string { return slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))) }
	for english, translated := range chinese {
		if !slices.Equal(names(english), names(translated)) {
			t.Errorf("%q and %q have different placeholders", english, translated)
		}
	}
}
