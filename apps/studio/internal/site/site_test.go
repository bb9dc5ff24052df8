package site

import (
	"strings"
	"testing"

	"agentforge/apps/studio/internal/blueprint"
)

func TestGeneratedCodeImportsNothingFromOutsideTheProject(t *testing.T) {
	b, _, _ := blueprint.Parse(`{"title":"T","sections":["Hero"]}`)
	for _, name := range []string{"/etc/hostname", "../../../go.mod", "../../package.json", "node:fs", "lodash", "https://example.invalid/x.js"} {
		_, err := Build(b, Files{"src/sections/Hero.tsx": "\nimport x from \"" + name + "\"; export default () => x;"})
		if err == nil || !strings.Contains(err.Error(), "src/sections/Hero.tsx:2:15: cannot import") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestABlueprintsTextStaysText(t *testing.T) {
	b, _, _ := blueprint.Parse(`{"title":"</title><script>alert(1)</script>\"});","sections":["Site","Part"]}`)
	component := "export default () => <p>Hello</p>;"
	static, err := Build(b, Files{"src/sections/Site.tsx": component, "src/sections/Part.tsx": component})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(static["index.html"], "<script>alert") || !strings.Contains(static["site.js"], "Hello") || static["site.css"] == "" {
		t.Errorf("got %s", static["index.html"])
	}
}
