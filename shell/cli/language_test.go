package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"agentforge/internal/deck"
)

func TestAllWordingHasChinese(t *testing.T) {
	wording, err := deck.Load(locales)
	if err != nil {
		t.Fatal(err)
	}
	verbs := regexp.MustCompile(`%\w`)
	check := func(english string) string {
		chinese := wording.Say("zh", english, nil)
		if english != "" && chinese == english || !slices.Equal(verbs.FindAllString(english, -1), verbs.FindAllString(chinese, -1)) {
			t.Errorf("%q becomes %q", english, chinese)
		}
		return english
	}
	for _, cmd := range (Program{}).root().Commands() {
		if cmd.GroupID != "" { // the others are cobra's own
			reword(cmd, check)
		}
	}
	rewordHeadings("", check)
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		source, _ := os.ReadFile(file)
		for _, m := range regexp.MustCompile(`\.translate\(("[^"]*")\)`).FindAllSubmatch(source, -1) {
			english, _ := strconv.Unquote(string(m[1]))
			check(english)
		}
	}
}
