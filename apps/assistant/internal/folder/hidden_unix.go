//go:build unix

package folder

import (
	"io/fs"
	"strings"
)

// Hidden reports whether a file manager leaves a file out.
func Hidden(info fs.FileInfo) bool { return strings.HasPrefix(info.Name(), ".") }
