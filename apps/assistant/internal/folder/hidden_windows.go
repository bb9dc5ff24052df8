package folder

import (
	"io/fs"
	"strings"
	"syscall"
)

// Hidden reports whether Explorer leaves a file out, or its name says that it is not for people.
func Hidden(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return strings.HasPrefix(info.Name(), ".") || ok && data.FileAttributes&syscall.FILE_ATTRIBUTE_HIDDEN != 0
}
