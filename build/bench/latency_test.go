//go:build linux

package bench

import (
	_ "embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

//go:embed testdata/timing.js
var timingScript string

// open opens an app with --dev, which lets the inspector into a release build.
func (d *desk) open(app string) *windowtest.App {
	a := d.Open("run", app, "--dev")
	a.Eval(timingScript, nil)
	return a
}

// chatApp is the least of an app: a prompt and a model.
func (d *desk) chatApp() string {
	d.Write("chat/prompt.md", "Chat.")
	d.Write("chat/app.toml", `name = "Chat"`)
	return d.Path("chat")
}

func reportDelays(b *testing.B, took []float64) {
	b.ReportMetric(percentile(took, 50), "p50-ms")
	b.ReportMetric(percentile(took, 95), "p95-ms")
}

// BenchmarkButton goes back and forth between two of a child's cards, through the gate, the guard and the log.
func BenchmarkButton(b *testing.B) {
	d, model := newFamily(b), llmtest.New(b)
	d.Env = append(d.Env, model.Env()...)
	app := d.open("game-time-manager")
	app.WaitText("Hi, Mia")
	var took []float64
	before := d.cpuTime()
	app.Eval(`timing.press(["Earn time", "Back"], 100)`, &took)
	b.ReportMetric(float64((d.cpuTime()-before).Milliseconds())/100, "cpu-ms/press")
	reportDelays(b, took)
	b.ReportMetric(float64(len(model.Requests())), "model-requests")
}

// BenchmarkToken has a model write 50 words a second, each spelling the time that it was sent.
func BenchmarkToken(b *testing.B) {
	const words, chunk = 400, `data: {"choices": [{"index": 0, "delta": {"content": "%s"}, "finish_reason": %s}]}` + "\n\n"
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for range words {
			time.Sleep(20 * time.Millisecond)
			fmt.Fprintf(w, chunk, fmt.Sprintf("t%d. ", time.Now().UnixMilli()), "null")
			_ = http.NewResponseController(w).Flush() // the page then never has them all
		}
		fmt.Fprintf(w, chunk+"data: [DONE]\n\n", "", `"stop"`)
	}))
	defer model.Close()
	d := newDesk(b)
	d.Env = append(d.Env, "AGENTFORGE_MODEL="+llmtest.Model, "OPENAI_API_KEY="+llmtest.Key, "OPENAI_BASE_URL="+model.URL)
	app := d.open(d.chatApp())
	app.Fill("Write a message", "")
	var took []float64
	before := d.cpuTime()
	app.Eval(fmt.Sprintf(`Promise.all([timing.stream(%d), user.say("Count")]).then(([took]) => took)`, words), &took)
	b.ReportMetric(float64((d.cpuTime()-before).Milliseconds())/words, "cpu-ms/word")
	reportDelays(b, took)
}
