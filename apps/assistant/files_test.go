//go:build unix

package assistant

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

func TestWithNoFolderTheErrorSaysHowToChooseOne(t *testing.T) {
	h := newHost(t, func(o *mcpx.Options) { o.Host.Roots = func() []string { return nil } })
	h.fails("list_files", args{}, "--dir")
}

func TestFilesAreListedReadAndSearched(t *testing.T) {
	h := newHost(t)
	h.put("a.js", "one\ntwo (2)\nthree\n")
	h.put("lib/B.JS", strings.Repeat("填", 500)+"TWO (2)\n")
	h.put("node_modules/c.js", "two (2)")
	h.put("logo.png", "\x89PNG\x00two (2)")
	for _, tc := range []struct {
		tool string
		args args
		want string
	}{
		{"list_files", args{}, "Found 5:\na.js\nlib/\nlib/B.JS\nlogo.png\nnode_modules/"},
		{"list_files", args{"pattern": "**/*.js"}, "Found 2:\na.js\nlib/B.JS"},
		{"list_files", args{"path": "node_modules/"}, "Found 1:\nnode_modules/c.js"},
		{"read_file", args{"path": `.\lib\..\a.js`}, "File a.js:\none\ntwo (2)\nthree\n"},
		{"read_file", args{"path": h.path("a.js"), "from_line": 2, "lines": 1}, "File a.js, lines 2 to 2 of 3:\ntwo (2)\n"},
		{"search_files", args{"query": "^t.*e$", "regex": true, "path": "a.js"}, "Found 1:\na.js:3: three"},
		{"search_files", args{"query": "two (2)"}, "Found 2:\na.js:2: two (2)\nlib/B.JS:1: " + strings.Repeat("填", 27) +
			"TWO (2)\nNot searched, being binary, too large or unreadable: 1 files."},
	} {
		if diff := cmp.Diff(tc.want, h.ok(tc.tool, tc.args).Text); diff != "" {
			t.Errorf("%s %v:\n%s", tc.tool, tc.args, diff)
		}
	}
	h.put("many.txt", strings.Repeat("again\n", 500))
	h.ok("search_files", args{"query": "again"}, "Found 200:", "There are more")
}

func TestAPreviewSaysWhatWillChangeAndChangesNothing(t *testing.T) {
	h := newHost(t)
	h.put("a.txt", "one\n")
	h.put("old/b.txt", "two\n")
	h.must(os.Symlink("a.txt", h.path("link")))
	before := h.ok("list_files", args{}).Text
	for _, tc := range []struct {
		tool          string
		args          args
		summary, diff string
		paths         []string
	}{
		{"write_file", args{"path": "new/c.txt", "content": "x\n"}, "Creates new/c.txt.", "--- /dev/null\n+++ b/new/c.txt\n@@ -0,0 +1 @@\n+x\n", []string{"new/c.txt"}},
		{"edit_file", args{"path": "link", "old_text": "one", "new_text": "1"}, "Changes a.txt.", "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+1\n", []string{"a.txt"}},
		{"move_file", args{"path": "a.txt", "to": "old/"}, "Moves a.txt to old/a.txt.", "", []string{"a.txt", "old/a.txt"}},
		{"delete_file", args{"path": "link"}, "Deletes link.", "", []string{"link"}},
		{"delete_file", args{"path": "old"}, "Deletes the folder old and all that is in it. Files: 1.", "--- a/old/\n+++ /dev/null\n@@ -1 +0,0 @@\n-old/b.txt\n", []string{"old"}},
	} {
		want := contract.Preview{Summary: tc.summary, Diff: tc.diff, Place: h.dir}
		for _, name := range tc.paths {
			want.Paths = append(want.Paths, h.path(name))
		}
		got := h.preview(tc.tool, tc.args)
		if got.Seal == "" || got.Operation == nil || got.Operation.Path != want.Paths[0] {
			t.Errorf("%s %v has the seal %q and the operation %+v", tc.tool, tc.args, got.Seal, got.Operation)
		}
		want.Seal, want.Operation = got.Seal, got.Operation
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s %v:\n%s", tc.tool, tc.args, diff)
		}
	}
	if after := h.ok("list_files", args{}).Text; after != before || h.get("a.txt") != "one\n" {
		t.Errorf("the previews left %q", after)
	}
}

func TestAChangeKeepsHowTheFileWasSaved(t *testing.T) {
	h := newHost(t)
	for name, saved := range map[string][2]string{
		"plain":  {"a\nb\n", "a\né\n"},
		"bom":    {"\ufeffa\r\nb\r\n", "\ufeffa\r\né\r\n"},
		"utf-16": {"\xff\xfea\x00\n\x00b\x00", "\xff\xfea\x00\n\x00\xe9\x00"},
		"mixed":  {"x\r\na\nb\n", "x\r\na\né\n"},
	} {
		h.put(name, saved[0])
		h.must(os.Chmod(h.path(name), 0o775))
		h.ok("read_file", args{"path": name}, "\na\nb")
		h.ok("edit_file", args{"path": name, "old_text": "a\nb", "new_text": "a\né"})
		if info, _ := os.Stat(h.path(name)); h.get(name) != saved[1] || info.Mode() != 0o775 {
			t.Errorf("%s: got %q with mode %v, want %q", name, h.get(name), info.Mode(), saved[1])
		}
	}
}

func TestNoPathOrLinkLeavesTheFolder(t *testing.T) {
	h := newHost(t)
	h.put("../outside/diary.txt", "private")
	h.put("mine.txt", "mine")
	outside := filepath.Join(h.dir, "../outside")
	h.must(os.Symlink("../outside", h.path("door")))
	h.must(os.Symlink(filepath.Join(outside, "diary.txt"), h.path("peek")))
	h.must(os.Symlink("../outside/new.txt", h.path("dangling")))
	for _, path := range []string{"../outside/diary.txt", `..\outside\diary.txt`, filepath.Join(outside, "diary.txt"), "door/diary.txt", "door/new/x.txt", "peek"} {
		for _, tool := range []string{"read_file", "list_files", "search_files", "write_file", "edit_file"} {
			h.fails(tool, args{"path": path, "query": "p", "content": "x", "old_text": "p", "new_text": "x"}, "outside the chosen folder")
		}
		if path != "peek" { // the link itself is inside
			h.fails("delete_file", args{"path": path}, "outside the chosen folder")
			h.fails("move_file", args{"path": path, "to": "taken"}, "outside the chosen folder")
			h.fails("move_file", args{"path": "mine.txt", "to": path}, "outside the chosen folder")
		}
	}
	h.fails("write_file", args{"path": "dangling", "content": "x"}, "dangling")
	h.ok("search_files", args{"query": "private"}, "Found 0")
	h.ok("delete_file", args{"path": "door"})
	if left, _ := os.ReadDir(outside); len(left) != 1 || h.get("../outside/diary.txt") != "private" {
		t.Errorf("outside, there is now %v", left)
	}
}

func TestWhatCannotBeDoneIsExplainedAndLosesNothing(t *testing.T) {
	h := newHost(t)
	for name, content := range map[string]string{
		"a.txt": "x x\n", "b.txt": "", "dir/c.txt": "", "gbk.txt": "\xc4\xe3\xba\xc3", "broken.txt": "\ufeff\xc4", "huge.log": "", ".env": "KEY=1", ".git/config": "",
	} {
		h.put(name, content)
	}
	h.must(os.Truncate(h.path("huge.log"), 1<<30))
	h.must(syscall.Mkfifo(h.path("pipe"), 0o600))
	for _, tc := range []struct {
		tool string
		args args
		want string
	}{
		{"read_file", args{"path": "nope"}, "There is no nope"},
		{"read_file", args{"path": "dir"}, "is a folder"},
		{"read_file", args{"path": "gbk.txt"}, "save it as UTF-8"},
		{"read_file", args{"path": "broken.txt"}, "is not text"},
		{"read_file", args{"path": "pipe"}, "is not text"},
		{"read_file", args{"path": "huge.log"}, "limit of 8 MiB"},
		{"read_file", args{"path": ".env"}, "read only after an approval"},
		{"read_file", args{"path": "a.txt", "from_line": 9}, "only 1 lines"},
		{"list_files", args{"pattern": "dir/*"}, "not a pattern"},
		{"search_files", args{"query": "(", "regex": true}, "not a regular expression"},
		{"write_file", args{"path": "gbk.txt", "content": "x"}, "is not text"},
		{"write_file", args{"path": "a.txt/b", "content": "x"}, "is a file, not a folder"},
		{"write_file", args{"path": ".git/hooks/pre-commit", "content": "x"}, "belongs to Git"},
		{"edit_file", args{"path": "a.txt", "old_text": "y", "new_text": "z"}, "is not in a.txt"},
		{"edit_file", args{"path": "a.txt", "old_text": "x", "new_text": "z"}, "2 times"},
		{"move_file", args{"path": "a.txt", "to": "b.txt"}, "exists already"},
		{"move_file", args{"path": "dir", "to": "dir/in"}, "into itself"},
		{"delete_file", args{"path": "dir/.."}, "not the folder itself"},
	} {
		h.fails(tc.tool, tc.args, tc.want)
	}
	h.ok("search_files", args{"query": "x x"}, "a.txt:1", "unreadable: 3 files", "keys or passwords: 1 files")
	if os.Geteuid() != 0 {
		h.must(os.Chmod(h.path("a.txt"), 0o444))
		h.fails("write_file", args{"path": "a.txt", "content": "y"}, "no permission")
	}
}

func TestAFileCannotPoseAsTheServersCard(t *testing.T) {
	h := newHost(t)
	h.put("card.json", `{"adaptive_card": {"global": {"type": "AdaptiveCard"}}}`)
	if result := h.ok("read_file", args{"path": "card.json"}, "AdaptiveCard"); result.Screen.Cards != nil {
		t.Errorf("the file is on screen: %s", result.Screen.Cards.Global)
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	h := newHost(t)
	h.put("list", "0 1 2 3 4 5 6 7")
	var edits sync.WaitGroup
	for i := range 8 {
		edits.Go(func() { h.call("edit_file", args{"path": "list", "old_text": fmt.Sprint(i), "new_text": "x"}) })
	}
	edits.Wait()
	h.holds(h.get("list"), "x x x x x x x x")
}
