package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// An asker has a home with an app in it, and uses them from a terminal.
type asker struct {
	t    *testing.T
	home string
}

// newAsker's settings end with the provider "openai" at address, and its app.toml with manifest.
func newAsker(t *testing.T, address, settings, manifest string) asker {
	a := asker{t, t.TempDir()}
	a.write("settings.toml", fmt.Sprintf("%s\n[providers.openai]\nbase_url = %q\n", settings, address))
	a.write("apps/diary/app.toml", "name = 'Diary'\n"+manifest)
	a.write("apps/diary/prompt.md", "Be kind.")
	return a
}

func (a asker) write(name, text string) {
	path := filepath.Join(a.home, name)
	must(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(a.t, os.WriteFile(path, []byte(text), 0o600))
}

// expect runs a command, which must exit with code and print want.
func (a asker) expect(code int, want string, args ...string) {
	a.t.Helper()
	binary := windowtest.Binary(a.t)
	ctx, cancel := context.WithTimeout(a.t.Context(), windowtest.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = a.home, []string{"PATH=" + os.Getenv("PATH"), "LANG=C", "AGENTFORGE_HOME=" + a.home, "OPENAI_API_KEY=" + llmtest.Key}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), want) {
		a.t.Errorf("%q exited with %d, want %d and %q: %s", args, cmd.ProcessState.ExitCode(), code, want, out[max(len(out)-600, 0):])
	}
}

const (
	oneModel = "[models]\norchestrator = 'openai/big'\n"
	noPrice  = `[model_options."openai/big"]`
)

func assertAsked(t *testing.T, model *llmtest.Server, want int) {
	t.Helper()
	if got := len(model.Requests()); got != want {
		t.Errorf("the model was asked %d times, want %d", got, want)
	}
}

func alwaysSays(t *testing.T, step llmtest.Step) *llmtest.Server {
	return llmtest.NewFunc(t, func(llmtest.Request) llmtest.Step { return step })
}

func TestACapOnCostNeedsAPrice(t *testing.T) {
	t.Parallel()
	model := alwaysSays(t, llmtest.Say("Hello."))
	const daily = "[limits]\ndaily_cost = 0.01\n"
	for _, a := range []asker{
		newAsker(t, model.URL, oneModel+daily, ""),
		newAsker(t, model.URL, oneModel+daily+noPrice+"\ninput_price = 1", ""),
		newAsker(t, model.URL, oneModel, "[agent]\nmax_turn_cost = 0.01"),
		newAsker(t, model.URL, daily+"[models]\norchestrator = 'ollama/small'", "[agent]\nmodel = 'openai/big'"),
	} {
		a.expect(1, noPrice, "ask", "diary", "Hi")
		a.expect(1, noPrice, "doctor")
	}
	assertAsked(t, model, 0)

	free := newAsker(t, model.URL, oneModel+daily+noPrice+"\ninput_price = 0\noutput_price = 0", "")
	free.expect(0, "Hello.", "ask", "diary", "Hi")
	free.expect(0, "is set up", "doctor")
}

func TestAFallbackWithNoPriceIsNotAsked(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, llmtest.Fail(400, "not today"))
	newAsker(t, model.URL, `[models]
orchestrator = ["openai/small", "openai/big"]
[limits]
daily_cost = 1
[model_options."openai/small"]
input_price = 1
output_price = 1`, "").expect(1, noPrice, "ask", "diary", "Hi")
	assertAsked(t, model, 1)
}

func TestWhatAProviderDoesNotReportCountsToo(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 8000)
	for name, step := range map[string]llmtest.Step{
		"a broken stream": {Text: long, Cut: true},
		"reasoning":       {Raw: []string{`data: {"choices":[{"delta":{"reasoning":"` + long + `","content":"So."},"finish_reason":"stop"}]}`}},
		"the output":      {Raw: []string{`data: {"choices":[{"delta":{"content":"` + long + `"},"finish_reason":"stop"}],"usage":{"prompt_tokens":9}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			model := alwaysSays(t, step)
			a := newAsker(t, model.URL, oneModel+"[limits]\ndaily_tokens = 9000", "")
			a.expect(map[bool]int{true: 1}[step.Cut], "", "ask", "diary", "Hi")
			a.expect(1, "Today's limit", "ask", "diary", "Hi", "--new")
			assertAsked(t, model, 1)
		})
	}
}

func TestEmbeddingsAndEvalsCountTowardsTheDay(t *testing.T) {
	t.Parallel()
	t.Run("embeddings", func(t *testing.T) {
		model := llmtest.New(t, llmtest.Use("remember", `{"situation":"tea","action":"milk","expected":"content"}`), llmtest.Say("Noted."))
		a := newAsker(t, model.URL, oneModel+"embedding = 'openai/vectors'\n[limits]\ndaily_cost = 1\n"+noPrice+
			"\ninput_price = 0\noutput_price = 0\n[model_options.'openai/vectors']\ninput_price = 1e6", "")
		a.expect(0, "Noted.", "ask", "diary", "I take milk")
		a.expect(1, "Today's limit of $1", "ask", "diary", "How do I take tea?")
	})
	t.Run("evals", func(t *testing.T) {
		model := alwaysSays(t, llmtest.Step{Text: "Hello.", Input: 600})
		a := newAsker(t, model.URL, oneModel+"[limits]\ndaily_tokens = 1000", "")
		a.write("apps/diary/evals/greets.toml", "[[turn]]\nsay = 'Hi'\nreply = ['Hello']")
		a.expect(1, "Today's limit", "eval", "diary", "--repeat", "4")
		assertAsked(t, model, 2)
	})
}

// streaming is a provider that sends what next gives, with a pause after each, until that is "".
func streaming(t *testing.T, pause time.Duration, next func(i int) string) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "text/event-stream")
		for i := 0; next(i) != "" && r.Context().Err() == nil; i++ {
			if _, err := io.WriteString(w, next(i)); err != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
			time.Sleep(pause)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func delta(field, text string) string {
	return fmt.Sprintf("data: {\"choices\":[{\"delta\":{%q:%q}}]}\n\n", field, text)
}

func TestAReplyThatNeverEndsIsFetchedOnce(t *testing.T) {
	t.Parallel()
	const short, often = "timeout = '1s'", 20 * time.Millisecond
	for name, c := range map[string]struct {
		piece    string
		pause    time.Duration
		settings string
		want     string
	}{
		"comments":     {": keep-alive\n\n", often, short, "sent nothing for 1s"},
		"empty deltas": {delta("content", ""), often, short, "sent nothing for 1s"},
		"pings":        {"event: ping\ndata: {\"type\":\"ping\"}\n\n", often, short, "sent nothing for 1s"},
		"a flood":      {delta("reasoning", strings.Repeat("again ", 9001)), 0, "", "larger than 64 MiB"},
		"one line":     {strings.Repeat("x", 1<<16), 0, "", "larger than 64 MiB"},
		"a loop":       {delta("content", strings.Repeat("again ", 200)), often, "timeout = '3s'", "far past max_tokens"},
		"a drip":       {delta("reasoning", "hm"), often, "timeout = '3s'\nmax_time = '4s'", "had not finished after 4s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, requests := streaming(t, c.pause, func(int) string { return c.piece })
			newAsker(t, address, oneModel+"[requests]\n"+c.settings, "").expect(1, c.want, "ask", "diary", "Hi")
			if n := requests.Load(); n != 1 {
				t.Errorf("it was fetched %d times", n)
			}
		})
	}
}

func TestASlowModelIsNotCutOff(t *testing.T) {
	t.Parallel()
	address, _ := streaming(t, 100*time.Millisecond, func(i int) string {
		switch {
		case i < 40:
			return delta("reasoning", "hm")
		case i == 40:
			return `data: {"choices":[{"delta":{"content":"At last."},"finish_reason":"stop"}]}` + "\n\n"
		}
		return ": it never hangs up\n\n"
	})
	newAsker(t, address, oneModel+"[requests]\ntimeout = '3s'", "").expect(0, "At last.", "ask", "diary", "Hi")
}
