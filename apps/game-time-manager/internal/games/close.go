package games

import (
	"errors"
	"fmt"
	"os"
)

// Ask asks a process to close, as its window's close button would. On Windows
// that only works from the player's own session, not from a service.
func Ask(p Process) error { return p.signal(askToClose) }

// Kill ends a process by force.
func Kill(p Process) error { return p.signal((*os.Process).Kill) }

// signal does nothing to a process that has gone, even if another has its id.
// The handle is taken before the start time is checked: on Linux and Windows it
// pins the process, so the id cannot change hands in between.
func (p Process) signal(send func(*os.Process) error) error {
	if p.PID <= 1 {
		return fmt.Errorf("%d is not the id of a game", p.PID)
	}
	handle, err := os.FindProcess(p.PID)
	if err == nil {
		defer handle.Release() //nolint:errcheck // nothing is left to do with it
	}
	if !p.alive() {
		return nil
	}
	if err == nil {
		err = send(handle)
	}
	if err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("closing %s: %w", p.Name(), err)
	}
	return nil
}

func (p Process) alive() bool {
	started, ok := startOf(p.PID)
	return ok && started == p.Started
}
