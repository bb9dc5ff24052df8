package uci

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// hideConsole stops Windows from opening a black window for the engine.
func hideConsole(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
