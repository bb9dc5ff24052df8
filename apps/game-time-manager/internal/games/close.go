package games

import (
	"errors"
	"fmt"
	"os"
)

// ErrNoWindow means that a process has no window that the caller can see. On
// Windows a service sees none of a user's.
var ErrNoWindow = errors.New("it has no window on this desktop")

// Ask asks a process to close, as its window's close button would.
func Ask(p Process) error { return p.end(askToClose) }

// Kill ends a process by force.
func Kill(p Process) error { return p.end(kill) }

// end does nothing to a process that has gone, even if another has its id.
func (p Process) end(how func(Process) error) error {
	if p.PID <= 1 {
		return fmt.Errorf("%d is not the id of a game", p.PID)
	}
	if err := how(p); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("closing %s: %w", p.Name(), err)
	}
	return nil
}

func (p Process) alive() bool {
	started, ok := startOf(p.PID)
	return ok && started == p.Started
}
