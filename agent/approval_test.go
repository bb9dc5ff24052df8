package agent

import (
	"os"
	"path/filepath"
	"testing"

	"agentforge/agent/display"
	"agentforge/agent/gate"
)

func TestAlwaysHoldsInOneFolderUntilItIsWithdrawn(t *testing.T) {
	b := newBench(t, "name = \"Reading Log\"\n[agent]\nworkspace = true")
	here, there := filepath.Join(t.TempDir(), "here"), t.TempDir()
	b.must(os.Mkdir(here, 0o755))
	asked := func(answer display.Answer) display.Question {
		t.Helper()
		b.begin("add", use("add", `{"title":"Emma"}`), done)
		defer b.ended()
		return b.answer(display.AskApproval, answer)
	}
	equal(t, "always is offered with no folder", asked(display.Answer{}).Always, false)
	b.must(b.SetWorkspace(t.Context(), here))
	equal(t, "the place", asked(display.Answer{Yes: true, Always: true}).Place, b.State().Workspace)
	b.reopen()
	b.say("add", use("add", `{"title":"Dune"}`), done)
	b.must(b.SetWorkspace(t.Context(), there))
	asked(display.Answer{})

	b.must(b.SetWorkspace(t.Context(), here))
	list, err := gate.Allowances(t.Context(), b.Kit())
	if err != nil || len(list) != 1 {
		t.Fatalf("the allowances are %v, %v", list, err)
	}
	equal(t, "the allowance", list[0], gate.Allowance{Subject: "books/add", Place: b.State().Workspace, Title: "Adding a book"})
	b.must(gate.Withdraw(t.Context(), b.Kit(), list[0]))
	asked(display.Answer{})
	equal(t, "books added", b.books.calls("add"), 2)
}
