package card

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"agentforge/internal/phrase"
	"agentforge/internal/textfile"
)

func decoded(t *testing.T, raw string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(raw), &value); err != nil {
		t.Fatalf("%v in %s", err, raw)
	}
	return value
}

func mended(t *testing.T, raw string) (json.RawMessage, []string) {
	t.Helper()
	card, warnings, err := Mend([]byte(raw))
	if err != nil {
		t.Fatalf("%v in %s", err, raw)
	}
	var texts []string
	for _, warning := range warnings {
		texts = append(texts, warning.Error())
	}
	return card, texts
}

func withBody(elements string) string {
	return `{"type":"AdaptiveCard","version":"1.5","body":[` + elements + `]}`
}

const hi = `{"type":"TextBlock","text":"Hi","wrap":true}`

func TestCardIsFoundHoweverItIsWrapped(t *testing.T) {
	quoted, _ := json.Marshal(withBody(hi))
	for _, raw := range []string{
		string(quoted),
		"```json\n" + withBody(hi) + "\n```",
		withBody(hi+",") + " // it's \"done",
		`{"adaptive_card":` + withBody(hi) + `}`,
		`{"contentType":"application/vnd.microsoft.card.adaptive","content":` + withBody(hi) + `}`,
		`{"type":"adaptivecard","version":1.6,"body":` + hi + `}`,
		`{"type":"AdaptiveCard","items":[` + hi + `]}`,
		`{"body":"Hi"}`,
		`[` + hi + `]`,
		hi,
	} {
		got, _ := mended(t, raw)
		if diff := cmp.Diff(decoded(t, withBody(hi)), decoded(t, string(got))); diff != "" {
			t.Errorf("%s: %s", raw, diff)
		}
	}
}

func TestSlipsAreMended(t *testing.T) {
	cell := func(text string) string {
		return `{"type":"TableCell","items":[{"type":"TextBlock","text":"` + text + `","wrap":true}]}`
	}
	for _, c := range [][2]string{
		{`{"type":"text","value":"Hi"}`, hi},
		{`{"text":"Hi"}, null, 7`, hi},
		{`{"type":"TextBlock","text":42,"weight":"Bold","color":"red","wrap":"false"}`,
			`{"type":"TextBlock","text":"42","weight":"bolder","color":"attention","wrap":false}`},
		{`{"type":"Sparkle"},{"type":"Image"},` + hi, hi},
		{`{"type":"Button","text":"Go"}`, `{"type":"ActionSet","actions":[{"type":"Action.Submit","title":"Go"}]}`},
		{`{"type":"ActionSet","actions":["Yes",{"type":"Action.Execute","title":"No"},{"verb":"a/b"},{"type":"Action.OpenUrl","url":"javascript:x()"}]}`,
			`{"type":"ActionSet","actions":[{"type":"Action.Submit","title":"Yes"},{"type":"Action.Submit","title":"No"},{"type":"Action.Execute","verb":"a/b"}]}`},
		{`{"type":"Container","body":[` + hi + `],"actions":["Go"]}`,
			`{"type":"Container","items":[` + hi + `,{"type":"ActionSet","actions":[{"type":"Action.Submit","title":"Go"}]}]}`},
		{`{"type":"ColumnSet","columns":[` + hi + `]}`, `{"type":"ColumnSet","columns":[{"type":"Column","items":[` + hi + `]}]}`},
		{`{"type":"FactSet","facts":{"Age":9}}`, `{"type":"FactSet","facts":[{"title":"Age","value":"9"}]}`},
		{`{"type":"Input.ChoiceSet","options":["a",{"label":"B","value":2}]}`,
			`{"type":"Input.ChoiceSet","id":"input","choices":[{"title":"a","value":"a"},{"title":"B","value":"2"}]}`},
		{`{"type":"Input.Text","id":"a"},{"type":"Input.Number","id":"a","min":"1"}`,
			`{"type":"Input.Text","id":"a"},{"type":"Input.Number","id":"a2","min":1}`},
		{`{"type":"Table","columns":["N"],"rows":[[1]]}`,
			`{"type":"Table","columns":[{"width":1}],"rows":[{"type":"TableRow","cells":[` + cell("N") + `]},{"type":"TableRow","cells":[` + cell("1") + `]}]}`},
		{`{"type":"BarChart","data":[{"label":"Mon","value":"3"}]}`, `{"type":"Chart.VerticalBar","data":[{"x":"Mon","y":3}]}`},
		{`{"type":"Chart.Pie","data":[{"x":"A","y":1}]}`, `{"type":"Chart.Donut","data":[{"legend":"A","value":1}]}`},
		{`{"type":"Chart.Line","data":[{"legend":"A","values":[{"x":1,"y":2}]}]}`, `{"type":"Chart.Line","series":[{"legend":"A","values":[{"x":1,"y":2}]}]}`},
		{`{"type":"Progress","percent":"40%"}`, `{"type":"ProgressBar","value":40}`},
	} {
		got, warnings := mended(t, withBody(c[0]))
		if diff := cmp.Diff(decoded(t, withBody(c[1])), decoded(t, string(got))); diff != "" || len(warnings) == 0 {
			t.Errorf("%s: warnings %q\n%s", c[0], warnings, diff)
		}
	}
}

func TestSoundCardPassesThrough(t *testing.T) {
	raw := withBody(`{"type":"Countdown","seconds":5,"running":true},{"type":"Icon","name":"play"},{"type":"Badge","text":"New"},
		{"type":"Input.Path","id":"p","mode":"open"},{"type":"Chart.Timeline","rows":[]},
		{"type":"ActionSet","future":1,"actions":[{"type":"Action.Execute","verb":"a/b","data":{"id":9007199254740993,"text":1,"weight":"bold"}}]}`)
	got, warnings := mended(t, raw)
	if diff := cmp.Diff(decoded(t, raw), decoded(t, string(got))); diff != "" || warnings != nil || !strings.Contains(string(got), "9007199254740993") {
		t.Errorf("got %s with warnings %q\n%s", got, warnings, diff)
	}
}

func TestOnlyWhatCannotRenderIsAnError(t *testing.T) {
	for raw, want := range map[string]string{
		``:                             "not JSON",
		`"a card, please"`:             "not JSON",
		withBody(hi)[:60]:              "not JSON",
		`{}`:                           "not a card",
		`null`:                         "not a card",
		`{"type":"Sparkle"}`:           "not a card",
		`{"body":42}`:                  "nothing in the card",
		withBody(`{"type":"Sparkle"}`): `body[0]: left out the unknown type "Sparkle"`,

		strings.Repeat("[", 1e6):                          "nested deeper",
		`/* " */` + strings.Repeat("[", 1e6):              "nested deeper",
		withBody(strings.Repeat(`"a",`, 5000) + hi):       "limit of 5000 elements",
		withBody(`"` + strings.Repeat("a", 3<<20) + `""`): "limit of 2 MiB",
	} {
		if _, _, err := Mend([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", raw, err, want)
		}
	}
}

func TestPublishedSamplesLoseNothing(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/data/cards/v*/*/*.json")
	if len(files) == 0 {
		t.Skip("Microsoft's sample cards are not in ../shared/data/cards")
	}
	for _, file := range files {
		raw, err := textfile.Read(file, MaxBytes)
		if err != nil {
			t.Fatal(err)
		}
		card, warnings := mended(t, string(raw))
		if before, after := Text(raw), Text(card); before != after {
			t.Errorf("%s: %q\n%s", file, warnings, cmp.Diff(before, after))
		}
	}
}

func anyValue(depth int) *rapid.Generator[any] {
	names := []string{"", "x", "1", "drop", "AdaptiveCard", "TextBlock", "Container", "ColumnSet", "Column", "Table", "FactSet",
		"ImageSet", "Input.Text", "Input.ChoiceSet", "ActionSet", "Action.ShowCard", "Action.Execute", "Chart.Line", "Chart.Donut"}
	keys := []string{"body", "actions", "items", "columns", "rows", "cells", "text", "title", "id", "value", "card", "data",
		"series", "values", "facts", "choices", "images", "fallback", "selectAction"}
	leaf := rapid.OneOf(rapid.SampledFrom(names).AsAny(), rapid.SampledFrom([]any{nil, true, 2}))
	if depth == 0 {
		return leaf
	}
	inner := anyValue(depth - 1)
	node := rapid.Custom(func(t *rapid.T) any {
		node := rapid.MapOfN(rapid.SampledFrom(keys), inner, 0, 4).Draw(t, "fields")
		node["type"] = leaf.Draw(t, "type")
		return node
	})
	return rapid.OneOf(node, node, rapid.SliceOfN(inner, 0, 3).AsAny(), leaf)
}

func TestAnyJSONIsMendedOrRefused(t *testing.T) {
	values := anyValue(4)
	for seed := range 1000 {
		raw, _ := json.Marshal(object{"body": []any{"Hi", values.Example(seed)}})
		once, _ := mended(t, string(raw))
		twice, _ := mended(t, string(once))
		if !reflect.DeepEqual(decoded(t, string(once)), decoded(t, string(twice))) {
			t.Fatalf("mending %s again changes it:\n%s\n%s", raw, once, twice)
		}
	}
}

func TestWhatTheHostReadsFromACard(t *testing.T) {
	card, _ := mended(t, `{"refresh":{"action":{"type":"Action.Execute","verb":"s/home","data":{"n":1}}},
		"body":[{"type":"Container","selectAction":{"verb":"s/open"},"items":["Hi",{"type":"FactSet","facts":{"Age":9}}]}],
		"actions":[{"title":"Go","data":{"type":"Action.Execute","verb":"s/smuggled"}},
			{"title":"More","card":{"actions":[{"title":"Add","verb":"s/add"}]}}]}`)
	if got, want := Verbs(card), []string{"s/add", "s/home", "s/open"}; !slices.Equal(got, want) {
		t.Errorf("got verbs %q, want %q", got, want)
	}
	if verb, data, ok := Refresh(card); verb != "s/home" || string(data) != `{"n":1}` || !ok {
		t.Errorf("got refresh %q %s %v", verb, data, ok)
	}
	if _, _, ok := Refresh([]byte(withBody(hi))); ok {
		t.Error("a card with no refresh has one")
	}
	if got, want := Text(card), "Hi\nAge: 9\n[Go]\n[More]\n[Add]"; got != want {
		t.Errorf("got text %q, want %q", got, want)
	}
}

func TestFormAsksInTheSchemasOrder(t *testing.T) {
	form, err := Form("[Who](https://example.org)?", []byte(`{"type":"object","required":["name","agree"],"properties":{
		"name":{"type":"string","title":"Name","description":"In full"},
		"age":{"type":"integer","minimum":0,"default":9},
		"agree":{"type":"boolean","description":"I agree"},
		"size":{"type":"string","enum":["s","m"],"enumNames":["Small","Medium"]},
		"days":{"type":"array","default":["mo","tu"],"items":{"anyOf":[{"const":"mo","title":"Monday"},{"const":"tu"}]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := []Input{
		{ID: "name", Label: "Name"},
		{ID: "age", Label: "age", Value: "9"},
		{ID: "agree", Label: "I agree", Value: "false", Choices: []Choice{{"true", "✓"}, {"false", "✗"}}},
		{ID: "size", Label: "size", Choices: []Choice{{"s", "Small"}, {"m", "Medium"}}},
		{ID: "days", Label: "days", Value: "mo,tu", Choices: []Choice{{"mo", "Monday"}, {"tu", "tu"}}},
	}
	if diff := cmp.Diff(want, Inputs(form)); diff != "" {
		t.Error(diff)
	}
	if got := want[4].Show("mo,tu", phrase.In(phrase.English)) + "|" + want[0].Show("a,b", phrase.In(phrase.English)); got != "Monday, tu|a,b" {
		t.Errorf("the values show as %q", got)
	}
	if _, warnings := mended(t, string(form)); warnings != nil {
		t.Errorf("the form needs mending: %q", warnings)
	}
	if strings.Contains(string(form), "\"TextBlock") || strings.Count(string(form), `"isRequired":true`) != 1 {
		t.Errorf("want no Markdown, and only the name required: %s", form)
	}
	if _, err := Form("", []byte(`{"properties":[]}`)); err == nil {
		t.Error("a malformed schema made a form")
	}
}
