package shell

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentforge/agent/display"
	"agentforge/internal/home"
)

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	for link, want := range map[string]bool{
		"https://example.com/a?b=c#d": true, "HTTP://example.com": true, "mailto:a@example.com": true,
		"": false, "file:///tmp/a": false, "javascript:1": false, "steam://run/1": false, "/tmp/a": false,
		"--help": false, "http:a": false, "//example.com": false, "https://example.com/\n": false, `C:\a.exe`: false,
	} {
		if _, err := webLink(link); (err == nil) != want {
			t.Errorf("%q: %v", link, err)
		}
	}
}

func TestWhatBringsUpTheWindow(t *testing.T) {
	attention := func(value string) display.State { return display.State{Tray: display.Tray{Attention: value}} }
	asking := func(kind display.QuestionKind) display.State {
		return display.State{Questions: []display.Question{{ID: "1", Kind: kind}}}
	}
	for name, c := range map[string]struct {
		before, now display.State
		open, want  bool
	}{
		"new attention":           {before: attention("a"), now: attention("b"), open: true, want: true},
		"the same attention":      {before: attention("a"), now: attention("a")},
		"attention ends":          {before: attention("a")},
		"approval, window closed": {now: asking(display.AskApproval), want: true},
		"approval, window open":   {now: asking(display.AskApproval), open: true},
		"secret, window open":     {now: asking(display.AskSecret), open: true, want: true},
		"the same question":       {before: asking(display.AskSecret), now: asking(display.AskSecret)},
	} {
		if got := needsUser(c.before, c.now, c.open); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestOneProcessShowsAnAppFromAHome(t *testing.T) {
	ctx, deep := t.Context(), home.At(filepath.Join(t.TempDir(), strings.Repeat("深", 40)))
	first, err := claim(ctx, deep, "a", true)
	if err != nil {
		t.Fatal(err)
	}
	raised := make(chan struct{})
	go first.answer(ctx, func() { close(raised) })
	for _, raise := range []bool{false, true} {
		if _, err := claim(ctx, deep, "a", raise); !errors.Is(err, errAlreadyOpen) {
			t.Fatalf("a second start got %v", err)
		}
	}
	<-raised

	first.release()
	if err := os.WriteFile(deep.Socket(instanceID(deep, "a")), nil, 0o600); err != nil { // as a crash leaves it
		t.Fatal(err)
	}
	for _, c := range []struct {
		home home.Home
		app  string
	}{{deep, "a"}, {deep, "b"}, {home.At(t.TempDir()), "a"}} {
		in, err := claim(ctx, c.home, c.app, true)
		if err != nil {
			t.Fatal(c, err)
		}
		defer os.RemoveAll(filepath.Dir(in.lock.Path()))
		defer in.release()
	}
}

func TestReloadIgnoresDataAndDependencies(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"skills/a", "node_modules/b", ".git/c"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, sourceFolders(root), []string{root, filepath.Join(root, "skills"), filepath.Join(root, "skills", "a")})
	names := []string{"app.toml", "PROMPT.MD", "mcp.json", "server.py", "books.json", "books.db", "prompt.md~"}
	keep := func(is func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !is(name) })
	}
	expect(t, keep(isDefinition), names[:3])
	expect(t, keep(isProgram), names[3:4])
}
