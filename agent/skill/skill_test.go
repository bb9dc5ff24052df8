package skill

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestFrontMatterInEachForm(t *testing.T) {
	const asJSON = "{\n\t\"name\": \"soup\", \"description\": \"Use when: it's cold\",\n\t\"tags\": [\"broth\", \"汤\"], \"conflicts\": [\"salad\"]\n}\n"
	const body = "\nIF cold THEN heat.\n\n---\n\nNot: ice.\n"
	want := Skill{"soup", "Use when: it's cold", []string{"broth", "汤"}, []string{"salad"}, strings.TrimSpace(body)}
	for _, front := range []string{
		"---\nname: soup\ndescription: >\n  Use when:\n  it's cold\ntags: [broth, 汤]\nconflicts:\n  - salad\nlicense: MIT\n---\n",
		"\n--- \nname: soup\ndescription: Use when: it's cold\ntags: broth，汤\nconflicts: salad\n---\n",
		"---\n" + asJSON + "---\n",
		"```json\n" + asJSON + "```\n",
		asJSON,
	} {
		got, err := Parse(File, []byte(front+body))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", front, err, diff)
		}
	}
}

func TestBrokenSkillIsNamedAndTheOthersLoad(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	skills, err := LoadAll(fstest.MapFS{
		"skills/a/skill.md": file("\uFEFF---\r\nname: a\r\ndescription: d\r\n---\r\nBody"),
		"skills/a/notes.md": file("not a skill"),
		"skills/b/SKILL.md": file("# No front matter"),
		"skills/c/SKILL.md": file("---\nname: c\n---\n"),
		"skills/d/SKILL.md": file("---\nname: d\ndescription: [x]\n---\n"),
		"skills/e/SKILL.md": file("---\nname: A\ndescription: d\n---\n"),
	})
	if len(skills) != 1 || skills[0].Body != "Body" || err == nil {
		t.Fatalf("got %v, %v", skills, err)
	}
	for _, want := range []string{"b/SKILL.md: no front matter", `c/SKILL.md: the front matter has no "description"`, "line 3", "e/SKILL.md: another skill"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func wantSelected(t *testing.T, skills []Skill, text string, budget int, want ...string) {
	t.Helper()
	var got []string
	for _, s := range Select(skills, text, budget) {
		got = append(got, s.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q: got %q, want %q", text, got, want)
	}
}

func TestOnlyMatchingSkillsAreSelected(t *testing.T) {
	skills := []Skill{
		{Name: "formal", Description: "Use when the user writes a business letter", Tags: []string{"letter"}, Body: strings.Repeat("long ", 100)},
		{Name: "casual", Description: "A note to a friend", Tags: []string{"letter", "best friend"}, Conflicts: []string{"Formal"}},
		{Name: "reports", Description: "当用户需要整理会议纪要时使用", Tags: []string{"周报", "表"}},
	}
	wantSelected(t, skills, "Two business letters, please", 1000, "formal")
	wantSelected(t, skills, "A letter for my best friend", 1000, "casual")
	wantSelected(t, skills, "Two business letters, please", 100, "casual")
	wantSelected(t, skills, "帮我写周报", 1000, "reports")
	wantSelected(t, skills, "做个表", 1000, "reports")
	wantSelected(t, skills, "把会议纪要发给我", 1000, "reports")
	for _, text := range []string{"", "The user wants to use the best one", "None of your business", "用户需要使用什么"} {
		wantSelected(t, skills, text, 1000)
	}
}

func TestPublishedSkillsLoadAsTheyAre(t *testing.T) {
	const data = "../../../shared/data"
	files, _ := filepath.Glob(data + "/skills/*/SKILL.md")
	if len(files) == 0 {
		t.Skip("the published skills are not in ../shared/data/skills")
	}
	skills, err := LoadAll(os.DirFS(data))
	if err != nil || len(skills) != len(files) {
		t.Fatalf("loaded %d of %d: %v", len(skills), len(files), err)
	}
	wantSelected(t, skills, "Draft this month's company newsletter", 1e5, "internal-comms")
	wantSelected(t, skills, "Build an MCP server for our API", 1e5, "mcp-builder")
	wantSelected(t, skills, "Write a plan from this spec", 1e5, "writing-plans")
	wantSelected(t, skills, "Help me rename the photos in this folder", 1e5)
}

func FuzzParse(f *testing.F) {
	f.Add("---\nname: soup\ndescription: Use when: it's cold\ntags: [broth, 汤]\n---\nHeat.")
	f.Add(`{"name": "soup", "description": "d", "conflicts": "a, b"} Heat.`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(File, []byte(text))
		if err == nil && (s.Name == "" || s.Body == "") || err != nil && !strings.HasPrefix(err.Error(), File) {
			t.Fatalf("got %+v, %v", s, err)
		}
	})
}
