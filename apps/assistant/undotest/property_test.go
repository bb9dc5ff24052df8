//go:build unix

package undotest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/harness/llmtest"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// plantEveryKind fills the folder with files, folders and links of several modes.
func (b *bench) plantEveryKind() {
	b.Helper()
	for _, name := range []string{"a", "b", "docs/a", "docs/deep/b", "照片/c"} {
		b.plant(name, "text of "+name, 0)
	}
	b.plant("video", "film", videoSize)
	b.plant("照片/video", "clip", 3<<30)
	b.must(errors.Join(
		os.Mkdir(b.inFolder("empty"), 0o700), os.Chmod(b.inFolder("b"), 0o755), os.Link(b.inFolder("a"), b.inFolder("twin")),
		os.Symlink("a", b.inFolder("link")), os.Symlink("docs", b.inFolder("door")), os.Symlink("gone", b.inFolder("docs/dangling")),
	))
	for _, dir := range []string{".", "docs", "docs/deep", "empty", "照片"} {
		b.must(os.Chtimes(b.inFolder(dir), longAgo, longAgo))
	}
}

// randomChange picks from what is in the folder now. Some of its picks cannot be done, as a model's cannot.
func (b *bench) randomChange(r *rand.Rand) []llmtest.Step {
	names := []string{"a"}
	_ = fs.WalkDir(os.DirFS(b.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Base(name) == contract.Attic {
			return fs.SkipDir
		}
		names = append(names, name)
		return nil
	})
	names = slices.DeleteFunc(names, func(name string) bool { return name == "." })
	old := func() string { return names[r.IntN(len(names))] }
	fresh := func() string {
		return path.Join(path.Dir(old()), []string{"", "", "docs", "new/er"}[r.IntN(4)], []string{"a", "b", "docs", "video", "link", "x", "y"}[r.IntN(7)])
	}
	either, text := []func() string{old, fresh}[r.IntN(2)], fmt.Sprint("text ", r.Int())
	byPaths := func(name, text string) llmtest.Step {
		return plainly(string(encode(map[string]string{"name": name, "text": text})))
	}
	one, other, spare := old(), old(), fmt.Sprint("spare", r.Int())
	choices := [][]llmtest.Step{
		{writing(either(), text)},
		{editing(one, "text", text)},
		{moving(one, fresh())},
		{moving(one, spare), moving(other, one), moving(spare, other)},
		{deleting(one)},
		{deleting(one), moving(other, one)},
		{deleting(one), writing(one+"/inside", text)},
		{byPaths(either(), text)},
		{byPaths(one, "")},
	}
	return choices[r.IntN(len(choices))]
}

// beginRandomTask starts a task of a number of calls, and tells before each of them.
func (b *bench) beginRandomTask(r *rand.Rand, calls int, tell func()) {
	var next []llmtest.Step
	b.model.Otherwise(func(llmtest.Request) llmtest.Step {
		if calls--; calls < 0 {
			return done
		}
		if len(next) == 0 {
			next = b.randomChange(r)
		}
		step := next[0]
		next = next[1:]
		tell()
		return step
	})
	b.begin("do as you like")
}

// answerUntilTheEnd refuses what cannot be undone, and whatever else allow does not.
func (b *bench) answerUntilTheEnd(allow func() bool) {
	b.Helper()
	for answered := ""; ; {
		s := b.until("a question or the end", func(s display.State) bool { return !s.Busy || len(s.Questions) > 0 && s.Questions[0].ID != answered })
		if !s.Busy {
			return
		}
		answered = s.Questions[0].ID
		b.must(b.Answer(answered, display.Answer{Yes: !s.Questions[0].Permanent && allow()}))
	}
}

// undoUnasked fails if the undo has a question, since nobody else has touched the folder.
func (b *bench) undoUnasked() {
	b.Helper()
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	go func() {
		for range b.Watch(ctx) {
			if len(b.State().Questions) > 0 {
				cancel()
			}
		}
	}()
	if _, err := b.Undo(ctx, 0); err != nil && !strings.Contains(err.Error(), "nothing to undo") {
		b.Fatalf("%v\n%s", err, b.calls())
	}
}

func (b *bench) calls() (text string) {
	records, err := b.Kit().Store.Audit(b.Context(), 100)
	b.must(err)
	for _, r := range records {
		text += fmt.Sprintln(r.Tool, r.Args, r.Outcome, r.Detail)
	}
	return text
}

// onAnotherVolume moves the folder off the file system of the app's data, where the machine has a second one.
func onAnotherVolume(b *bench) {
	if dir, err := os.MkdirTemp("/dev/shm", "undo"); err == nil {
		b.Cleanup(func() { b.must(os.RemoveAll(dir)) })
		b.dir = dir
	}
}

func randomBench(t *testing.T, seed uint64, manifest string) *bench {
	options := []func(*bench){onAnotherVolume}
	b := newBench(t, manifest, options[seed%2:]...)
	b.plantEveryKind()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(slices.Sorted(maps.Keys(b.tree())), " "))
		}
	})
	return b
}

func TestUndoPutsTheFolderBackAfterRandomTasks(t *testing.T) {
	made := 0
	for seed := range uint64(48) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := randomBench(t, seed, askingFiles)
			model, user := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
			var before []map[string]string
			for range 2 {
				tree, last := b.tree(), b.State().Undoable
				b.beginRandomTask(model, 8, func() {})
				b.answerUntilTheEnd(func() bool { return user.IntN(6) > 0 })
				if b.State().Undoable != last {
					before = append(before, tree)
				} else {
					b.treeIs("after a task with nothing to undo", tree)
				}
			}
			for _, e := range b.results() {
				if e.Result.Change == event.Undoable {
					made++
				}
			}
			calls := b.calls()
			for _, tree := range slices.Backward(before) {
				b.undoUnasked()
				b.treeIs("after an undo of\n"+calls, tree)
			}
			kept, _ := filepath.Glob(filepath.Join(b.config.Home.AppData(b.config.App.ID), contract.Attic))
			equal(t, "attics left", len(kept), 0)
		})
	}
	t.Logf("%d changes were made and undone", made)
}

const killedTaskVar = "AGENTFORGE_TEST_KILLED_TASK"

func TestUndoPutsTheFolderBackAfterAKill(t *testing.T) {
	if fields := filepath.SplitList(os.Getenv(killedTaskVar)); len(fields) > 0 { // this is the process to be killed
		b := newBench(t, allowedFiles, func(b *bench) { b.config.Home, b.dir = home.At(fields[0]), fields[1] })
		b.beginRandomTask(rand.New(rand.NewPCG(uint64(len(fields[2])), 3)), 30, func() { fmt.Println("call") })
		b.answerUntilTheEnd(func() bool { return true })
		return
	}
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b, dir := randomBench(t, seed, allowedFiles), t.TempDir()
			before := b.tree()
			victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestUndoPutsTheFolderBackAfterAKill$")
			victim.Env = []string{"TMPDIR=" + t.TempDir(), "HOME=" + dir, killedTaskVar + "=" + dir + ":" + b.dir + ":" + strings.Repeat("s", int(seed))}
			out, err := victim.StdoutPipe()
			b.must(errors.Join(err, victim.Start()))
			lines := bufio.NewScanner(out)
			for range 3 + seed%5 {
				if !lines.Scan() || lines.Text() != "call" {
					t.Fatalf("the task ended early: %s", lines.Text())
				}
			}
			// The property holds wherever the kill lands. This only spreads it over a call.
			<-time.After(time.Duration(seed%8) * time.Millisecond)
			b.must(victim.Process.Kill())
			_ = victim.Wait()

			b.config.Home, b.config.Interactive = home.At(dir), false
			b.reopen()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() { // what a server that only names its paths was doing at the kill is asked about
				for range b.Watch(ctx) {
					for _, q := range b.State().Questions {
						_ = b.Answer(q.ID, yes)
					}
				}
			}()
			if _, err := b.Undo(ctx, 0); err != nil {
				holds(t, err.Error(), "nothing to undo")
			}
			b.treeIs("after an undo of\n"+b.calls(), before)
		})
	}
}
