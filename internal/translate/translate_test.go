package translate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMessage(t *testing.T) {
	for english, want := range map[string]string{
		`app.toml:12: unknown key "widht"; did you mean "width"?`:                               `app.toml:12: 未知的键 "widht"；你是指 "width" 吗？`,
		`cannot install a.zip: the entry "../x" points outside the app's folder`:                `无法安装 a.zip：条目 "../x" 指向应用的文件夹之外`,
		"OpenAI is having trouble (503: Overloaded). Try again in 4s, or add a fallback model.": "OpenAI 出现故障（503：Overloaded）。请在 4s 后重试，或添加备用模型。",
		`server "books" did not answer within 30s`:                                              `服务器 "books" 在 30s 内没有响应`,
		"a.json: the file is empty\n  b.json: it lists no servers":                              "a.json: 文件是空的\n  b.json: 其中没有列出任何服务器",
		`there is no file or folder "x: the file is empty %s ${y}"`:                             `没有文件或文件夹 "x: the file is empty %s ${y}"`,
		"words of the OS: 100%": "words of the OS: 100%",
	} {
		if got := Message("zh", english); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got := Message("en", english); got != english {
			t.Errorf("English became %s", got)
		}
	}
}

// example fills a format's verbs.
func example(format string) string {
	return verb.ReplaceAllStringFunc(format, func(v string) string {
		switch v[len(v)-1] {
		case 'q':
			return `"x"`
		case 'd', 'f', 'g':
			return "1"
		}
		return "x"
	})
}

func TestEveryTranslationTakesItsArguments(t *testing.T) {
	for _, p := range chinese() {
		if want, got := p.pattern.NumSubexp(), len(verb.FindAllString(p.translation, -1)); got != want {
			t.Errorf("%q takes %d arguments, not %d", p.translation, got, want)
		}
	}
}

// speakers are the packages whose errors people read. The agent and the built-in servers know the language themselves.
var speakers = []string{
	"apps", "agent/llm", "agent/skill", "mcpx", "mcpx/internal/*", "shell", "shell/*",
	"internal/card", "internal/check", "internal/scenario", "internal/settings", "internal/sqlite", "internal/textfile", "internal/tomlfile",
}

func TestEveryErrorHasChinese(t *testing.T) {
	wordy, han := regexp.MustCompile(`[a-z]{2} [a-z]{2}`), regexp.MustCompile(`\p{Han}`)
	for _, folder := range speakers {
		files, _ := filepath.Glob("../../" + folder + "/*.go")
		if len(files) == 0 {
			t.Errorf("%s has no source", folder)
		}
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			for _, format := range errorFormats(t, file) {
				// Some errors are a predicate, which a server's name comes before.
				if text := example(format); wordy.MatchString(format) && !han.MatchString(Message("zh", text+"\nx "+text)) {
					t.Errorf("%s: zh.json lacks %q", file, format)
				}
			}
		}
	}
}

func errorFormats(t *testing.T, file string) (formats []string) {
	source, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(source) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		if f, ok := call.Fun.(*ast.SelectorExpr); !ok || !slices.Contains([]string{"Errorf", "New", "fault"}, f.Sel.Name) {
			continue
		}
		for _, arg := range call.Args {
			if literal, ok := arg.(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				formats = append(formats, text)
			}
		}
	}
	return formats
}
