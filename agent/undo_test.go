package agent

import (
	"os"
	"path/filepath"
	"testing"

	"agentforge/agent/display"
	"agentforge/agent/event"
)

func TestTheFrontEndIsToldWhichTaskCanBeUndone(t *testing.T) {
	b := newBench(t, openManifest+"[agent]\nundo_tasks = 2")
	var tasks []int64
	for _, text := range []string{"one", "two", "three"} {
		b.say(text, use("write", `{"name":"file","text":"`+text+`"}`), done)
		tasks = append(tasks, b.ended().Task)
	}
	b.say("thanks", done)
	equal(t, "after three tasks", b.State().Undoable, tasks[2])
	b.reopen()
	_, err := b.Undo(t.Context(), 0)
	b.must(err)
	equal(t, "after an undo", b.State().Undoable, tasks[1])
	b.must(b.Switch(t.Context(), 0))
	equal(t, "in another conversation", b.State().Undoable, -1)
	_, err = b.Undo(t.Context(), 0)
	b.must(err)
	equal(t, "past undo_tasks", b.State().Undoable, 0)
}

func TestUndoAsksAboutAnEditMadeWhileTheTaskWasPaused(t *testing.T) {
	b := newBench(t, openManifest+"[agent]\nmax_steps = 2")
	b.begin("write", use("write", `{"name":"file","text":"a"}`), use("write", `{"name":"file","text":"b"}`))
	equal(t, "end", b.ended().End.Reason, event.Limit)
	b.must(os.WriteFile(filepath.Join(b.books.dir, "file"), []byte("b, and the user's own"), 0o644))
	b.model.Add(use("write", `{"name":"file","text":"c, and the user's own"}`), done)
	b.must(b.Resume(t.Context()))
	b.ended()
	wait := async(func() error { _, err := b.Undo(t.Context(), 0); return err })
	holds(t, b.answer(display.AskApproval, display.Answer{}).Text, "file")
	holds(t, wait().Error(), "Nothing was undone")
}
