package puzzle

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	fen    = "6k1/p4ppp/8/8/8/8/8/3RK3 b - - 0 1"
	header = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes\n"
	row    = "a1," + fen + ",a7a6 d1d8,600,80,100,5,mate mateIn1\n"
)

func readAll(text string) (puzzles []Puzzle, problems []string) {
	for p, err := range Read(strings.NewReader(text)) {
		if err != nil {
			problems = append(problems, err.Error())
		} else {
			puzzles = append(puzzles, p)
		}
	}
	return puzzles, problems
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []Puzzle{{ID: "a1", FEN: fen, Moves: []string{"a7a6", "d1d8"}, Rating: 600, Themes: "mate mateIn1"}}
	for name, text := range map[string]string{
		"as published":    header + row,
		"no header":       row,
		"from Excel":      "\ufeff" + strings.NewReplacer(",", ";", "\n", "\r\n").Replace(header+",,,\n"+row+"\n"),
		"tabs":            strings.ReplaceAll(strings.ToUpper(header)+row, ",", "\t"),
		"from an old Mac": strings.ReplaceAll(header+row, "\n", "\r"),
		"under a title":   "sep=,\nMy puzzles, 25/12/2026\n\n" + header + row,
		"as decimals":     header + strings.Replace(row, "600", "600.0", 1),
		"from a web page": header + strings.ReplaceAll(row, " ", "\u00a0"),
		"other columns":   "Themes, Rating, Moves, FEN, Puzzle Id\nmate mateIn1, 600, a7a6 d1d8, " + fen + ", a1",
	} {
		if got, problems := readAll(text); problems != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: %v, %q", name, got, problems)
		}
	}
}

func TestABadRowIsNamedAndTheOthersLoad(t *testing.T) {
	for bad, want := range map[string]string{
		strings.Replace(row, "d1d8", "d1e8", 1): "Line 2: The move 2. d1e8 is not legal",
		strings.Replace(row, "600", "hard", 1):  "“hard” is not a whole number",
		strings.Replace(row, "600", "1.234", 1): "“1.234” is not a whole number",
		strings.Replace(row, "600", "NaN", 1):   "“NaN” is not a whole number",
		strings.Replace(row, "6k1", "7k1", 1):   "rank 8 has 9 squares",
		strings.Replace(row, " d1d8", "", 1):    "in pairs",
		"hello\n":                               "needs the columns",
	} {
		if got, problems := readAll(header + bad + row); len(got) != 1 || len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%q: %v, %q", bad, got, problems)
		}
	}
}

func TestReadingStopsAtTheLimitAndSaysSo(t *testing.T) {
	got, problems := readAll(header + row + strings.Repeat("x", maxBytes) + "\n" + row)
	if len(got) != 1 || !cmp.Equal(problems, []string{"Only the first 8 MiB of a file are read."}) {
		t.Errorf("got %v, %.200q", got, problems)
	}
}

func TestAHardPuzzleEarnsMoreAndCostsLess(t *testing.T) {
	got := []int{Rate(800, 800, true), Rate(800, 800, false), Rate(800, 1200, true), Rate(800, 1200, false)}
	if want := []int{820, 780, 836, 796}; !cmp.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(header + row)
	f.Add("Puzzles\n" + strings.ReplaceAll(row, ",", ";"))
	f.Fuzz(func(t *testing.T, text string) {
		puzzles, _ := readAll(text)
		for _, p := range puzzles {
			if p.ID == "" || p.Rating < 1 || len(p.Moves) == 0 || len(p.Moves)%2 == 1 {
				t.Fatalf("%q gave %+v", text, p)
			}
		}
	})
}
