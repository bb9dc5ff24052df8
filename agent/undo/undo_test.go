//go:build unix

package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"agentforge/agent/store"
	"agentforge/mcpx/contract"
)

// A desk is a journal and a folder. The test plays the server.
type desk struct {
	*testing.T
	Journal
	dir string
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: t.TempDir(), Journal: Journal{Dir: t.TempDir(), Keep: 10}}
	s, err := store.Open(t.Context(), d.Dir)
	d.must(err)
	t.Cleanup(func() { d.must(s.Close()) })
	d.DB = s.DB()
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) plant(name, text string) {
	d.Helper()
	path, date := d.path(name), time.Date(2019, 7, 14, 9, 30, 0, 0, time.UTC)
	d.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o640), os.Chtimes(path, date, date)))
}

const attribute = "user.rating"

func (d *desk) tree(dates bool) map[string]string {
	d.Helper()
	tree := map[string]string{}
	d.must(filepath.Walk(d.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		rating := sized(func(into []byte) (int, error) { return unix.Lgetxattr(path, attribute, into) })
		if tree[path] = fmt.Sprint(info.Mode(), digest(path), string(rating)); dates {
			tree[path] += info.ModTime().String()
		}
		return nil
	}))
	return tree
}

func (d *desk) same(what string, want, got any) {
	d.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		d.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// begin announces a change. Unless End follows, the host was killed.
func (d *desk) begin(task string, p contract.Preview) (aside string) {
	d.Helper()
	d.must(d.Tidy(d.Context()))
	aside, err := d.Begin(d.Context(), task, d.dir, p)
	d.must(err)
	return aside
}

func (d *desk) declared(kind contract.OperationKind, name, to, content string) contract.Preview {
	return contract.Preview{Operation: &contract.Operation{Kind: kind, Path: d.path(name), To: d.path(to), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}
}

func (d *desk) delete(task, name string) {
	d.Helper()
	d.must(os.Rename(d.path(name), d.begin(task, d.declared(contract.Delete, name, "", ""))))
	d.must(d.End(d.Context(), task, true))
}

func (d *desk) move(task, name, to string) {
	d.Helper()
	d.begin(task, d.declared(contract.Move, name, to, ""))
	d.must(errors.Join(os.Rename(d.path(name), d.path(to)), d.End(d.Context(), task, true)))
}

// overwrite is a server that only names its path, and writes into the file.
func (d *desk) overwrite(task, name, text string) {
	d.Helper()
	d.begin(task, contract.Preview{Paths: []string{d.path(name)}})
	d.must(errors.Join(os.WriteFile(d.path(name), []byte(text), 0o644), d.End(d.Context(), task, true)))
}

func (d *desk) rollback(task string) *Rollback {
	d.Helper()
	d.must(d.Tidy(d.Context()))
	r, err := d.Undo(d.Context(), task)
	d.must(err)
	return r
}

func TestAKillAtAnyPointOfACallLosesNothing(t *testing.T) {
	write := func(name string) func(*desk) []func() error {
		return func(d *desk) []func() error {
			p := d.declared(contract.Write, name, "", "new")
			d.begin("task", p)
			draft := contract.Draft(d.path(name), p.Operation.SHA256)
			return []func() error{
				func() error { return os.MkdirAll(filepath.Dir(draft), 0o755) },
				func() error { return os.WriteFile(draft, []byte("new"), 0o644) },
				func() error { return os.Rename(draft, d.path(name)) },
			}
		}
	}
	for name, call := range map[string]func(*desk) []func() error{
		"replace": write("docs/a"),
		"create":  write("new/er/a"),
		"move": func(d *desk) []func() error {
			d.begin("task", d.declared(contract.Move, "docs", "new/docs", ""))
			return []func() error{
				func() error { return os.Mkdir(d.path("new"), 0o755) },
				func() error { return os.Rename(d.path("docs"), d.path("new/docs")) },
			}
		},
		"delete": func(d *desk) []func() error {
			aside := d.begin("task", d.declared(contract.Delete, "docs", "", ""))
			return []func() error{func() error { return os.Rename(d.path("docs"), aside) }}
		},
		"paths only": func(d *desk) []func() error {
			d.begin("task", contract.Preview{Paths: []string{d.path("docs")}})
			return []func() error{
				func() error { return os.Truncate(d.path("docs/a"), 1) },
				func() error { return os.RemoveAll(d.path("docs")) },
				func() error { return os.WriteFile(d.path("docs"), nil, 0o600) },
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.plant("docs/a", "old")
			before := d.tree(true)
			for reached, last := 0, 0; reached <= last; reached++ {
				acts := call(d)
				for _, act := range acts[:reached] {
					d.must(act())
				}
				d.must(d.rollback("task").Run(t.Context()))
				d.same(fmt.Sprint("after a kill at ", reached), before, d.tree(true))
				last = len(acts)
			}
		})
	}
}

func TestAnUndoThatWasKilledIsFinishedByTheNext(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"final", "new", "docs/a", "notes"} {
		d.plant(name, "text of "+name)
	}
	before := d.tree(true)
	for killed, count := 0, 1; killed < count; killed++ {
		d.move("task", "final", "old")
		d.move("task", "new", "final")
		d.delete("task", "docs")
		d.overwrite("task", "notes", "changed")
		d.overwrite("task", "docs", "a file now")
		steps := d.rollback("task").steps
		for i, s := range steps[:killed+1] {
			_, err := s.revert()
			d.must(err)
			if i < killed { // the last one is taken back, and still in the journal
				_, err := d.DB.Exec(`DELETE FROM undo_steps WHERE id = ?`, s.id)
				d.must(errors.Join(err, discard(s.aside)))
			}
		}
		r := d.rollback("task")
		d.same("what it would ask about", 0, len(r.Edited)+len(r.Lost))
		d.must(r.Run(t.Context()))
		d.same(fmt.Sprint("after a kill at ", killed), before, d.tree(true))
		count = len(steps)
	}
}

// withNoRoom runs f while no large file can be written.
func (d *desk) withNoRoom(f func()) {
	var limit unix.Rlimit
	d.must(unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	d.must(unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 2 << 20, Max: limit.Max}))
	defer func() { d.must(unix.Setrlimit(unix.RLIMIT_FSIZE, &limit)) }()
	f()
}

func TestUndoNeedsNoRoomAndBringsBackDatesAndAttributes(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"moved", "deleted", "overwritten"} {
		d.plant(name, strings.Repeat("photo", 1<<20))
		_ = unix.Lsetxattr(d.path(name), attribute, []byte("5"), 0) // not every file system has them
	}
	before := d.tree(true)
	d.move("task", "moved", "renamed")
	d.delete("task", "deleted")
	d.overwrite("task", "overwritten", "short")
	d.withNoRoom(func() { d.must(d.rollback("task").Run(t.Context())) })
	d.same("the folder", before, d.tree(true))
}

func TestAnUndoThatRunsOutOfRoomLeavesEveryFileWhole(t *testing.T) {
	d := newDesk(t)
	dir, err := os.MkdirTemp("/dev/shm", "undo")
	if err == nil {
		defer os.RemoveAll(dir)
	}
	if d.dir = dir; err != nil || sameVolume(dir, d.Dir) {
		t.Skip("only a copy from another file system needs room, and there is none")
	}
	d.plant("photo", strings.Repeat("photo", 1<<20))
	before := d.tree(true)
	d.overwrite("task", "photo", "short")
	changed := d.tree(false)
	d.withNoRoom(func() { err = d.rollback("task").Run(t.Context()) })
	if failure, ok := errors.AsType[*Failure](err); !ok || failure.Path != d.path("photo") {
		t.Fatalf("got %v, want a failure at the photo", err)
	}
	d.same("after the failure", changed, d.tree(false))
	d.must(d.rollback("task").Run(t.Context()))
	d.same("after another try", before, d.tree(true))
}

func TestWhatIsSetAsideGoesAtTheStatedLimits(t *testing.T) {
	const day = 24 * time.Hour
	d := newDesk(t)
	d.Keep = 3
	for _, task := range []string{"first", "huge", "third", "fourth"} {
		if d.plant(task, "x"); task == "huge" {
			d.must(os.Truncate(d.path(task), 11<<30))
		}
		d.delete(task, task)
	}
	for _, tc := range []struct {
		later time.Duration
		kept  []string
	}{
		{day - time.Hour, []string{"huge", "third", "fourth"}},
		{day + time.Hour, []string{"third", "fourth"}},
		{29 * day, []string{"third", "fourth"}},
		{31 * day, nil},
	} {
		d.must(d.expire(t.Context(), time.Now().Add(tc.later)))
		steps, err := d.steps(t.Context(), `aside != ''`)
		d.must(err)
		var kept []string
		for _, s := range steps {
			kept = append(kept, s.task)
		}
		d.same(fmt.Sprint("tasks after ", tc.later), tc.kept, kept)
		files, _ := filepath.Glob(filepath.Join(d.Dir, contract.Attic, "[^.]*"))
		d.same("files set aside", len(tc.kept), len(files))
	}
}

func TestSnapshotsOfTheFirstReleaseAreUndone(t *testing.T) {
	d := newDesk(t)
	d.plant("changed", "one")
	d.plant("gone/a", "kept")
	d.must(os.Symlink("changed", d.path("link")))
	first := d.tree(false)
	// record stores rows as that release did, around a change.
	record := func(task string, change func() error, names ...string) {
		read := func(name string) (mode any, content []byte, sum string) {
			info := look(d.path(name))
			if info == nil {
				return nil, nil, "absent"
			}
			if target, err := os.Readlink(d.path(name)); err == nil {
				content = []byte(target)
			} else {
				content, _ = os.ReadFile(d.path(name))
			}
			return info.Mode(), content, fmt.Sprintf("%s %x", info.Mode(), sha256.Sum256(content))
		}
		var rows [][]any
		for _, name := range names {
			mode, content, _ := read(name)
			rows = append(rows, []any{task, d.path(name), mode, content})
		}
		d.must(change())
		for i, row := range rows {
			_, _, after := read(names[i])
			_, err := d.DB.Exec(`INSERT INTO snapshots (owner, task, path, mode, content, after) VALUES ('', ?, ?, ?, ?, ?)`, append(row, after)...)
			d.must(err)
		}
	}
	record("1/1", func() error {
		return errors.Join(os.WriteFile(d.path("changed"), []byte("two"), 0), os.RemoveAll(d.path("gone")), os.Remove(d.path("link")))
	}, "changed", "gone", "gone/a", "link")
	second := d.tree(false)
	record("1/9", func() error {
		return errors.Join(os.Mkdir(d.path("new"), 0o755), os.Rename(d.path("changed"), d.path("new/name")))
	}, "changed", "new", "new/name")

	for _, want := range slices.Backward([]map[string]string{first, second}) {
		d.must(d.Tidy(t.Context()))
		task, err := d.Latest(t.Context())
		d.must(err)
		r := d.rollback(task)
		d.same("what it would ask about", 0, len(r.Edited)+len(r.Lost))
		d.must(r.Run(t.Context()))
		d.same("after undoing "+task, want, d.tree(false))
	}
}
