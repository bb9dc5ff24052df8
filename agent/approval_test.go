package agent

import (
	"os"
	"path/filepath"
	"testing"

	"agentforge/mcpx/contract"
)

func TestAlwaysHoldsInOneFolderUntilItIsWithdrawn(t *testing.T) {
	b := newBench(t, "name = \"Reading Log\"\n[agent]\nworkspace = true")
	here, there := filepath.Join(t.TempDir(), "here"), t.TempDir()
	b.must(os.Mkdir(here, 0o755))
	asked := func(answer Answer) Question {
		t.Helper()
		b.begin("add", use("add", `{"title":"Emma"}`), done)
		defer b.ended()
		return b.answer(AskApproval, answer)
	}
	equal(t, "always is offered with no folder", asked(Answer{}).Always, false)
	b.must(b.SetWorkspace(t.Context(), here))
	equal(t, "the place", asked(Answer{Yes: true, Always: true}).Place, b.State().Workspace)
	b.reopen()
	b.say("add", use("add", `{"title":"Dune"}`), done)
	b.must(b.SetWorkspace(t.Context(), there))
	asked(Answer{})

	b.must(b.SetWorkspace(t.Context(), here))
	list, err := b.Allowances(t.Context())
	if err != nil || len(list) != 1 {
		t.Fatalf("the allowances are %v, %v", list, err)
	}
	equal(t, "the allowance", list[0], Allowance{Subject: "books/add", Place: b.State().Workspace, Title: "Adding a book"})
	b.must(b.Withdraw(t.Context(), list[0]))
	asked(Answer{})
	equal(t, "books added", b.books.calls("add"), 2)
}

func TestAPreviewCanAskForAConfirmationFromAnyCaller(t *testing.T) {
	b := newBench(t, openManifest)
	k := b.kit.Load()
	for caller, verb := range map[contract.Caller]string{contract.Button: "Empty the shelf", contract.Command: "", contract.Model: ""} {
		c := call{tool: b.find(t.Context(), k, "books/add"), caller: caller, button: "Empty the shelf"}
		q, needed := k.approval(c, contract.Preview{Summary: "Removes 3 books.", Confirm: true, Permanent: true})
		if !needed || !q.Confirm || !q.Permanent || q.Always || q.Verb != verb {
			t.Errorf("%s is asked %+v, %v", caller, q, needed)
		}
	}
}
