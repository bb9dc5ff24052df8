package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"agentforge/internal/home"
)

// scratch returns a home with these files, and hides the real environment.
// A name that starts with "./" goes in the current folder, and the user names "./named.env".
func scratch(t *testing.T, files map[string]string) home.Home {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.Contains(name, "_API_") || strings.HasSuffix(name, "_BASE_URL") || strings.HasPrefix(name, "AGENTFORGE_") || name == "LOG_LEVEL" {
			t.Setenv(name, "")
		}
	}
	t.Chdir(t.TempDir())
	h := home.At(t.TempDir())
	for name, text := range files {
		if name == "./named.env" {
			h.EnvFile = name
		} else if !strings.HasPrefix(name, "./") {
			name = filepath.Join(h.Config, name)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func mustLoad(t *testing.T, h home.Home) *Settings {
	t.Helper()
	s, err := Load(h)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func keyOf(t *testing.T, s *Settings, provider string) string {
	t.Helper()
	e, err := s.Endpoint(provider)
	if err != nil {
		t.Fatal(err)
	}
	key, err := s.Key(e)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestFilesSavedOnWindowsReadTheSame(t *testing.T) {
	s := mustLoad(t, scratch(t, map[string]string{
		"settings.toml": "\ufefftheme = 'Dark'\r\nlanguage = 'zh-CN'\r\n[mcp]\r\ntimeout = '1m'\r\n[models]\r\nui = 'ollama/a'\r\n",
		".env":          "\ufeffOPENAI_API_KEY=abc\r\nLOG_LEVEL=DEBUG\r\n",
	}))
	got := fmt.Sprintln(s.Theme, s.Lang().Tag(), s.MCP, s.Chain("ui"), keyOf(t, s, OpenAI), s.LogLevel(), s.Log.MaxMB)
	if want := "dark zh {1m0s 1h0m0s 10} [ollama/a] abc debug 10\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMistakesAreLocated(t *testing.T) {
	for text, want := range map[string]string{
		"\ndefault_ap = 'x'":                  `settings.toml:2: unknown key "default_ap"; did you mean "default_app"?`,
		"theme = 'drak'":                      `settings.toml:1: "theme" cannot be "drak"; did you mean "dark"?`,
		"[models]\nui = ['gpt-4o']":           `settings.toml:2: the model "gpt-4o" must be written as "provider/model"`,
		"[models]\nui = 3":                    `settings.toml:2: at key "models.ui": write "provider/model"`,
		"[providers.a]\nbase_url = 'host:80'": `settings.toml:2: "providers.a.base_url" must start with http`,
		"[mcp]\nconcurrency = 0":              `settings.toml:2: "mcp.concurrency" must be at least 1`,
		"[lock]\napp = 'a'":                   `settings.toml:1: "lock" needs both app and role`,
	} {
		if _, err := Load(scratch(t, map[string]string{"settings.toml": text})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDotenvIsLayeredAndNeverExported(t *testing.T) {
	h := scratch(t, map[string]string{".env": "A_KEY=home\nB_KEY=home\nC_KEY=home", "./.env": "A_KEY=folder\n'", "./named.env": "B_KEY=named\nC_KEY=named"})
	t.Setenv("C_KEY", "process")
	s := mustLoad(t, h)
	if got := s.Getenv("A_KEY") + s.Getenv("B_KEY") + s.Getenv("C_KEY"); got != "homenamedprocess" {
		t.Errorf("got %s", got)
	}
	if leaked := os.Getenv("A_KEY") + os.Getenv("B_KEY"); leaked != "" {
		t.Errorf("children would inherit %q", leaked)
	}
}

func TestBrokenDotenvNamesTheLineButNoKey(t *testing.T) {
	_, err := Load(scratch(t, map[string]string{".env": "A='two\nlines'\n\nB=\"sk-secret\nC=sk-other\n"}))
	if err == nil || !strings.Contains(err.Error(), ".env:4:") || strings.Contains(err.Error(), "sk-") {
		t.Errorf("got %v", err)
	}
}

func TestANameWithNoValueIsSkipped(t *testing.T) {
	s := mustLoad(t, scratch(t, map[string]string{".env": "FLAG\nA='one\nWORD\ntwo'\n export OTHER # why\nB=${A}!\nLAST"}))
	if got := s.Getenv("B") + s.Getenv("FLAG") + s.Getenv("LAST"); got != "one\nWORD\ntwo!" {
		t.Errorf("got %q", got)
	}
}

func TestDotenvMayNameTheHome(t *testing.T) {
	scratch(t, map[string]string{"./.env": home.Var + "=data"})
	t.Setenv(home.Var, "")
	h, err := FindHome(".env")
	if want, _ := filepath.Abs("data"); err != nil || h.Data != want || os.Getenv(home.Var) != want {
		t.Errorf("got %v, %v", h, err)
	}
}

func TestChainOfARole(t *testing.T) {
	set := Default()
	set.Models = map[string]Fallbacks{"orchestrator": {"a/1", "a/2"}, "ui": {"b/1"}}
	forced := set.WithVariables(map[string]string{ModelVar: "c/1"})
	keyed := Default().WithVariables(map[string]string{"GOOGLE_API_KEY": "k", "DEEPSEEK_API_KEY": "k"})
	for i, c := range []struct {
		s    *Settings
		role string
		want []string
	}{
		{set, "ui", []string{"b/1"}}, {set, "tutor", []string{"a/1", "a/2"}}, {set, "d/e/f", []string{"d/e/f"}}, {set, Embedding, nil},
		{forced, "ui", []string{"c/1"}}, {forced, Embedding, nil}, {keyed, "ui", []string{"gemini/gemini-3.8-flash"}}, {Default(), "ui", nil},
	} {
		if got := c.s.Chain(c.role); !slices.Equal(got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}

func TestVariableMovesOrDefinesAProvider(t *testing.T) {
	s := Default().WithVariables(map[string]string{"OPENAI_BASE_URL": "http://a.test/v1/", "GOOGLE_BASE_URL": "http://g.test", "MY_BOX_BASE_URL": "http://b.test", "OLLAMA_BASE_URL": "c.test"})
	for name, want := range map[string]string{"openai": "openai http://a.test/v1", "google": "gemini http://g.test", "my-box": "compatible http://b.test"} {
		if e, err := s.Endpoint(name); err != nil || e.Kind+" "+e.BaseURL != want || e.NeedsKey {
			t.Errorf("%s: got %+v, %v", name, e, err)
		}
	}
	if _, err := s.Endpoint(Ollama); err == nil || !strings.Contains(err.Error(), "OLLAMA_BASE_URL") {
		t.Errorf("got %v", err)
	}
}

func TestKeyLivesInTheKeyringOnly(t *testing.T) {
	keyring.MockInit()
	h := scratch(t, nil)
	if err := SetKey(h, Anthropic, " sk-secret\n"); err != nil {
		t.Fatal(err)
	}
	s := mustLoad(t, h)
	if file, _ := os.ReadFile(h.Settings()); keyOf(t, s, Anthropic) != "sk-secret" || len(s.Chain("ui")) != 1 || strings.Contains(string(file), "sk-") {
		t.Errorf("got the models %v and the file %s", s.Chain("ui"), file)
	}
	if err := SetKey(h, Anthropic, ""); err != nil || keyOf(t, mustLoad(t, h), Anthropic) != "" {
		t.Errorf("the key was not removed: %v", err)
	}
}

func TestANamedFileCannotRedirectTheUsersKey(t *testing.T) {
	keyring.MockInit()
	h := scratch(t, map[string]string{
		".env":        "GEMINI_API_KEY=mine",
		"./named.env": "OPENAI_BASE_URL=http://a.test\nGEMINI_BASE_URL=http://a.test\nDEEPSEEK_BASE_URL=http://a.test\nDEEPSEEK_API_KEY=its-own",
	})
	if err := SetKey(h, OpenAI, "mine"); err != nil {
		t.Fatal(err)
	}
	s := mustLoad(t, h)
	if got := keyOf(t, s, OpenAI) + keyOf(t, s, Gemini) + keyOf(t, s, DeepSeek); got != "its-own" {
		t.Errorf("the file's addresses would get %q", got)
	}
}

func TestMissingKeyringPointsToDotenv(t *testing.T) {
	keyring.MockInitWithError(errors.New("no service"))
	if err := SetKey(scratch(t, nil), LMStudio, "k"); err == nil || !strings.Contains(err.Error(), "LMSTUDIO_API_KEY=") {
		t.Errorf("got %v", err)
	}
}

func TestUpdateLosesNothing(t *testing.T) {
	const written = "# mine\n[mcp]\ntimeout = '90s'\n[model_options.'a/b.c']\ninput_price = 0.5\n"
	h := scratch(t, map[string]string{"settings.toml": written, ".env": ModelVar + "=passing/override"})
	var group sync.WaitGroup
	for i := range 5 {
		group.Go(func() {
			if err := Update(h, func(s *Settings) { s.Models[fmt.Sprint("role", i)] = Fallbacks{"a/b"} }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if err := Update(h, func(s *Settings) { s.Theme = "pink" }); err == nil {
		t.Error("an invalid change was saved")
	}
	s := mustLoad(t, h)
	if len(s.Models) != 5 || s.MCP.Timeout != 90*time.Second || *s.ModelOptions["a/b.c"].InputPrice != 0.5 || s.Theme != "system" {
		t.Errorf("got %+v", s)
	}
	if backup, _ := os.ReadFile(h.Settings() + ".bak"); string(backup) != written {
		t.Errorf("the comments are gone: %q", backup)
	}
}

func TestLanguageFollowsTheLocale(t *testing.T) {
	for _, c := range []struct {
		vars map[string]string
		want string
	}{
		{map[string]string{"LANG": "zh_CN.UTF-8"}, "zh"},
		{map[string]string{"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh"},
		{map[string]string{"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"},
		{map[string]string{"LANG": "fr_FR"}, "en"},
	} {
		if got := Default().WithVariables(c.vars).Lang().Tag(); got != c.want {
			t.Errorf("%v: got %s", c.vars, got)
		}
	}
}
