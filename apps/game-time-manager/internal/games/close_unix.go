//go:build unix

package games

import (
	"errors"
	"os"
	"syscall"
)

func askToClose(p Process) error { return p.signal(syscall.SIGTERM) }
func kill(p Process) error       { return p.signal(syscall.SIGKILL) }

// AskInSession is for Windows. A signal reaches every session.
func AskInSession(Process) error { return errors.ErrUnsupported }

// noteWindows leaves it to the desktop server, as the guard has no display.
func noteWindows([]Process) {}

// signal takes the handle before it checks the start time: on Linux that pins
// the process, so the id cannot change hands in between.
func (p Process) signal(sig os.Signal) error {
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return err
	}
	defer handle.Release() //nolint:errcheck // nothing is left to do with it
	if !p.alive() {
		return os.ErrProcessDone
	}
	return handle.Signal(sig)
}
