package e2e

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	"agentforge/harness/llmtest"
)

// BenchmarkTeam builds a four-task site with the scripted model, and compares
// the tokens of its requests and replies with those of one shared context.
func BenchmarkTeam(b *testing.B) {
	w := newWorkshop(b)
	w.plantFaults()
	var (
		mu     sync.Mutex
		team   int
		shared = sharedContext{seen: map[string]bool{}}
	)
	d, model := w.open(b)
	model.Otherwise(func(r llmtest.Request) llmtest.Step {
		step := w.answer(r)
		reply := llmtest.Message{Text: step.Text, Calls: step.Calls}
		mu.Lock()
		defer mu.Unlock()
		team += r.Count() + reply.Count()
		shared.ask(r, reply)
		return step
	})
	d.Run("agentforge", "ask", "studio", "A site for the Lantern Bakery", "--yes")
	if out := d.Run("agentforge", "ask", "studio", "Build it", "--yes"); !strings.Contains(out, "The team finished") {
		b.Fatal(out)
	}
	b.ReportMetric(float64(len(model.Requests())), "requests")
	b.ReportMetric(float64(team), "team-tokens")
	b.ReportMetric(float64(shared.spent), "shared-tokens")
	b.ReportMetric(100-100*float64(team)/float64(shared.spent), "%fewer-tokens")
	b.ReportMetric(0, "ns/op")
}

// A sharedContext is what the same requests would cost as one conversation. It
// is as thrifty as one can be: a prompt, tool or paragraph enters it once, and
// a file is never read back, since the call that wrote it is still there.
type sharedContext struct {
	seen        map[string]bool
	size, spent int
}

var quotedFile = regexp.MustCompile(`(?s)<file path=.*?</file>`)

func (s *sharedContext) ask(r llmtest.Request, reply llmtest.Message) {
	add := func(text string, tokens int) {
		if !s.seen[text] {
			s.seen[text], s.size = true, s.size+tokens
		}
	}
	for _, tool := range r.Tools {
		add("tool "+tool.Name, tool.Count())
	}
	for _, m := range r.Messages {
		if m.Role == "assistant" {
			continue // it entered as a reply
		}
		for paragraph := range strings.SplitSeq(quotedFile.ReplaceAllString(m.Text, ""), "\n\n") {
			add(paragraph, llmtest.Count(paragraph))
		}
	}
	s.size += reply.Count()
	s.spent += s.size
}
