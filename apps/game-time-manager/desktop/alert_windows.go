package desktop

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/v2/wintoast"
	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/link"
)

func notify(_ context.Context, n link.Notice) error {
	runtime.LockOSThread() // for COM
	defer runtime.UnlockOSThread()
	if err := wintoast.SetAppData(wintoast.AppData{AppID: appName}); err != nil {
		return err
	}
	return wintoast.Push(appName, toastXML(n))
}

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
