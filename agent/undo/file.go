package undo

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// The most that one call's snapshot holds.
const (
	maxBytes = 128 << 20
	maxFiles = 20_000
)

// ErrTooLarge means that a change is beyond what a snapshot holds.
var ErrTooLarge = fmt.Errorf("a snapshot holds at most %d MiB in %d files", maxBytes>>20, maxFiles)

// A file is the state of one path: a file, a folder, a link or, with no mode, nothing.
type file struct {
	path    string
	mode    sql.Null[fs.FileMode]
	content []byte
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func read(path string) (file, error) {
	f := file{path: path}
	info, err := os.Lstat(path)
	if missing(err) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	f.mode = sql.Null[fs.FileMode]{V: info.Mode(), Valid: true}
	switch {
	case info.Size() > maxBytes:
		err = ErrTooLarge
	case info.Mode().IsRegular():
		f.content, err = os.ReadFile(path)
	case info.Mode().Type() == fs.ModeSymlink:
		var target string
		target, err = os.Readlink(path)
		f.content = []byte(target)
	}
	return f, err
}

func (f file) digest() string {
	if !f.mode.Valid {
		return "absent"
	}
	return fmt.Sprintf("%s %x", f.mode.V, sha256.Sum256(f.content))
}

func digestOf(path string) string {
	f, err := read(path)
	if err != nil {
		return "unreadable"
	}
	return f.digest()
}

// walk returns paths and all that is inside them. It follows no link.
func walk(paths []string) ([]string, error) {
	var all []string
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil && !missing(err) {
				return err
			}
			if all = append(all, path); len(all) > maxFiles {
				return ErrTooLarge
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func capture(paths []string) ([]file, error) {
	all, err := walk(paths)
	if err != nil {
		return nil, err
	}
	files := make([]file, len(all))
	size := 0
	for i, path := range all {
		if files[i], err = read(path); err != nil {
			return nil, err
		}
		if size += len(files[i].content); size > maxBytes {
			return nil, ErrTooLarge
		}
	}
	return files, nil
}

// withMissingParents adds the folders that writing to paths would create.
func withMissingParents(paths []string) []string {
	all := slices.Clone(paths)
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Lstat(dir); !missing(err) {
				break
			}
			all = append(all, dir)
		}
	}
	return all
}

func inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// clear removes what is at the path now, unless restore can write over it. A
// folder that the user has since put files in is left.
func (f file) clear() error {
	info, err := os.Lstat(f.path)
	if missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if f.mode.Valid && f.mode.V.Type() == info.Mode().Type() && info.Mode().Type() != fs.ModeSymlink {
		return nil
	}
	if err := os.Remove(f.path); err != nil && (f.mode.Valid || !info.IsDir()) {
		return err
	}
	return nil
}

func (f file) restore() error {
	if !f.mode.Valid {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	var err error
	switch f.mode.V.Type() {
	case fs.ModeSymlink:
		return os.Symlink(string(f.content), f.path)
	case fs.ModeDir:
		err = os.MkdirAll(f.path, f.mode.V.Perm())
	case 0:
		err = os.WriteFile(f.path, f.content, f.mode.V.Perm())
	default:
		return nil // a device or a socket cannot be put back
	}
	if err != nil {
		return err
	}
	return os.Chmod(f.path, f.mode.V.Perm())
}
