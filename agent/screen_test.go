package agent

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/seat"
	"agentforge/apps"
	"agentforge/harness/llmtest"
	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

func TestAStatusUpdateRefreshesTheCardAndLogsNothing(t *testing.T) {
	b := newBench(t, guardedManifest)
	stale := b.card("0 books")
	_, err := b.Call(t.Context(), "add", json.RawMessage(`{"title":"Emma"}`))
	b.must(err)
	b.books.setStatus(contract.Status{Text: "1 book"})
	b.card("1 books")
	equal(t, "tray", b.State().Tray.Text, "1 book")
	equal(t, "conversation", b.State().Conversation, 0)
	// A click that was on its way when the card changed still counts.
	b.must(b.Press(t.Context(), display.Press{Card: stale.ID, Verb: "books/add", Inputs: map[string]string{"title": "Dune"}}))
}

func TestEachPersonHasTheirOwnConversationAndMemories(t *testing.T) {
	b := newBench(t, guardedManifest, func(b *bench) {
		b.books.status = contract.Status{Access: contract.Access{Person: "1", PersonName: "Elder"}}
	})
	b.say("my diary is under the bed", llmtest.Use("remember", `{"situation":"looking for the diary","action":"under the bed"}`), done)

	b.books.setStatus(contract.Status{Access: contract.Access{Person: "2", PersonName: "Younger"}})
	b.until("a new conversation", func(s display.State) bool { return s.Person == "Younger" && s.Conversation == 0 })
	b.say("where is the diary?", llmtest.Use("search_history", `{"query":"diary"}`), done)
	lacks(t, string(b.lastRequest().Body), "under the bed")

	b.books.setStatus(contract.Status{Access: contract.Access{Person: "2", NoChat: true}})
	b.until("chat off", func(s display.State) bool { return s.Chat == display.ChatForbidden })
	holds(t, b.Send(t.Context(), "hello").Error(), "switched off")
	b.unlock()
	equal(t, "the owner's chat", b.State().Chat, display.ChatReady)
}

func TestAForeignAppsServersWaitForConsent(t *testing.T) {
	b := newBench(t, guardedManifest, func(b *bench) { b.files["foreign"] = &fstest.MapFile{} })
	holds(t, b.answer(display.AskApproval, display.Answer{}).Fields[0].Value, "books")
	b.until("the problem", func(s display.State) bool { return strings.Contains(s.Problem, "servers are off") })
	b.say("add", use("add", `{"title":"Emma"}`), done)
	equal(t, "the server was started", b.books.server != nil, false)

	wait := async(func() error { return b.RestartServer(t.Context(), "books") })
	b.answer(display.AskApproval, yes)
	b.must(wait())
	b.card("0 books")
	b.reopen()
	b.card("0 books") // with no question

	b.files["mcp.json"].Data = []byte(`{"books":{"builtin":"books"},"more":{"command":"false","env":{"A":"b"}}}`)
	b.reopen()
	equal(t, "the new command", b.answer(display.AskApproval, display.Answer{}).Fields[1].Value, "A=b false")
}

func TestALockPutsOtherAppsBehindTheKeepersSecret(t *testing.T) {
	locked := func(open, chat []string) *bench {
		return newBench(t, openManifest, func(b *bench) {
			builtin := fstest.MapFS{}
			for name, file := range appFiles(guardedManifest) {
				builtin["keeper/"+name] = file
			}
			b.config.Catalog = apps.Catalog{Builtin: builtin, Home: b.config.Home}
			b.config.Settings.Lock = settings.Lock{App: "keeper", Role: "owner", Open: open, Chat: chat}
		})
	}
	b := locked(nil, nil)
	b.answer(display.AskSecret, display.Answer{})
	holds(t, b.Send(t.Context(), "hello").Error(), "is locked")

	b = locked(nil, nil)
	b.answer(display.AskSecret, secret("secret", pin))
	b.say("hello", done)

	b = locked([]string{"reading-log"}, nil)
	holds(t, b.Send(t.Context(), "hello").Error(), "switched off")
	wait := async(func() error { return b.MayConfigure(t.Context()) })
	b.answer(display.AskSecret, secret("secret", pin))
	b.must(wait())
	b.say("the keeper's words", use("burn", `{}`), done)
	equal(t, "the keeper's token went to this app's server", b.lastResult().Result.Outcome, event.Failed)

	b = locked([]string{"*"}, []string{"*"})
	b.say("hello", done)
	wait = async(func() error { return b.MayConfigure(t.Context()) })
	b.answer(display.AskSecret, display.Answer{})
	equal(t, "declined", errors.Is(wait(), display.ErrDeclined), true)
}

func TestAViewReachesOnlyItsOwnServersAppTools(t *testing.T) {
	other := &books{}
	b := newBench(t, openManifest+"[agent]\non_open = \"books/home\"", func(b *bench) {
		b.files["mcp.json"].Data = []byte(`{"books":{"builtin":"books"},"other":{"builtin":"other"}}`)
		b.config.Builtins["other"] = contract.Builtin{New: other.open}
	})
	b.must(b.Press(t.Context(), display.Press{Card: b.card("0 books").ID, Verb: "books/shelf"}))
	panel := b.State().Panels[0]
	view, err := b.Seated().View(panel.ID)
	b.must(err)
	for tool, allowed := range map[string]bool{"add": true, "advise": false, "other/add": false, "mcp_other_add": false, "../other/add": false} {
		raw, err := view.Call(t.Context(), tool, json.RawMessage(`{"title":"Emma"}`))
		b.must(err)
		equal(t, tool, !strings.Contains(string(raw), `"isError":true`), allowed)
	}
	equal(t, "calls that got through", other.calls("add")+b.books.calls("advise"), 0)

	view.Note("one book")
	view.Note("two books")
	equal(t, "requests spent on it", len(b.model.Requests()), 0)
	b.say("what do you see?", done)
	holds(t, string(b.lastRequest().Body), "two books")
	lacks(t, string(b.lastRequest().Body), "one book")

	open := func() seat.Panel {
		p, err := b.Seated().Panel(panel.ID)
		b.must(err)
		return p
	}
	b.must(open().SetMode("mini"))
	b.reopen()
	equal(t, "restored mode", b.until("the panel", func(s display.State) bool { return len(s.Panels) == 1 }).Panels[0].Mode, "mini")
	b.must(open().Close())
	if _, err := b.Seated().View(panel.ID); err == nil {
		t.Error("a closed panel made a call")
	}
}

func TestAViewsLinkOpensOnlyIfTheUserAgrees(t *testing.T) {
	const link = "https://library.example/?read=Emma"
	var opened []string
	b := newBench(t, openManifest+"[agent]\non_open = \"books/home\"", func(b *bench) {
		b.config.OpenURL = func(url string) error { opened = append(opened, url); return nil }
	})
	b.must(b.Press(t.Context(), display.Press{Card: b.card("0 books").ID, Verb: "books/shelf"}))
	view, err := b.Seated().View(b.State().Panels[0].ID)
	b.must(err)
	for _, yes := range []bool{false, true} {
		wait := async(func() error { return view.Link(t.Context(), link) })
		equal(t, "the address shown", b.answer(display.AskApproval, display.Answer{Yes: yes}).Fields[0].Value, link)
		equal(t, "declined", errors.Is(wait(), display.ErrDeclined), !yes)
	}
	equal(t, "opened", strings.Join(opened, " "), link)
}

func TestAModelOpensOnlyOriginsThatAServerGave(t *testing.T) {
	b := newBench(t, openManifest)
	open := func(url string) llmtest.Step { return llmtest.Use("open_panel", `{"url":"`+url+`"}`) }
	b.say("open", open("http://127.0.0.1:9/other"), done)
	equal(t, "panels", len(b.State().Panels), 0)
	b.say("open", use("site", `{}`), open("http://127.0.0.1:9/other"), open("http://127.0.0.1:99/"), open("http://127.0.0.1:9@example.invalid/"), open("javascript:1"), done)
	var urls []string
	for _, p := range b.State().Panels {
		urls = append(urls, p.URL+" "+p.Mode)
	}
	equal(t, "panels", strings.Join(urls, ", "), "http://127.0.0.1:9/shelf mini, http://127.0.0.1:9/other normal")
}

func TestReloadTakesANewPromptAndKeepsTheServers(t *testing.T) {
	b := newBench(t, guardedManifest)
	b.card("0 books")
	running := b.books.server
	b.files["prompt.md"].Data = []byte("You are a pirate.")
	app, err := apps.Load("reading-log", b.files)
	b.must(err)
	b.must(b.Reload(t.Context(), app, nil))
	b.say("hello", done)
	holds(t, b.lastRequest().System(), "pirate")
	equal(t, "the same server", b.books.server, running)
}
