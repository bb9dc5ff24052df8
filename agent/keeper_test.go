package agent

import (
	"errors"
	"testing"
	"testing/fstest"

	"agentforge/agent/store"
	"agentforge/apps"
	"agentforge/internal/home"
	"agentforge/internal/llmtest"
	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

// kept opens an app that has no roles beside a built-in keeper, which says status.
func kept(t *testing.T, status contract.Status, lock settings.Lock) (*bench, *books) {
	keeper := &books{status: status}
	return newBench(t, openManifest, func(b *bench) {
		builtin := fstest.MapFS{}
		for name, file := range appFiles(guardedManifest) {
			builtin["keeper/"+name] = file
		}
		builtin["keeper/mcp.json"] = &fstest.MapFile{Data: []byte(`{"books":{"builtin":"keeper"}}`)}
		b.config.Builtins["keeper"] = contract.Builtin{New: keeper.open}
		b.config.Catalog, b.config.Settings.Lock = apps.Catalog{Builtin: builtin, Home: b.config.Home}, lock
		b.config.Keeper = func(home.Home) (app, role string) { return "keeper", "owner" }
	}), keeper
}

func (b *bench) unlockKeeper() {
	wait := async(func() error { return b.Unlock(b.life, keeperRole) })
	b.answer(AskSecret, secret("secret", pin))
	b.must(wait())
}

func TestTheKeeperSaysWhichAppsEachPersonMayUse(t *testing.T) {
	elder, younger := contract.Status{Person: "1", Apps: []string{"reading-log"}}, contract.Status{Person: "2", Apps: []string{}}
	b, _ := kept(t, younger, settings.Lock{App: "reading-log", Role: "mine"}) // the settings cannot name another keeper
	b.answer(AskSecret, Answer{})
	holds(t, b.Send(t.Context(), "hello").Error(), "is locked")

	b, keeper := kept(t, elder, settings.Lock{})
	b.say("hello", done)
	keeper.setStatus(younger) // with the window still open
	b.until("chat off", func(s State) bool { return s.Chat == ChatForbidden })
	result, err := b.Call(t.Context(), "books/home", nil)
	b.must(err)
	holds(t, result.Text, "is locked")
	b.unlockKeeper()
	b.say("add one", use("add", `{"title":"Emma"}`), done)
	equal(t, "books that the keeper's role added", b.books.calls("add"), 1)

	b, _ = kept(t, contract.Status{Exempt: true, Apps: []string{}}, settings.Lock{})
	b.say("hello", done)
	b.must(b.MayConfigure(t.Context()))
}

func TestOnlyTheKeepersRoleReadsAnothersConversations(t *testing.T) {
	b, keeper := kept(t, contract.Status{Person: "1", PersonName: "Elder"}, settings.Lock{})
	note := func(where string) llmtest.Step {
		return llmtest.Use("remember", `{"situation":"looking for the present","action":"`+where+`"}`)
	}
	b.say("the present is under the bed", note("under the bed"), done)
	elders := b.State().Conversation
	b.unlockKeeper()
	b.say("the present is in the attic", note("in the attic"), done)
	lacks(t, string(b.lastRequest().Body), "under the bed")
	keepers := b.State().Conversation

	list, err := b.Conversations(t.Context(), "bed")
	if len(list) != 1 || list[0].Owner != "Elder" || !list[0].ReadOnly {
		t.Fatalf("the keeper's role finds %+v, %v", list, err)
	}
	text, _ := b.Export(t.Context(), elders)
	holds(t, text, "under the bed")

	b.Lock(t.Context())
	keeper.setStatus(contract.Status{Person: "2", PersonName: "Younger"})
	b.until("a new conversation", func(s State) bool { return s.Person == "Younger" && s.Conversation == 0 })
	b.say("where is the present?", llmtest.Use("search_history", `{"query":"present"}`), done)
	lacks(t, string(b.lastRequest().Body), "under the bed", "in the attic")
	list, _ = b.Conversations(t.Context(), "")
	memories, _ := b.Memories(t.Context(), "")
	lacks(t, string(encode(list))+string(encode(memories)), "under the bed", "in the attic")
	for _, id := range []int64{elders, keepers} {
		_, err := b.Events(t.Context(), id, 0, 0)
		for _, err := range []error{err, b.Switch(t.Context(), id), b.Delete(t.Context(), id)} {
			equal(t, "another's conversation is as good as missing", errors.Is(err, store.ErrNotFound), true)
		}
	}
}
