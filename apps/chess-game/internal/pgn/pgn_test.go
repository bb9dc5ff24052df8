package pgn

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/chess-game/internal/shareddata"
	"agentforge/internal/textfile"
)

func readAll(text string) (games []Game, problems []string) {
	for game, err := range Read(text) {
		if err != nil {
			problems = append(problems, err.Error())
		} else {
			games = append(games, game)
		}
	}
	return games, problems
}

func TestRealFilesSurviveExportAndImport(t *testing.T) {
	folder := shareddata.Path(t, "pgn")
	files, err := os.ReadDir(folder)
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		text, err := textfile.Read(filepath.Join(folder, file.Name()), 1<<20)
		if err != nil {
			t.Fatal(err)
		}
		games, problems := readAll(string(text))
		if want := strings.Count(string(text), "[Event "); len(games) != want || problems != nil {
			t.Fatalf("%s: %d of %d games, %q", file.Name(), len(games), want, problems)
		}
		var exported strings.Builder
		for _, g := range games {
			exported.WriteString(g.String() + "\n")
		}
		again, problems := readAll(exported.String())
		if !reflect.DeepEqual(games, again) {
			t.Errorf("%s: %q\n%s", file.Name(), problems, cmp.Diff(games, again))
		}
		for _, mark := range []string{"$", "%eval", "%clk", "comment text"} {
			count := func(s string) int { return strings.Count(strings.Join(strings.Fields(s), " "), mark) }
			if count(exported.String()) != count(string(text)) {
				t.Errorf("%s: export lost some of %q", file.Name(), mark)
			}
		}
	}
}

func TestAnnotationsAreKept(t *testing.T) {
	const in = `% an escaped line
[White "A "quoted" name"] [Black "back\\slash"]
{Before.} 1.e4!? $14 e5 ;to the end
(1...c5 (1...e6 2.d4) 2.-- d6) 2.Ng1-f3 Nc6 3.Bc4 Bc5 4.0-0 +- ½-½`
	const want = `[White "A \"quoted\" name"]
[Black "back\\slash"]

{Before.} 1. e4!? $14 e5 {to the end} (1... c5 (1... e6 2. d4) 2. -- d6) 2. Nf3
Nc6 3. Bc4 Bc5 4. O-O +- 1/2-1/2
`
	for _, text := range []string{in, want, strings.ReplaceAll(in, "\n", "\r"), strings.ReplaceAll(in, "\n", "\r\n")} {
		if games, problems := readAll(text); len(games) != 1 || games[0].String() != want {
			t.Errorf("got %v, %q", games, problems)
		}
	}
}

func TestABadGameIsNamedAndTheOthersLoad(t *testing.T) {
	const good = "[Event \"good\"]\n\n1. d4 d5 *\n\n"
	const header = "[Event \"bad\"]\n[White \"Ann\"]\n[Black \"Bo\"]\n"
	for bad, want := range map[string]string{
		"\n1. e4 e5\n2. Ke3 Nc6 1-0":                    "Game 2 (Ann – Bo), line 10: 2. Ke3 can't be played. The king on e1 can't reach e3.",
		"1. e4 e5 (1... Nf3) *":                         "1... Nf3 can't be played",
		"1. Nf3 a6 2. d3 a5 3. Nd2 *":                   "3. Nd2 can't be played. It could be",
		"1. e4 banana *":                                "1... banana can't be played. That is not a move",
		"1. e4 {never closed":                           "“{never closed” is never closed",
		"1. e4 (1. d4 *":                                "“(” is never closed",
		"1. e4 ) *":                                     "“)” is out of place",
		"1. e4 -- *":                                    "1... -- can't be played",
		"[Round \"1\n[Site \"x\"]\n1. e4 *":             "line 8: “[Round \"1” is never closed",
		"[FEN \"8/8/8/8 w - - 0 1\"]\n1. e4 *":          "4 ranks instead of 8",
		"[Variant \"Atomic\"]\n1. e4 *":                 "not Atomic",
		"1. e4 " + strings.Repeat("(1. d4 ", 5000):      "32 nested",
		strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 501) + "1-0": "2000 half-moves",
	} {
		games, problems := readAll(good + header + bad + "\n\n" + good)
		if len(games) != 2 || len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%.40q: %d games and %q, want %q", bad, len(games), problems, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[Event \"x\"]\n1. e4! {hi} (1. d4 $2 -- 2. c4) e5 1-0")
	f.Add("[FEN \"4k3/P7/8/8/8/8/8/4K3 w\"]\r1.a8=Q+ ;one\r{[%clk 0:01]} () Kd7 *")
	f.Fuzz(func(t *testing.T, text string) {
		games, _ := readAll(text)
		for _, g := range games {
			again, problems := readAll(g.String())
			if len(again) != 1 || !reflect.DeepEqual(again[0].Record(), g.Record()) {
				t.Fatalf("%q was exported as %q: %q", text, g, problems)
			}
		}
	})
}
