package standin

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// listen shows a small window, and calls asked for each WM_CLOSE that is posted to it.
func listen(ready, asked func()) error {
	runtime.LockOSThread() // a window belongs to its thread
	user32 := windows.NewLazySystemDLL("user32.dll")
	const visibleWithCaption, wmClose = 0x10C00000, 0x0010
	class, title := windows.StringToUTF16Ptr("STATIC"), windows.StringToUTF16Ptr("AgentForge: a stand-in game")
	if window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(class)), uintptr(unsafe.Pointer(title)), visibleWithCaption, 80, 80, 360, 120, 0, 0, 0, 0); window == 0 {
		return err
	}
	ready()
	var message struct { // MSG
		window windows.HWND
		kind   uint32
		_      [5]uintptr
	}
	for {
		if more, _, err := user32.NewProc("GetMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(more) <= 0 {
			return err
		}
		if message.kind == wmClose {
			asked()
		} else {
			_, _, _ = user32.NewProc("DispatchMessageW").Call(uintptr(unsafe.Pointer(&message)))
		}
	}
}
