//go:build unix

package release

import (
	"os"
	"syscall"
)

// Restart becomes the installed program, run with args. It keeps the process
// id, so whatever started this process does not take it to have ended.
func Restart(args ...string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
