package desktop

import (
	"context"
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func play(_ context.Context, file string) error {
	const fromFile, noDefault = 0x20000, 0x2
	name, err := windows.UTF16PtrFromString(file)
	if err != nil {
		return err
	}
	if ok, _, _ := windows.NewLazySystemDLL("winmm.dll").NewProc("PlaySoundW").Call(uintptr(unsafe.Pointer(name)), 0, fromFile|noDefault); ok == 0 {
		return errors.New("no speaker is available")
	}
	return nil
}

// hideConsole keeps a console from opening over the game, and taking its keyboard.
func hideConsole(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
