package quiz

import (
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agentforge/internal/phrase"
)

func sample(k kind, seed uint64, words *phrase.Language) Question {
	return k.question(dice{rand.New(rand.NewPCG(seed, 1))}, words)
}

func TestEveryAnswerAgreesWithAnIndependentMethod(t *testing.T) {
	words := phrase.In("en")
	for _, k := range kinds() {
		t.Run(fmt.Sprint(k.name, k.level), func(t *testing.T) {
			for seed := range uint64(300) {
				q := sample(k, seed, words)
				got, _ := q.Answer.Float64()
				if want := solve(q); !(math.Abs(got-want) < 1e-9) {
					t.Fatalf("seed %d: %s: the generator says %v, the solver %v", seed, q.Text, got, want)
				}
			}
		})
	}
}

func TestSolutionsEndInTheAnswerInBothLanguages(t *testing.T) {
	en, zh := phrase.In("en"), phrase.In("zh")
	for _, k := range kinds() {
		for seed := range uint64(20) {
			english, chinese := sample(k, seed, en), sample(k, seed, zh)
			if a, b := numbersIn(english.Text), numbersIn(chinese.Text); !slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
				t.Fatalf("the translation has other numbers: %s / %s", english.Text, chinese.Text)
			}
			for _, q := range []Question{english, chinese} {
				words := strings.FieldsFunc(q.Solution, func(r rune) bool { return !strings.ContainsRune("0123456789./-", r) })
				words = slices.DeleteFunc(words, func(w string) bool { return strings.Trim(w, ".-") == "" })
				if right, err := q.Mark(words[len(words)-1]); !right || q.Text == "" || strings.Contains(q.Text+q.Solution, "$") {
					t.Fatalf("%s: %q then %q does not end in %v (%v)", k.name, q.Text, q.Solution, q.Answer, err)
				}
			}
			if english.Figure != "" {
				if err := xml.Unmarshal([]byte(english.Figure), new(struct{})); err != nil {
					t.Fatalf("%s: %v", k.name, err)
				}
			} else if k.topic == Geometry {
				t.Fatalf("%s has no figure", k.name)
			}
		}
	}
}

func TestASeedGivesOneQuestionAtEveryLevel(t *testing.T) {
	for level := FirstLevel - 1; level <= LastLevel+1; level++ {
		texts := map[string]bool{}
		for seed := range uint64(25) {
			q := New(level, seed, phrase.In("en"))
			if zh := New(level, seed, phrase.In("zh")); zh.Answer.Cmp(q.Answer) != 0 || zh.Figure != q.Figure {
				t.Fatalf("level %d, seed %d depends on the language", level, seed)
			}
			texts[q.Text+q.Figure] = true
		}
		if len(texts) < 15 {
			t.Errorf("level %d has only %d different questions in 25", level, len(texts))
		}
	}
}

func TestMarking(t *testing.T) {
	for answer, forms := range map[string][2][]string{
		"1/2":  {{"0.5", "0,5", "1/2", " .5 ", "2/4", "1 / 2", "½", "0.50", "50%", "０．５", "0。5", "x = 0.5"}, {"5", "0.51", "-0.5", "2/1 1"}},
		"3/2":  {{"1 1/2", "1½", "1,5", "3/2"}, {"11/2"}},
		"-7":   {{"minus seven", "负七", "-7", "−7", "x=-7", "- 7"}, {"7"}},
		"10":   {{"10", "010", "10.", "10 cm", "10cm²", "10 cm2", "10°", "10 个", "$10", "10 km/h"}, {"8", "1 0", "0xa", "1e1", "10%"}},
		"10/3": {{"010/3"}, {"3.33"}},
		"13":   {{"=13", "= 13", "13 stickers.", "13!", "Thirteen", "十三", "十三个", "it's 13", "答案是13。"}, {"thirty", "13 hundred", "13 thousand", "13百"}},
		"900":  {{"9 hundred", "nine hundred", "九百"}, {"9"}},
		"5/2":  {{"two and a half", "2 and a half", "two point five", "二分之五"}, {"2", "half"}},
		"1200": {{"12 hundred", "one thousand two hundred", "1,200", "1 200", "1.200"}, {"12,00"}},
	} {
		q := Question{Answer: new(big.Rat)}
		q.Answer.SetString(answer)
		for i, want := range []bool{true, false} {
			for _, typed := range forms[i] {
				if got, err := q.Mark(typed); got != want {
					t.Errorf("%q for %s: got %v (%v)", typed, answer, got, err)
				}
			}
		}
	}
}

func TestWhatIsNotAnAnswerIsNotATry(t *testing.T) {
	q := Question{Answer: big.NewRat(8, 1)}
	for typed, want := range map[string]error{
		"": ErrNotANumber, "lots": ErrNotANumber, "8 halves": ErrNotANumber, "7 or 8": ErrNotANumber, "5+3": ErrNotANumber, "8/0": ErrNotANumber,
		"1e999999999": ErrNotANumber, strings.Repeat("8", 1<<20): ErrNotANumber, "56/7": ErrUnfinished, "63/7": ErrUnfinished,
	} {
		if right, err := q.Mark(typed); right || !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, %v; want %v", typed, right, err, want)
		}
	}
}

func FuzzReadings(f *testing.F) {
	for _, s := range []string{"0,5", "1 1/2", "-1,200 cm²", "x = ½", "0/0", "1.2.3", "50%"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		values, err := readings(typed)
		if (err == nil) != (len(values) > 0) || len(values) > 2 {
			t.Fatalf("%q: %v, %v", typed, values, err)
		}
		for _, v := range values {
			if plain := v.RatString(); len(plain) <= maxAnswerBytes {
				if right, err := (Question{Answer: v}).Mark(plain); !right {
					t.Fatalf("%q reads as %s, which does not read as itself: %v", typed, plain, err)
				}
			}
		}
	})
}

func TestTheLevelAdaptsWithinBounds(t *testing.T) {
	for _, c := range []struct {
		current, set Level
		outcomes     []outcome
		want         Level
	}{
		{4, 4, nil, 4},
		{4, 4, []outcome{wrong, unaided, unaided, unaided}, 5},
		{4, 4, []outcome{unaided, helped, unaided}, 4},
		{4, 4, []outcome{unaided, wrong, wrong}, 3},
		{3, 4, []outcome{wrong, wrong}, 3},
		{6, 4, []outcome{unaided, unaided, unaided}, 6},
		{9, 8, []outcome{unaided, unaided, unaided}, 9},
		{1, 7, nil, 6},
	} {
		if got := nextLevel(c.current, c.set, c.outcomes); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	if got := []int{worth(3, 4), worth(4, 4), worth(5, 4), worth(6, 4)}; !slices.Equal(got, []int{1, 2, 3, 3}) {
		t.Errorf("worth: %v", got)
	}
}

func TestARoundPaysForUnaidedAnswersUpToTheCap(t *testing.T) {
	var p Progress
	terms := Terms{Level: 4, Day: "Monday", Room: 8}
	p.Begin(6)
	var earned []int
	for seed := uint64(0); !p.Round.Over(); seed++ {
		p.Ask(terms, seed)
		if p.Ask(terms, 99); p.Open.Seed != seed {
			t.Fatal("asking again changed the question")
		}
		if err := p.Answer(terms, "no idea"); err == nil || p.Open == nil {
			t.Fatal("words counted as a try")
		}
		p.Open.Helped = seed == 0
		if err := p.Answer(terms, p.Open.Question(phrase.In("en")).Answer.RatString()); err != nil {
			t.Fatal(err)
		}
		earned = append(earned, p.Last.Minutes)
		terms.Room -= p.Last.Minutes
	}
	if !slices.Equal(earned, []int{0, 2, 2, 2, 2, 0}) || p.Level != 5 || p.Round != (Round{6, 6, 6, 8}) {
		t.Errorf("earned %v: %+v", earned, p)
	}
}

// earnings is the mean a day, and the share of right answers that were paid.
func earnings(set Level, tries int, chance func(Level) float64) (minutes, paidShare float64) {
	const days = 200
	r := rand.New(rand.NewPCG(1, 2))
	var rights, paid float64
	for day := range days {
		var p Progress
		terms := Terms{Level: set, Day: fmt.Sprint(day), Room: 1000}
		for range tries {
			p.Begin(1)
			p.Ask(terms, 0)
			p.finish(terms, r.Float64() < chance(p.Level))
			minutes += float64(p.Last.Minutes) / days
			rights += float64(p.Round.Right)
			paid += float64(min(p.Last.Minutes, 1))
		}
	}
	return minutes, paid / rights
}

func TestGuessingEarnsNextToNothing(t *testing.T) {
	// This guesser knows the commonest answer to each kind of question, and always gives it.
	words, luck, kindsAt := phrase.In("en"), map[Level]float64{}, map[Level]float64{}
	for _, k := range kinds() {
		const seeds = 300
		seen, most := map[string]int{}, 0
		for seed := range uint64(seeds) {
			answer := sample(k, seed, words).Answer.RatString()
			seen[answer]++
			most = max(most, seen[answer])
		}
		luck[k.level] += float64(most) / seeds
		kindsAt[k.level]++
	}
	for set := FirstLevel; set <= LastLevel; set++ {
		minutes, _ := earnings(set, 200, func(l Level) float64 { return luck[l] / kindsAt[l] })
		if t.Logf("level %d: %.2f minutes a day", set, minutes); minutes > 1.2 {
			t.Errorf("200 guesses a day at level %d earn too much", set)
		}
	}
	if _, paid := earnings(4, MaxRound, func(Level) float64 { return 0.7 }); paid < 0.95 {
		t.Errorf("a child who gets 70%% right is paid for only %.0f%% of them", 100*paid)
	}
}
