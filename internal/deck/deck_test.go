package deck

import (
	"fmt"
	"testing"
	"testing/fstest"
)

func fill(t *testing.T, card string, data any) (*Deck, string) {
	t.Helper()
	d, err := Load(fstest.MapFS{
		"cards/main.json": {Data: []byte(card)},
		"cards/row.json":  {Data: []byte(`{"row":"${name}/${unit}"}`)},
		"locales/zh.json": {Data: []byte(`{"Hello ${name}":"你好，${name}"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	filled, err := d.Card("zh", "main", data)
	if err != nil {
		t.Fatal(err)
	}
	return d, string(filled)
}

func TestTemplates(t *testing.T) {
	data := Vars{"name": `*[x](y)* "${unit}"`, "unit": "min", "move": "50. Qb7", "n": 90, "none": []int{}, "rows": []Vars{{"name": "a"}, {"name": "b"}}}
	for card, want := range map[string]string{
		`{"value":"${n}","gone":"${absent}"}`:                    `{"value":90}`,
		`{"type":"TextBlock","text":"${n}"}`:                     `{"text":"90","type":"TextBlock"}`,
		`{"type":"TextBlock","text":"Hello ${name}"}`:            `{"text":"你好，\\*\\[x\\](y)\\* \"$\\{unit}\"","type":"TextBlock"}`,
		`{"type":"TextBlock","text":"${move}"}`:                  `{"text":"50\\. Qb7","type":"TextBlock"}`,
		`{"title":"${name}"}`:                                    `{"title":"*[x](y)* \"${unit}\""}`,
		`{"l":[{"$data":"${rows}","$include":"row"}]}`:           `{"l":[{"row":"a/min"},{"row":"b/min"}]}`,
		`{"l":[{"$when":"${none}"},{"$when":"${!none}","a":1}]}`: `{"l":[{"a":1}]}`,
	} {
		if _, got := fill(t, card, data); got != want {
			t.Errorf("%s\n got %s\nwant %s", card, got, want)
		}
	}
}

func TestUntranslatedListsOnlyWording(t *testing.T) {
	d, _ := fill(t, `{"type":"Card","body":[{"text":"Hello ${name}"},{"text":"${name}"},{"title":"Play"}]}`, nil)
	if got := fmt.Sprint(d.Untranslated("zh")); got != "[Play]" {
		t.Errorf("got %s", got)
	}
}
