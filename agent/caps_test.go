package agent

import (
	"sync"
	"testing"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/harness/llmtest"
)

func TestWhatAServerAsksOfTheModelIsChargedToTheTask(t *testing.T) {
	b := newBench(t, "name = 'Books'\n[tools]\nallow = ['books/*', 'books/sampling']\n[agent]\nmax_turn_tokens = 20000")
	b.begin("advise", use("advise", `{}`), llmtest.Step{Text: "Middlemarch", Output: 20000})
	end := b.ended()
	equal(t, "reason", end.End.Reason, event.Limit)
	equal(t, "requests", len(b.model.Requests()), 2)
	equal(t, "today", b.Inspect(t.Context()).Today, end.End.Usage)
}

func TestManyRequestsAtOnceGoNoFurtherPastACapThanOne(t *testing.T) {
	b := newBench(t, openManifest, func(b *bench) { b.config.Settings.Limits.DailyTokens = 2500 })
	b.model.Otherwise(func(llmtest.Request) llmtest.Step { return llmtest.Step{Text: "So.", Input: 1, Output: 999} })
	var members sync.WaitGroup
	for range 16 {
		members.Go(func() {
			request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Work"}}, MaxTokens: 999}
			if _, err := b.Kit().Models.Complete(t.Context(), "coder", request); err != nil {
				holds(t, err.Error(), "Today's limit")
			}
		})
	}
	members.Wait()
	equal(t, "requests", len(b.model.Requests()), 3)
}

func TestACapOnCallsMayBeAPattern(t *testing.T) {
	b := newBench(t, openManifest+"[tools.per_task]\n'books/*' = 2")
	b.say("fill the shelf", use("add", `{"title":"Emma"}`), use("home", `{}`), use("add", `{"title":"Ulysses"}`), done)
	holds(t, b.lastResult().Text, "2 times in one task")
	equal(t, "books added", b.books.calls("add"), 1)
}
