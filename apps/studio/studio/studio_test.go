package studio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/studio/internal/blueprint"
)

func TestAnOutlineReadsTheSameHoweverItIsTyped(t *testing.T) {
	old := []blueprint.Page{{Title: "Home", Slug: "home", Sections: []blueprint.Section{{FileName: "Hero", Title: "Welcome", Intent: "Say hello"}}}}
	for _, typed := range []string{"Home: Welcome,Prices\nAbout", "\r\nhome：WELCOME、Prices，\r\n\r\nAbout:\r\n"} {
		var lines []string
		pages := readPages(typed, old)
		for _, page := range pages {
			lines = append(lines, strings.TrimSpace(pageLine(page)))
		}
		if diff := cmp.Diff([]string{"Home: Welcome, Prices", "About:"}, lines); diff != "" || pages[0].Sections[0] != old[0].Sections[0] {
			t.Errorf("%q gives %+v\n%s", typed, pages, diff)
		}
	}
}

func TestACoderWritesOnlySources(t *testing.T) {
	for kind, paths := range map[blueprint.Kind][]string{
		blueprint.WebSite: {"../work.json", "/src/a.ts", "src/../a.ts", "src/main.tsx", "src/Main.tsx", "package.json", "src/a.js"},
		blueprint.App:     {"mcp.json", "server.mjs", "evals/../app.toml"},
	} {
		p := newProject(t.TempDir())
		p.Blueprint.Brief.Kind = kind
		for _, path := range paths {
			if err := p.write(path, "x"); err == nil {
				t.Errorf("a %s took %s", kind, path)
			}
		}
	}
}

func TestAProjectFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	root := t.TempDir()
	const newer = `{"format":2}`
	if err := unpack(root, map[string]string{"p/" + workFile: newer}); err != nil {
		t.Fatal(err)
	}
	all, err := projects(root)
	after, _ := os.ReadFile(filepath.Join(root, "p", workFile))
	if len(all) > 0 || err == nil || !strings.Contains(err.Error(), "newer AgentForge") || string(after) != newer {
		t.Errorf("got %v, %v and the file %s", all, err, after)
	}
}
