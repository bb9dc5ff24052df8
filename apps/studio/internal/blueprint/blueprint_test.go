package blueprint

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func outline(b Blueprint) string {
	s := fmt.Sprintf("%s|%s|%s|", b.Brief.ProjectTitle, b.Brief.Language, b.Experience.DesignIntent)
	for _, r := range b.Brief.Roles {
		s += r.RoleID + map[bool]string{true: "*"}[r.Primary] + " "
	}
	for _, p := range b.Site.Pages {
		s += "/" + p.Slug
		for _, section := range p.Sections {
			s += " " + section.FileName
		}
	}
	return s
}

const nested = `{"brief":{"projectTitle":"Café","language":"fr","roles":[{"roleName":"Coffee Lover"}]},
	"experience":{"designIntent":"warm"},"site":{"pages":[{"title":"Home","sections":[{"fileName":"hero-section"}]}]}}`

var shapes = map[string]string{
	nested:                         "Café|fr|warm|coffee-lover* /home HeroSection",
	"```json\n" + nested + "\n```": "Café|fr|warm|coffee-lover* /home HeroSection",
	`Use {braces} and {"a":1}. Here: ` + nested + " Enjoy {it}!":      "Café|fr|warm|coffee-lover* /home HeroSection",
	`{"blueprint":` + nested + `}`:                                    "Café|fr|warm|coffee-lover* /home HeroSection",
	strings.TrimRight(nested, `"]}`):                                  "Café|fr|warm|coffee-lover* /home HeroSection",
	"\ufeff" + strings.ReplaceAll(nested, "}]", "},]\r\n") + " Done.": "Café|fr|warm|coffee-lover* /home HeroSection",

	`{"projectTitle":"Shop","language":" ","designIntent":{"mood":["bold","fun"]},"roles":[],"pages":[{"title":"首页"},"About us","About us"]}`:         "Shop|en|mood: bold, fun|visitor* /page-1 Section1/about-us AboutUs/about-us-2 AboutUs2",
	`{title:'CV', design_intent:'plain', Language:'Chinese', roles:[{roleName:'访客'},{priority:'primary'},'Boss','Boss'], sections:['pricing_table']}`: "CV|zh|plain|role-1 role-2* boss boss-2 /home PricingTable",
	`{"brief":{"projectTitle":"Nested"},"projectTitle":"Flat","title":"Single","pages":[{"slug":"a"}],"sections":["b"]}`:                              "Nested|en|Clear, calm and easy to read|visitor* /a A",
	`{"title":"T","designIntent":"d","sections":["FAQ section","英雄区","3d-view","Hero","hero","Hero.tsx","con",{"fileName":"价格","title":"Prix été"}]}`: "T|en|d|visitor* /home FAQSection Section2 Section3dView Hero Hero2 Hero3 SectionCon PrixEte",
}

func TestEachShapeIsRead(t *testing.T) {
	for text, want := range shapes {
		b, _, err := Parse(text)
		if got := outline(b); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

// The files are raw replies of SmolLM2 Instruct models, named by size and request.
func TestARealModelsRepliesAreRead(t *testing.T) {
	for name, want := range map[string]string{
		"360m-bakery":         "none",
		"360m-bakery-again":   "visitor* /page-1 HeroSection",
		"360m-bakery-chinese": "visitor* /page-1 Page1",
		"360m-verbs":          "none",
		"360m-verbs-again":    "visitor* /page-1 HeroSection",
		"360m-wave":           "role-1* role-2 /hello HeroSection/wave Wave",
		"1.7b-bakery":         "role-1* /home HeroSection",
		"1.7b-verbs":          "visitor* /quizme HeroSection ContentSection FooterSection",
		"1.7b-wave":           "greeting-assistant* /page-1 HelloSection WaveSection",
	} {
		text, err := os.ReadFile("testdata/replies/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		b, _, err := Parse(string(text))
		got := strings.SplitN(outline(b), "|", 4)[3] // the roles and the pages
		if errors.Is(err, ErrNoShape) {
			got = "none"
		}
		if got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", name, got, err, want)
		}
	}
}

func TestAReplyWithNoOpeningBraceLosesNothing(t *testing.T) {
	const want = "Café|fr|warm|coffee-lover* /home HeroSection"
	flat := `"title": "Café", "language": "fr", "designIntent": "warm", "roles": [{"roleName": "Coffee Lover"}]`
	for _, text := range []string{
		nested[1:], nested[1 : len(nested)-1], "Here it is:\n```json\n  " + nested[1:] + "\n```\nEnjoy!",
		flat + `, "sections": ["HeroSection"],}`, flat + "\n\n" + `[{"title": "Home", "sections": ["HeroSection"]}]`,
	} {
		if b, repairs, err := Parse(text); outline(b) != want || !slices.Contains(repairs, "JSON had no opening brace, and was mended") {
			t.Errorf("%s\n got %s, %q, %v\nwant %s", text, outline(b), repairs, err, want)
		}
	}
	reply, _ := os.ReadFile("testdata/replies/1.7b-bakery.txt")
	if b, _, _ := Parse(string(reply)); b.Brief.ProjectTitle != "Lantern Bakery" || b.Brief.Summary == "" {
		t.Errorf("a real model's reply gave %+v", b.Brief)
	}
}

func TestAnAmendmentKeepsWhatItLeavesOut(t *testing.T) {
	was, _, _ := Parse(strings.Replace(nested, `"language"`, `"kind":"app","language"`, 1))
	for text, want := range map[string]string{
		`{"pages":[{"title":"Home","sections":["HeroSection","Prices"]}]}`: "Café|fr|warm|coffee-lover* /home HeroSection Prices",
		`{"brief":{"title":"Bistro","roles":[]}}`:                          "Bistro|fr|warm|coffee-lover* /home HeroSection",
	} {
		if b, _, err := was.Amend(text); outline(b) != want || b.Brief.Kind != App {
			t.Errorf("%s\n got the %s %s, %v\nwant the app %s", text, b.Brief.Kind, outline(b), err, want)
		}
	}
}

func TestEachRepairIsReported(t *testing.T) {
	b, repairs, _ := Parse(`{"title":"T","designIntent":"d","sections":[{"fileName":"hero-section"},]}`)
	want := []string{
		"JSON was broken, and was mended", `language was missing, so it is "en"`, "roles was missing, so there is one visitor",
		`pages[0].sections[0].fileName "hero-section" became "HeroSection"`,
	}
	if diff := cmp.Diff(want, repairs); diff != "" {
		t.Error(diff)
	}
	if r := b.Brief.Roles[0]; r.RoleName != "Visitor" || len(r.Goals) == 0 || len(r.CoreActions) == 0 {
		t.Errorf("the default role is %+v", r)
	}
}

func TestOnlyTextOfNoShapeIsAnError(t *testing.T) {
	for _, text := range []string{"", "I cannot help.", "null", "[1]", "{}", `{"title":"T"}`, `{"pages":3}`} {
		if _, _, err := Parse(text); !errors.Is(err, ErrNoShape) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	for _, text := range []string{strings.Repeat(`{"a":`, 1000), strings.Repeat(" ", maxBytes+1)} {
		if _, _, err := Parse(text); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v, want a limit", err)
		}
	}
}

var validName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

// checkStable holds for any text: what comes out is valid, and needs no more repair.
func checkStable(t *testing.T, text string) {
	first, _, err := Parse(text)
	if err != nil {
		return
	}
	seen := make(map[string]bool)
	for _, p := range first.Site.Pages {
		for _, s := range p.Sections {
			if !validName.MatchString(s.FileName) || seen[strings.ToLower(s.FileName)] {
				t.Fatalf("%s: the name %q is invalid or taken", text, s.FileName)
			}
			seen[strings.ToLower(s.FileName)] = true
		}
	}
	encoded, _ := json.Marshal(first)
	second, repairs, err := Parse(string(encoded))
	if diff := cmp.Diff(first, second); err != nil || diff != "" || len(repairs) > 0 {
		t.Fatalf("%s: a second pass gave %v, %v\n%s", text, err, repairs, diff)
	}
}

func randomJSON(r *rand.Rand, depth int) any {
	keys := strings.Fields("brief site experience pages pages sections sections roles roleId roleName fileName title projectTitle language slug kind goals designIntent primary")
	switch n := r.IntN(8); {
	case depth > 0 && n < 3 || depth == 6:
		o := make(map[string]any)
		for range r.IntN(7) {
			o[keys[r.IntN(len(keys))]] = randomJSON(r, depth-1)
		}
		return o
	case depth > 0 && n < 5:
		list := make([]any, r.IntN(4))
		for i := range list {
			list[i] = randomJSON(r, depth-1)
		}
		return list
	}
	leaves := []any{nil, true, 7, -1.5, "", " ", "hero", "Hero2", "role-2", "页", "9 lives", "zh_CN", "app", "nul", strings.Repeat("long", 30)}
	return leaves[r.IntN(len(leaves))]
}

func TestAnyJSONNormalisesOnceAndForAll(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range 1500 {
		text, _ := json.Marshal(randomJSON(r, 6))
		checkStable(t, string(text))
	}
}

func FuzzParse(f *testing.F) {
	for text := range shapes {
		f.Add(text)
	}
	replies, _ := filepath.Glob("testdata/replies/*.txt")
	for _, path := range replies {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(checkStable)
}
