package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// The limits are those of docs/limits.md. Each input is a file, and is standard input too.
func TestPastALimitTheRefusalNamesIt(t *testing.T) {
	t.Parallel()
	const mib = 1 << 20
	pad := func(n int) string { return strings.Repeat("x", n) }
	nest := func(open, end string, n int) string { return strings.Repeat(open, n) + strings.Repeat(end, n) }
	card := func(body string) string { return `{"type": "AdaptiveCard", "body": [` + body + `]}` }
	text := func(words string) string { return `{"type": "TextBlock", "text": "` + words + `"}` }
	const importPGN = `call chess-game import_pgn {"path":"a.pgn"}`
	model := llmtest.New(t)
	for _, c := range []struct{ file, content, command, want string }{
		{"message", pad(mib + 1), "ask chess-game -", "limit of 1 MiB"},
		{"input", pad(32*mib + 1), "call chess-game move -", "limit of 32 MiB"},
		{"card.json", card(text(pad(2 * mib))), "check card.json", "limit of 2 MiB"},
		{"card.json", card(nest(`{"type": "Container", "items": [`, "]}", 10_000)), "check card.json", "limit of 100 levels"},
		{"card.json", card(strings.Repeat(text("a")+",", 5000) + text("a")), "check card.json", "limit of 5000 elements"},
		{"app.toml", "#" + pad(mib), "check .", "limit of 1 MiB"},
		{"app.toml", "a = " + nest("[", "]", 100_000), "check .", "more than 64 deep"},
		{"settings.toml", "#" + pad(mib), "tools chess-game", "limit of 1 MiB"},
		{"settings.toml", strings.Repeat("a.", 100_000) + "a = 1", "tools chess-game", "more than 64 deep"},
		{"mcp.json", `{"a": {"command": "` + pad(mib) + `"}}`, "check mcp.json", "limit of 1 MiB"},
		{"mcp.json", `{"a": ` + nest("[", "]", 100_000) + "}", "check mcp.json", "limit of 64"},
		{"SKILL.md", "---\nname: a\ndescription: b\n---\n" + pad(mib), "check SKILL.md", "limit of 1 MiB"},
		{".env", "A=" + pad(64<<10), "tools chess-game", "limit of 64 KiB"},
		{"a.pgn", "{" + pad(2*mib) + "} 1. e4 *", importPGN, "limit of 2 MiB"},
		{"a.pgn", "1. e4 " + nest("(1. d4 ", ")", 100_000) + " *", importPGN, "32 nested variations"},
		{"a.pgn", strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 501) + "*", importPGN, "limit of 2000 half-moves"},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600))
		cmd := exec.Command(windowtest.Binary(t), strings.Fields(c.command)...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, append(model.Env(), "LANG=C", "AGENTFORGE_HOME="+dir), strings.NewReader(c.content)
		out, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != 1 || !strings.Contains(string(out), c.want) || len(out) > 400 {
			t.Errorf("%s, %s: exit %d; want 1, and a few words with %q: %.500s", c.file, c.command, code, c.want, out)
		}
	}
}
