package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agentforge/mcpx/contract"
)

// A kind is what a step did to its path.
type kind string

const (
	moved    kind = "moved"    // it went to the target
	replaced kind = "replaced" // it was written or deleted; what it held is aside, if it held anything
	made     kind = "made"     // it is a new folder
	dated    kind = "dated"    // it is a folder whose entries changed, and so did its date
	folder   kind = "folder"   // it is a folder that may have changed in any way, or gone
	watched  kind = "watched"  // a server named it, and said no more; only while pending
)

// A step is one entry in the journal. Taking it back twice does no harm.
type step struct {
	id      int64
	task    string
	pending bool

	kind                kind
	path, target, aside string
	mode                fs.FileMode // before the step
	date                int64       // before the step, in Unix nanoseconds; 0 if not known
	after               string      // the digest of what the step left at path
	bytes               int64       // the size of what is aside
}

// stepAt begins a step with the mode and date of what is there, if anything is.
func stepAt(k kind, path string, info fs.FileInfo) step {
	s := step{kind: k, path: path}
	if info != nil {
		s.mode, s.date = info.Mode(), info.ModTime().UnixNano()
	}
	return s
}

// revert takes the step back. It returns the new name of a folder that was in the way, if one was.
func (s step) revert() (displaced string, err error) {
	switch {
	case s.kind == moved:
		return bring(s.target, s.path)
	case s.kind == replaced && s.aside != "":
		if err := s.mendOriginal(); err != nil {
			return "", err
		}
		return bring(s.aside, s.path)
	case s.kind == replaced && !isDir(s.path):
		if err := os.Remove(s.path); !missing(err) {
			return "", err
		}
	case s.kind == folder:
		if err := os.MkdirAll(s.path, 0o755); err != nil {
			return "", err
		}
		copyAttributes(s.aside, s.path)
		if info := look(s.path); info != nil && info.Mode() != s.mode {
			err = os.Chmod(s.path, s.mode)
		}
		setDate(s.path, s.date)
	case s.kind == dated:
		setDate(s.path, s.date)
	case isDir(s.path):
		_ = os.Remove(s.path) // it stays if the user has put files in it
	}
	return "", err
}

// bring puts a file or folder back, in one rename. Where it has to be copied,
// the copy is whole before it takes the path.
func bring(from, to string) (displaced string, err error) {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return "", err
	}
	switch there := look(to); {
	case there == nil || os.SameFile(there, look(from)):
	case there.IsDir():
		if os.Remove(to) != nil {
			displaced = freeName(to)
			err = os.Rename(to, displaced)
		}
	case isDir(from):
		err = os.Remove(to)
	}
	if err != nil {
		return "", err
	}
	if isDir(from) || sameVolume(filepath.Dir(from), filepath.Dir(to)) {
		return displaced, os.Rename(from, to)
	}
	draft := contract.Draft(to, filepath.Base(from))
	defer os.Remove(draft)
	_ = os.Remove(draft) // a killed undo may have left it
	if err := clone(from, draft); err != nil {
		return displaced, err
	}
	return displaced, os.Rename(draft, to)
}

func freeName(path string) string {
	for n := 2; ; n++ {
		if name := fmt.Sprintf("%s (%d)", path, n); look(name) == nil {
			return name
		}
	}
}

// setDate does what it can: only a folder's owner may date it, and that is no reason to stop.
func setDate(dir string, date int64) {
	if date != 0 && isDir(dir) {
		_ = os.Chtimes(dir, time.Time{}, time.Unix(0, date))
	}
}

// Digests that are not of a file's content.
const (
	absent  = "absent"
	aFolder = "folder"
	unknown = "unknown" // no file has it, so undoing the step asks first
)

// digest tells what is at a path from whatever else might be.
func digest(path string) string {
	info, sum := look(path), sha256.New()
	switch {
	case info == nil:
		return absent
	case info.IsDir():
		return aFolder
	case info.Mode().Type() == fs.ModeSymlink:
		target, _ := os.Readlink(path)
		sum.Write([]byte(target))
	case !info.Mode().IsRegular() || info.Size() > maxBytes:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	default:
		f, err := os.Open(path)
		if err == nil {
			defer f.Close()
			_, err = io.Copy(sum, f)
		}
		if err != nil {
			return "unreadable"
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// look returns what is at a path, or nil. It follows no link.
func look(path string) fs.FileInfo {
	info, _ := os.Lstat(path)
	return info
}

func isDir(path string) bool {
	info := look(path)
	return info != nil && info.IsDir()
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// within reports whether path is dir or inside it, and what follows dir. Both are clean.
func within(dir, path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, dir)
	return rest, ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}
