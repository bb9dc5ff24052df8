package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// exit gives libraries no turn to clear up. After a toast, COM holds an object
// of Go's, and releasing it from an exiting process crashes or hangs that.
func exit(code int) {
	_ = windows.TerminateProcess(windows.CurrentProcess(), uint32(code)) // it returns only if it fails
	os.Exit(code)
}
