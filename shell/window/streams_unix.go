//go:build unix

package window

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// takeStreams moves the link away from standard input and output. A toolkit may
// print there, and the webview's own processes would inherit them.
func takeStreams() (pipe, error) {
	in, inErr := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	out, outErr := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	nothing, err := os.Open(os.DevNull)
	if err := errors.Join(inErr, outErr, err); err != nil {
		return pipe{}, err
	}
	defer nothing.Close()
	link := pipe{os.NewFile(uintptr(in), "from the host"), os.NewFile(uintptr(out), "to the host")}
	return link, errors.Join(unix.Dup2(int(nothing.Fd()), 0), unix.Dup2(2, 1))
}

// explain leaves it to the host, which shows a notification.
func explain(string) {}
