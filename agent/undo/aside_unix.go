//go:build unix

package undo

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// sameVolume reports whether a file can be renamed from one folder to the other.
func sameVolume(a, b string) bool {
	var first, second unix.Stat_t
	if unix.Stat(a, &first) != nil || unix.Stat(b, &second) != nil || first.Dev != second.Dev {
		return false
	}
	// Linux also refuses between two mounts of one device, before it looks for the file.
	nothing := rand.Text()
	return !errors.Is(unix.Rename(filepath.Join(a, nothing), filepath.Join(b, nothing)), unix.EXDEV)
}

// hide has nothing to do, since the name begins with a dot.
func hide(string) {}

// copyAttributes copies the owner, the date and the extended attributes, as
// far as this account and the file system allow. It follows no link.
func copyAttributes(from, to string) {
	var stat unix.Stat_t
	if unix.Lstat(from, &stat) != nil {
		return
	}
	_ = unix.Lchown(to, int(stat.Uid), int(stat.Gid))
	_ = unix.UtimesNanoAt(unix.AT_FDCWD, to, []unix.Timespec{stat.Atim, stat.Mtim}, unix.AT_SYMLINK_NOFOLLOW)
	names := sized(func(into []byte) (int, error) { return unix.Llistxattr(from, into) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		_ = unix.Lsetxattr(to, name, sized(func(into []byte) (int, error) { return unix.Lgetxattr(from, name, into) }), 0)
	}
}

// sized calls get for the size of its answer, and then for the answer.
func sized(get func(into []byte) (int, error)) []byte {
	size, _ := get(nil)
	if size <= 0 {
		return nil
	}
	data := make([]byte, size)
	size, _ = get(data)
	return data[:max(size, 0)]
}

// hasOtherNames reports whether a file has hard links.
func hasOtherNames(info fs.FileInfo) bool {
	if info == nil || !info.Mode().IsRegular() {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
