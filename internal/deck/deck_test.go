package deck

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"agentforge/internal/phrase"
)

func fill(t *testing.T, card string, data any) (*Deck, string) {
	t.Helper()
	d, err := Load(fstest.MapFS{
		"cards/main.json": {Data: []byte(card)},
		"cards/row.json":  {Data: []byte(`{"row":"${name}/${unit}"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	languages := phrase.NewShelf(fstest.MapFS{"zh/a.json": {Data: []byte(`{"Hello ${name}":"你好，${name}"}`)}})
	filled, err := d.Card(languages.In("zh"), "main", data)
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

func TestOnlyWhatPeopleReadIsWording(t *testing.T) {
	d, _ := fill(t, `{"type":"Card","body":[{"text":"Hello ${name}"},{"text":"${name}"},{"title":"Play"}]}`, nil)
	if got := fmt.Sprint(d.Wording()); got != "[Hello ${name} Play]" {
		t.Errorf("got %s", got)
	}
}

func TestAPlaceholderThatNamesNothingIsFound(t *testing.T) {
	type view struct {
		Unit string `json:"unit"`
		Rows []struct {
			Name string `json:"name"`
		} `json:"rows"`
	}
	d, _ := fill(t, `{"l":[{"$data":"${rows}","$include":"row"}]}`, nil)
	if err := d.Check("main", view{}); err != nil {
		t.Error(err)
	}
	d, _ = fill(t, `{"l":[{"$when":"${!rwos}"},{"$data":"${rows}","text":"${nme}"},{"$include":"row"}]}`, nil)
	for _, misspelt := range []string{"${!rwos}", "${nme}", "${name}"} {
		if err := d.Check("main", view{}); err == nil || !strings.Contains(err.Error(), misspelt) {
			t.Errorf("%s: got %v", misspelt, err)
		}
	}
}
