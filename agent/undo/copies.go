package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

// A server that only names its paths may do anything to them. They are copied
// before its call, and the steps are worked out from what differs after it.

// The most that is copied for one call.
const (
	maxBytes = 128 << 20
	maxFiles = 20_000
)

// ErrTooLarge means that the paths hold more than is copied for one call.
var ErrTooLarge = phrase.Errorf("a snapshot holds at most %d MiB in %d files", maxBytes>>20, maxFiles)

// walk visits paths and all that is inside them, a folder first and each once.
// It follows no link, and leaves out attics and what cannot be put back, such as a socket.
func walk(paths []string, visit func(path string, info fs.FileInfo) error) error {
	seen := map[string]bool{}
	for _, root := range absolute(paths) {
		err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			switch {
			case missing(err):
				return nil
			case err != nil:
				return err
			case info.IsDir() && info.Name() == contract.Attic:
				return fs.SkipDir
			case seen[path] || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
				return nil
			}
			seen[path] = true
			return visit(path, info)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func absolute(paths []string) (all []string) {
	for _, path := range paths {
		if abs, err := filepath.Abs(path); err == nil {
			all = append(all, abs)
		}
	}
	slices.Sort(all)
	return all
}

// withTargets adds the files that links among paths lead to, since writing to a link changes those.
func withTargets(paths []string) []string {
	all := slices.Clone(paths)
	for _, path := range paths {
		if target := follow(path); target != path && !isDir(target) {
			all = append(all, target)
		}
	}
	return absolute(all)
}

// follow returns the path that a write to path would reach, which need not exist yet.
func follow(path string) string {
	for range 40 { // where the OS gives up too
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// limited is [walk] that stops at what is too much to copy.
func limited(paths []string, visit func(path string, info fs.FileInfo)) error {
	var files, size int64
	return walk(paths, func(path string, info fs.FileInfo) error {
		if files++; !info.IsDir() {
			size += info.Size()
		}
		if files > maxFiles || size > maxBytes {
			return ErrTooLarge
		}
		visit(path, info)
		return nil
	})
}

// Survey returns a value that changes when anything at paths does. An error
// says why they cannot be copied.
func Survey(paths []string) (state string, err error) {
	sum := sha256.New()
	var unreadable error
	err = limited(withTargets(paths), func(path string, info fs.FileInfo) {
		fmt.Fprintln(sum, path, info.Mode(), info.Size(), info.ModTime().UnixNano())
		if info.Mode().IsRegular() && unreadable == nil {
			var f *os.File
			if f, unreadable = os.Open(path); unreadable == nil {
				f.Close()
			}
		}
	})
	return string(sum.Sum(nil)), errors.Join(err, unreadable)
}

// copies returns a step for all that is at paths. Folders come before files, so
// that they get their dates back last.
func (j Journal) copies(paths []string, workspace string) ([]step, error) {
	var roots, around, folders, files []step
	paths = withTargets(paths)
	for _, path := range paths {
		roots, around = append(roots, step{kind: watched, path: path}), append(around, parents(path)...)
	}
	err := limited(paths, func(path string, info fs.FileInfo) {
		s := stepAt(replaced, path, info)
		switch s.aside = j.atHome(); {
		case info.IsDir():
			s.kind = folder
			folders = append(folders, s)
			return
		case hasOtherNames(info):
			s.aside = j.beside(path, workspace)
		}
		files = append(files, s)
	})
	return slices.Concat(roots, around, folders, files), err
}

// compare returns the steps that lead from the copies to what is on disk now.
func compare(pending []step, late bool) (taken []step) {
	after := func(path string) string {
		switch {
		case look(path) == nil || isDir(path): // a new folder has a step of its own
			return absent
		case late:
			return unknown
		}
		return digest(path)
	}
	var roots []string
	wasDir, changed := map[string]bool{}, false
	for _, s := range pending {
		switch s.kind {
		case watched:
			roots = append(roots, s.path)
			continue
		case folder:
			now := look(s.path)
			wasDir[s.path], changed = true, changed || now == nil || now.Mode() != s.mode
		case replaced:
			if wasDir[s.path] = false; !s.changed() {
				continue
			}
			s.after, changed = after(s.path), true
		}
		taken = append(taken, s)
	}
	// What cannot be read now is not known to be new, so it stays.
	_ = walk(roots, func(path string, info fs.FileInfo) error {
		if was, known := wasDir[path]; known && was == info.IsDir() {
			return nil
		}
		if changed = true; info.IsDir() {
			taken = append(taken, step{kind: made, path: path})
		} else {
			taken = append(taken, step{kind: replaced, path: path, after: after(path)})
		}
		return nil
	})
	if !changed {
		return nil
	}
	return taken
}
