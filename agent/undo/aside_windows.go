package undo

import (
	"io/fs"
	"strings"

	"golang.org/x/sys/windows"
)

// sameVolume reports whether a file can be renamed from one folder to the other.
func sameVolume(a, b string) bool {
	first := volume(a)
	return first != "" && strings.EqualFold(first, volume(b))
}

func volume(dir string) string {
	name := make([]uint16, windows.MAX_LONG_PATH)
	if windows.GetVolumePathName(windows.StringToUTF16Ptr(dir), &name[0], uint32(len(name))) != nil {
		return ""
	}
	return windows.UTF16ToString(name)
}

func hide(dir string) {
	_ = windows.SetFileAttributes(windows.StringToUTF16Ptr(dir), windows.FILE_ATTRIBUTE_HIDDEN)
}

// copyAttributes copies marks such as "hidden", as far as the file system allows.
func copyAttributes(from, to string) {
	attributes, err := windows.GetFileAttributes(windows.StringToUTF16Ptr(from))
	if err != nil || attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		return
	}
	_ = windows.SetFileAttributes(windows.StringToUTF16Ptr(to), attributes)
}

// hasOtherNames says no, since Windows does not list a file's hard links with it.
func hasOtherNames(fs.FileInfo) bool { return false }
