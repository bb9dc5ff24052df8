package tomlfile

import (
	"strings"
	"testing"
	"time"
)

type document struct {
	Name   string
	Window struct {
		Width int
		Share *float64 `toml:"panel_share"`
	}
	Roles map[string]struct {
		Tools   []string
		Expires time.Duration
	}
	Turn []struct{ Say string }
	Free map[string]any
}

func TestErrorsNameFileLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\n[window]\nwidht = 3":                   `a.toml:3: unknown key "widht"; did you mean "width"?`,
		"\n[windw]\nwidth = 3\nheight = 4":        `a.toml:2: unknown key "windw"; did you mean "window"?`,
		"\n\n[rules.owner]":                       `a.toml:3: unknown key "rules"; did you mean "roles"?`,
		"\nwindow.colour = 3":                     `a.toml:2: unknown key "colour"; use one of panel_share, width`,
		"[window]\nwidth = '3'":                   `a.toml:2: "window.width" must be a whole number, without quotes`,
		"[roles.\"a.b\"]\n\ntools = 'x'":          `a.toml:3: "roles.a.b.tools" must be a list in [brackets]`,
		"[roles.a]\ntools = [1, 2]":               `a.toml:2: "roles.a.tools" must be text in quotes`,
		"roles = { a = { expires = 300 } }":       `a.toml:1: "roles.a.expires" must be a duration in quotes, such as "30s" or "5m"`,
		"[[turn]]\nsay = 'a'\n[[turn]]\nsai = 1":  `a.toml:4: unknown key "sai"; did you mean "say"?`,
		"name = 'a'\nname = 'b'":                  `a.toml:2: at key "name": Key 'name' has already been defined.`,
		"nam = 1\nwindow = 2":                     "a.toml:1: unknown key \"nam\"; did you mean \"name\"?\na.toml:2: \"window\" must be a table",
		"\nfree = " + strings.Repeat("{a=", 9000): "a.toml:2: this is nested more than 64 deep",
		"[" + strings.Repeat("a.", 9000) + "a]":   "a.toml:1: this is nested more than 64 deep",
	} {
		if _, err := Decode("a.toml", []byte(text), new(document)); err == nil || err.Error() != want {
			t.Errorf("%.60s\n got %.200v\nwant %s", text, err, want)
		}
	}
}

func TestDecodeKeepsDefaultsAndKnowsLines(t *testing.T) {
	doc := document{Name: "kept"}
	text := "[Window]\npanel_share = 1\n[free]\nany = { thing = [1, 'a'] }\n[roles.a]\nexpires = '5m'\n" +
		"tools = [\"\"\"" + strings.Repeat("[\n", 99) + "\"\"\", '" + strings.Repeat("{.", 99) + "'] # " + strings.Repeat("[", 99)
	f, err := Decode("a.toml", []byte(text), &doc)
	if err != nil {
		t.Fatal(err)
	}
	if doc.Name != "kept" || *doc.Window.Share != 1 || doc.Roles["a"].Expires != 5*time.Minute {
		t.Errorf("got %+v", doc)
	}
	if got := f.Errorf([]string{"roles", "a", "absent"}, "no").Error(); got != "a.toml:5: no" {
		t.Errorf("got %s, want the line of the table", got)
	}
}
