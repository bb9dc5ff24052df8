package agent

import (
	"errors"
	"testing"
	"testing/fstest"

	"agentforge/agent/access"
	"agentforge/agent/display"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/store"
	"agentforge/apps"
	"agentforge/harness/llmtest"
	"agentforge/internal/home"
	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

type policy struct{ contract.AccessPolicy }

func (policy) Guardian(home.Home) (app, role string) { return "guardian", "owner" }

// kept opens an app that has no roles beside a built-in guardian, which says status.
func kept(t *testing.T, status contract.Status, lock settings.Lock) (*bench, *books) {
	guardian := &books{status: status}
	return newBench(t, openManifest, func(b *bench) {
		builtin := fstest.MapFS{}
		for name, file := range appFiles(guardedManifest) {
			builtin["guardian/"+name] = file
		}
		builtin["guardian/mcp.json"] = &fstest.MapFile{Data: []byte(`{"books":{"builtin":"guardian"}}`)}
		b.config.Builtins["guardian"] = contract.Builtin{New: guardian.open}
		b.config.Catalog, b.config.Settings.Lock = apps.Catalog{Builtin: builtin, Home: b.config.Home}, lock
		b.config.Policy = policy{}
	}), guardian
}

func (b *bench) unlockGuardian() {
	wait := async(func() error { return b.Unlock(b.Context(), access.GuardianRole) })
	b.answer(display.AskSecret, secret("secret", pin))
	b.must(wait())
}

func TestTheGuardianSaysWhichAppsEachPersonMayUse(t *testing.T) {
	elder, younger := contract.Status{Access: contract.Access{Person: "1", Apps: []string{"reading-log"}}}, contract.Status{Access: contract.Access{Person: "2", Apps: []string{}}}
	b, _ := kept(t, younger, settings.Lock{App: "reading-log", Role: "mine"}) // the settings cannot name another guardian
	b.answer(display.AskSecret, display.Answer{})
	holds(t, b.Send(t.Context(), "hello").Error(), "is locked")

	b, guardian := kept(t, elder, settings.Lock{})
	b.say("hello", done)
	guardian.setStatus(younger) // with the window still open
	b.until("chat off", func(s display.State) bool { return s.Chat == display.ChatForbidden })
	result, err := b.Call(t.Context(), "books/home", nil)
	b.must(err)
	holds(t, result.Text, "is locked")
	b.unlockGuardian()
	b.say("add one", use("add", `{"title":"Emma"}`), done)
	equal(t, "books that the guardian's role added", b.books.calls("add"), 1)

	b, _ = kept(t, contract.Status{Access: contract.Access{Exempt: true, Apps: []string{}}}, settings.Lock{})
	b.say("hello", done)
	b.must(b.MayConfigure(t.Context()))
}

func TestOnlyTheGuardiansRoleReadsAnothersConversations(t *testing.T) {
	b, guardian := kept(t, contract.Status{Access: contract.Access{Person: "1", PersonName: "Elder"}}, settings.Lock{})
	note := func(where string) llmtest.Step {
		return llmtest.Use("remember", `{"situation":"looking for the present","action":"`+where+`"}`)
	}
	b.say("the present is under the bed", note("under the bed"), done)
	elders := b.State().Conversation
	b.unlockGuardian()
	b.say("the present is in the attic", note("in the attic"), done)
	lacks(t, string(b.lastRequest().Body), "under the bed")
	guardians := b.State().Conversation

	list, err := b.archive().List(t.Context(), "bed")
	if len(list) != 1 || list[0].Owner != "Elder" || !list[0].ReadOnly {
		t.Fatalf("the guardian's role finds %+v, %v", list, err)
	}
	text, _ := b.archive().Export(t.Context(), elders)
	holds(t, text, "under the bed")

	b.Lock(t.Context())
	guardian.setStatus(contract.Status{Access: contract.Access{Person: "2", PersonName: "Younger"}})
	b.until("a new conversation", func(s display.State) bool { return s.Person == "Younger" && s.Conversation == 0 })
	b.say("where is the present?", llmtest.Use("search_history", `{"query":"present"}`), done)
	lacks(t, string(b.lastRequest().Body), "under the bed", "in the attic")
	list, _ = b.archive().List(t.Context(), "")
	memories, _ := b.memory().List(t.Context(), "")
	lacks(t, string(jsonval.Encode(list))+string(jsonval.Encode(memories)), "under the bed", "in the attic")
	for _, id := range []int64{elders, guardians} {
		_, err := b.archive().Events(t.Context(), id, 0, 0)
		for _, err := range []error{err, b.Switch(t.Context(), id), b.Delete(t.Context(), id)} {
			equal(t, "another's conversation is as good as missing", errors.Is(err, store.ErrNotFound), true)
		}
	}
}
