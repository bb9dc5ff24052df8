package undo

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"agentforge/mcpx/contract"
)

// An attic is a folder named [contract.Attic], which holds what is set aside
// under random names. It exists only while it holds something.

// ignoreFile keeps an attic in someone's project out of their commits.
const ignoreFile = ".gitignore"

// atHome returns a free name in the app's own attic.
func (j Journal) atHome() string { return filepath.Join(j.Dir, contract.Attic, rand.Text()) }

// beside returns a free name that path can be renamed to: in the app's own
// attic if that is on the same file system, or else in one as near to the top
// of the workspace as can be, where no later step will move it.
func (j Journal) beside(path, workspace string) string {
	dir := filepath.Dir(path)
	if sameVolume(dir, j.Dir) {
		return j.atHome()
	}
	for {
		if rest, ok := within(workspace, dir); !ok || rest == "" || !sameVolume(dir, filepath.Dir(dir)) {
			return filepath.Join(dir, contract.Attic, rand.Text())
		}
		dir = filepath.Dir(dir)
	}
}

// makeRoom makes the attic that aside is to be in.
func makeRoom(aside string) error {
	attic := filepath.Dir(aside)
	if isDir(attic) {
		return nil
	}
	defer keepDate(filepath.Dir(attic))()
	if err := os.Mkdir(attic, 0o700); err != nil {
		return err
	}
	hide(attic)
	_ = os.WriteFile(filepath.Join(attic, ignoreFile), []byte("*\n"), 0o600) // a full disk must not stop a deletion
	return nil
}

// discard removes what is aside for good, and its attic if that was all.
func discard(aside string) error {
	if aside == "" {
		return nil
	}
	_ = os.Remove(aside + original) // there seldom is one
	if os.RemoveAll(aside) != nil {
		_ = filepath.WalkDir(aside, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // nothing can be removed from a read-only folder
			}
			return nil
		})
		if err := os.RemoveAll(aside); err != nil && !missing(err) {
			return err
		}
	}
	if attic := filepath.Dir(aside); isEmpty(attic) {
		defer keepDate(filepath.Dir(attic))()
		_ = os.Remove(filepath.Join(attic, ignoreFile))
		_ = os.Remove(attic) // another app may just have put something there
	}
	return nil
}

func isEmpty(attic string) bool {
	dir, err := os.Open(attic)
	if err != nil {
		return false
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(2)
	return len(names) == 0 || len(names) == 1 && names[0] == ignoreFile
}

// keepDate returns what gives a folder the date that it has now.
func keepDate(dir string) (restore func()) {
	s := stepAt(dated, dir, look(dir))
	return func() { setDate(dir, s.date) }
}

// clone copies a file or a link, or a folder without what is in it, with its date, mode and attributes.
func clone(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	switch {
	case info.IsDir():
		err = os.Mkdir(to, 0o700)
	case info.Mode().IsRegular():
		err = copyContent(from, to)
	default:
		var target string
		if target, err = os.Readlink(from); err == nil {
			err = os.Symlink(target, to)
		}
	}
	if err != nil {
		return err
	}
	copyAttributes(from, to)
	if !info.Mode().IsRegular() {
		return nil
	}
	_ = os.Chmod(to, info.Mode()) // FAT has no modes
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func copyContent(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// sizeOf adds up the files at a path.
func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}
