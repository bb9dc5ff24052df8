//go:build unix

package undotest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/agent"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/harness/llmtest"
	"agentforge/mcpx/contract"
)

const (
	askingFiles  = "name = \"Files\"\n[agent]\nworkspace = true\nmax_steps = 40\n"
	allowedFiles = askingFiles + "[tools]\nallow = [\"files/*\", \"plain/*\"]\n"
	videoSize    = 130 << 20 // more than is ever copied
)

var longAgo = time.Date(2019, 7, 14, 9, 30, 0, 0, time.UTC)

func useFiles(tool string, args map[string]string) llmtest.Step {
	return llmtest.Use("mcp_files_"+tool, string(encode(args)))
}

func writing(path, content string) llmtest.Step {
	return useFiles("write_file", map[string]string{"path": path, "content": content})
}

func editing(path, old, text string) llmtest.Step {
	return useFiles("edit_file", map[string]string{"path": path, "old_text": old, "new_text": text})
}

func moving(path, to string) llmtest.Step {
	return useFiles("move_file", map[string]string{"path": path, "to": to})
}

func deleting(path string) llmtest.Step {
	return useFiles("delete_file", map[string]string{"path": path})
}

func (b *bench) inFolder(name string) string { return filepath.Join(b.dir, name) }

// plant makes an old file. What its size adds to its text takes no room.
func (b *bench) plant(name, text string, size int64) {
	b.Helper()
	path := b.inFolder(name)
	b.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o640),
		os.Truncate(path, max(size, int64(len(text)))), os.Chtimes(path, longAgo, longAgo)))
}

func (b *bench) textOf(name string) string {
	b.Helper()
	data, err := os.ReadFile(b.inFolder(name))
	b.must(err)
	return string(data)
}

// tree describes all that is in the folder: modes, dates, sizes and how each file begins.
func (b *bench) tree() map[string]string {
	b.Helper()
	tree := map[string]string{}
	b.must(filepath.Walk(b.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			f, err := os.Open(path)
			if err != nil {
				return err
			}
			defer f.Close()
			head, _ := io.ReadAll(io.LimitReader(f, 64<<10))
			content = fmt.Sprintf("%d %.4x", info.Size(), sha256.Sum256(head))
		}
		if info.Name() == contract.Attic { // its date is the journal's own; what it holds is compared
			return nil
		}
		name, err := filepath.Rel(b.dir, path)
		tree[name] = fmt.Sprint(info.Mode(), " ", info.ModTime().UnixNano(), " ", content)
		return err
	}))
	return tree
}

func (b *bench) treeIs(when string, want map[string]string) {
	b.Helper()
	if diff := cmp.Diff(want, b.tree()); diff != "" {
		b.Fatalf("the folder %s (-want +got):\n%s", when, diff)
	}
}

// change runs a task whose every step must succeed.
func (b *bench) change(steps ...llmtest.Step) {
	b.Helper()
	earlier := len(b.results())
	b.begin("tidy up", append(steps, done)...)
	b.ended()
	if len(b.results()) != earlier+len(steps) {
		b.Fatal("the task ended early")
	}
	for _, e := range b.results()[earlier:] {
		if e.Result.Outcome != event.OK || e.Result.Change != event.Undoable {
			b.Fatalf("a step was not made so that it can be undone: %s", encode(e))
		}
	}
}

func (b *bench) undo() string {
	b.Helper()
	said, err := b.Undo(b.Context(), 0)
	b.must(err)
	return said
}

func TestLargeFilesThatWereSwappedOrDeletedComeBack(t *testing.T) {
	b := newBench(t, allowedFiles)
	b.plant("final.mp4", "first cut", 0)
	b.plant("new.mp4", "second cut", videoSize)
	b.plant("raw/take.mp4", "take one", 4<<30)
	before := b.tree()
	b.change(moving("final.mp4", "old.mp4"), moving("new.mp4", "final.mp4"), deleting("raw"))
	b.reopen()
	holds(t, b.undo(), "final.mp4", "new.mp4", "raw")
	b.treeIs("after the undo", before)
}

func TestUndoTakesBackOneTaskAndNoOther(t *testing.T) {
	for name, second := range map[string][]llmtest.Step{
		"a large file is renamed":     {moving("video.mp4", "holiday.mp4")},
		"a file is made and deleted":  {writing("draft", "x"), deleting("draft")},
		"a server that names paths":   {plainly(`{"name":"draft","text":"x"}`), plainly(`{"name":"draft"}`)},
		"a file goes and comes again": {moving("notes", "away"), moving("away", "notes")},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, allowedFiles)
			b.plant("video.mp4", "film", videoSize)
			b.change(writing("notes", "keep this"))
			first := b.tree()
			b.change(second...)
			b.undo()
			b.treeIs("after the undo", first)
		})
	}
}

func TestADoubleClickOnUndoCountsOnce(t *testing.T) {
	b := newBench(t, allowedFiles)
	b.change(writing("first", "1"))
	first := b.tree()
	b.change(writing("second", "2"))
	task := b.State().Undoable
	clicks := make(chan error)
	for range 2 {
		go func() { _, err := b.Undo(t.Context(), task); clicks <- err }()
	}
	equal(t, "what the two clicks failed with", fmt.Sprint(errors.Join(<-clicks, <-clicks)), "There is nothing to undo.")
	b.treeIs("after both", first)
}

func TestAChangeThatCannotBeUndoneSaysSoAndShieldsTheTaskBefore(t *testing.T) {
	b := newBench(t, allowedFiles)
	b.plant("video.mp4", "film", videoSize)
	b.change(writing("notes", "keep this"))
	b.begin("delete it", plainly(`{"name":"video.mp4"}`), done)
	q := b.approve()
	if !q.Permanent || q.Always {
		t.Errorf("the question is %+v, want one that is permanent and asked each time", q)
	}
	holds(t, q.Text, "cannot be undone", "128 MiB")
	b.ended()
	equal(t, "change", b.lastResult().Result.Change, event.Permanent)
	_, err := b.Undo(t.Context(), 0)
	holds(t, fmt.Sprint(err), "nothing to undo")
	equal(t, "the earlier task's file", b.textOf("notes"), "keep this")
}

func TestOnlyWhatWasShownIsApplied(t *testing.T) {
	const text = "one\n2\n3\n4\n5\n6\n7\n8\n9\n"
	userEdits := func(b *bench) { b.must(os.WriteFile(b.inFolder("docs/list"), []byte(text+"mine\n"), 0o640)) }
	for name, tc := range map[string]struct {
		step      llmtest.Step
		meanwhile func(*bench)
	}{
		"a write":                   {writing("docs/list", "new\n"), userEdits},
		"an edit":                   {editing("docs/list", "one", "1"), userEdits},
		"a deletion":                {deleting("docs/list"), userEdits},
		"a server that names paths": {plainly(`{"name":"docs/list","text":"new"}`), userEdits},
		"a file appears":            {writing("docs/more", "new\n"), func(b *bench) { b.plant("docs/more", "mine", 0) }},
		"a folder gains a file":     {deleting("docs"), func(b *bench) { b.plant("docs/more", "mine", 0) }},
		"another folder is chosen": {writing("more", "new\n"), func(b *bench) {
			b.must(b.SetWorkspace(b.Context(), b.inFolder("docs")))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, askingFiles)
			b.plant("docs/list", text, 0)
			b.begin("change it", tc.step, done)
			b.until("the approval", func(s display.State) bool { return len(s.Questions) > 0 })
			tc.meanwhile(b)
			want := b.tree()
			b.approve()
			b.ended()
			holds(t, strings.ToLower(b.lastResult().Text), "nothing was done")
			b.treeIs("after the approval", want)
		})
	}
}

func TestEditsByEightCommandsAtOnceAreAllKept(t *testing.T) {
	b := newBench(t, askingFiles)
	b.plant("list", "0 1 2 3 4 5 6 7", 0)
	before := b.tree()
	var commands sync.WaitGroup
	for i := range 8 {
		config := b.config
		config.Interactive = false
		command, err := agent.Open(t.Context(), config) // with a server of its own, as in another process
		b.must(err)
		commands.Go(func() {
			defer command.Close()
			result, err := command.Call(t.Context(), "edit_file", fmt.Appendf(nil, `{"path":"list","old_text":"%d","new_text":"x"}`, i))
			if err != nil || result.Outcome != event.OK {
				t.Errorf("edit %d: %s, %v", i, result.Text, err)
			}
		})
	}
	commands.Wait()
	equal(t, "the list", b.textOf("list"), "x x x x x x x x")
	for range 8 {
		b.undo()
	}
	b.treeIs("after undoing each", before)
}

func TestTheApprovalSaysWhatGoesWithAFolder(t *testing.T) {
	b := newBench(t, askingFiles)
	for _, name := range []string{"site/index.html", "site/.git/HEAD", "site/.git/objects/ab/cd", "site/lib/.cache"} {
		b.plant(name, "x", 0)
	}
	before := b.tree()
	b.begin("delete it", deleting("site"), done)
	q := b.approve()
	holds(t, q.Text, "Git history in site/.git", "Files: 4", "site/lib/.cache")
	holds(t, q.Diff, "-site/.git/\n", "-site/index.html\n")
	equal(t, "permanent", q.Permanent, false)
	b.ended()
	equal(t, "entries left", len(b.tree()), 1)
	b.undo()
	b.treeIs("after the undo", before)
}

func TestUndoLosesNothingThatTheUserHasMadeSince(t *testing.T) {
	b := newBench(t, allowedFiles)
	b.plant("album/old.jpg", "old", 0)
	b.plant("letter", "Dear Ann", 0)
	b.change(deleting("album"), moving("letter", "sent/letter"))
	b.plant("album/new.jpg", "new", 0)
	b.plant("sent/letter", "Dear Ann, hello", 0)
	b.plant("sent/card", "mine", 0)
	holds(t, b.undo(), "album (2)")
	for name, want := range map[string]string{"album/old.jpg": "old", "album (2)/new.jpg": "new", "letter": "Dear Ann, hello", "sent/card": "mine"} {
		equal(t, name, b.textOf(name), want)
	}
}
