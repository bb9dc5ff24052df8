//go:build unix

package games

import (
	"os"
	"syscall"
)

func askToClose(p *os.Process) error { return p.Signal(syscall.SIGTERM) }
