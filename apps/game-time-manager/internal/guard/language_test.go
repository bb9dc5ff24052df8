package guard

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentforge/internal/deck"
)

// sentencesInCode finds the English that the guard and its rules say to people.
func sentencesInCode(t *testing.T) (found []string) {
	t.Helper()
	own, _ := filepath.Glob("*.go")
	inRules, _ := filepath.Glob("../rules/*.go")
	for _, name := range append(own, inRules...) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || strings.HasSuffix(name, "_test.go") {
				continue
			}
			callee, _ := call.Fun.(*ast.Ident)
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				callee = method.Sel
			}
			if callee == nil || !slices.Contains([]string{"say", "refuse", "Refuse", "Within", "phrase"}, callee.Name) {
				continue
			}
			for _, arg := range call.Args {
				if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
					text, _ := strconv.Unquote(literal.Value)
					found = append(found, text)
				}
			}
		}
	}
	return found
}

func TestEverythingSaidHasAChineseTranslation(t *testing.T) {
	cards, err := deck.Load(files)
	if err != nil {
		t.Fatal(err)
	}
	var chinese map[string]string
	if data, _ := files.ReadFile("locales/zh.json"); json.Unmarshal(data, &chinese) != nil {
		t.Fatal("locales/zh.json is not a map of strings")
	}
	placeholder := regexp.MustCompile(`\$?\{[\w.]+\}`)
	missing := cards.Untranslated("zh")
	for _, english := range sentencesInCode(t) {
		if _, ok := chinese[english]; !ok && placeholder.FindString(english) != english {
			missing = append(missing, english)
		}
	}
	slices.Sort(missing)
	for _, english := range slices.Compact(missing) {
		t.Errorf("no translation: %s", english)
	}
	for english, translated := range chinese {
		for _, name := range placeholder.FindAllString(translated, -1) {
			if !strings.Contains(english, name) && english != "${day} ${month}" {
				t.Errorf("%q has no %s, but its translation does", english, name)
			}
		}
	}
}
