package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/agent/display"
	"agentforge/agent/memory"
	"agentforge/harness/llmtest"
)

func TestAllThatWasDrawnFromAConversationGoesWithIt(t *testing.T) {
	b := newBench(t, openManifest)
	b.must(b.memory().Save(t.Context(), memory.Entry{Situation: "choosing a book", Action: "no horror"}))
	b.say("add my book", use("add", `{"title":"Emma"}`), llmtest.Say("Emma is in."))
	kept := b.State().Conversation

	b.must(b.Switch(t.Context(), 0))
	b.say("my book hides a zanzibar", llmtest.Use("remember", `{"situation":"seeking the book","action":"try zanzibar"}`), use("add", `{"title":"zanzibar"}`), done)
	b.say("add my book", use("add", `{"title":"Dune"}`), llmtest.Say("It is beside zanzibar."))
	doomed := b.State().Conversation

	b.must(b.Switch(t.Context(), kept))
	b.say("what did I say?", llmtest.Use("search_history", `{"query":"hides"}`),
		llmtest.Use("read_result", fmt.Sprintf(`{"id":1,"conversation":%d}`, doomed)), done)
	holds(t, b.lastRequest().Last().Text, "zanzibar")

	b.must(b.Delete(t.Context(), doomed))
	left, err := b.memory().List(t.Context(), "")
	b.must(err)
	equal(t, "the memories", fmt.Sprint(left), "[When: add my book | Do: Adding a book | Expect: Emma is in. When: choosing a book | Do: no horror | Expect: ]")
	b.say("seeking my book", done)
	lacks(t, string(b.lastRequest().Body), "zanzibar")
	for _, name := range []string{"agent.db", "agent.db-wal"} {
		data, err := os.ReadFile(filepath.Join(b.config.Home.AppData("reading-log"), name))
		b.must(err)
		if i := strings.Index(string(data), "zanzibar"); i >= 0 {
			t.Errorf("%s still holds %q", name, data[max(0, i-200):min(len(data), i+100)])
		}
	}
}

func TestEditingAMemoryNeverReplacesAnother(t *testing.T) {
	b := newBench(t, openManifest)
	b.must(b.memory().Save(t.Context(), memory.Entry{Situation: "at night", Action: "read", Expected: "sleep"}))
	b.must(b.memory().Save(t.Context(), memory.Entry{Situation: "at noon", Action: "read"}))
	err := b.memory().Save(t.Context(), memory.Entry{ID: 2, Situation: "At night", Action: "read"})
	if left, _ := b.memory().List(t.Context(), ""); err == nil || len(left) != 2 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

func TestAnExportGivesEachStepItsObjectAndOutcome(t *testing.T) {
	b := newBench(t, `name = "Reading Log"`)
	b.begin("tidy", use("read", `{"path":"a.txt","to":"b`+"`"+`.txt"}`), use("add", `{"title":"Emma"}`), use("burn", `{}`), done)
	for _, answer := range []display.Answer{yes, {}, yes} {
		b.answer(display.AskApproval, answer)
	}
	b.ended()
	markdown, err := b.archive().Export(t.Context(), b.State().Conversation)
	b.must(err)
	holds(t, markdown, "- *Read* `a.txt` → `` b`.txt ``: done\n", "- *Adding a book* `title: Emma`: not allowed, so not done\n", "- *Burn*: failed\n")
}
