package phrase

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func shelfOf(files map[string]string) *Shelf {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return NewShelf(folder)
}

func TestANumberChoosesItsLanguagesPluralForm(t *testing.T) {
	polish := shelfOf(map[string]string{
		"pl/a.json": `{"${n} files": {"one": "${n} plik", "few": "${n} pliki", "other": "${n} plików"}}`,
	}).In("pl_PL.UTF-8")
	for n, want := range map[int]string{1: "1 plik", 3: "3 pliki", 5: "5 plików", 22: "22 pliki"} {
		if got := polish.Say("${n} files", "n", n); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnErrorIsToldThroughWhatWrapsIt(t *testing.T) {
	l := shelfOf(map[string]string{
		"qaa/a.json": "\ufeff" + `{"cannot read ${name}: ${cause}": "${name}? ${cause}!", "it is empty": "nix"}`,
	}).In("qaa")
	empty := New("it is empty")
	err := errors.Join(
		fmt.Errorf("a.toml:3: %w", New("cannot read ${name}: ${cause}", "name", "it is empty ${cause}", "cause", empty)),
		fmt.Errorf("b.toml: %w", fs.ErrPermission))
	if got, want := l.Tell(err), "a.toml:3: it is empty ${cause}? nix!\nb.toml: permission denied"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, empty) || !strings.HasPrefix(err.Error(), "a.toml:3: cannot read it is empty ${cause}: it is empty") {
		t.Errorf("in English it is %q", err)
	}
}

func TestWhatALanguageLacksIsSaidInEnglish(t *testing.T) {
	shelf := shelfOf(map[string]string{"fr/a.json": `{"Yes": "Oui"}`, "fr/b.json": `{"No": 3}`})
	if got := shelf.In("fr").Sentences(shelf.In("fr").Say("Yes"), "", shelf.In("fr").Say("No")); got != "Oui No" {
		t.Errorf("got %q", got)
	}
	if err := shelf.Check(); err == nil || !strings.Contains(err.Error(), "fr/b.json") {
		t.Errorf("the check says %v", err)
	}
	if got := shelf.In("../de").Tag(); got != English {
		t.Errorf("an unknown language is %q", got)
	}
}

func TestTheLanguagesThatComeWithTheProgramCanBeRead(t *testing.T) {
	if err := Installed().Check(); err != nil {
		t.Error(err)
	}
}
