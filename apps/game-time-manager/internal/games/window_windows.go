package games

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32      = windows.NewLazySystemDLL("user32.dll")
	findWindow  = user32.NewProc("FindWindowExW")
	postMessage = user32.NewProc("PostMessageW")
)

// A Window is a top-level window, and the process whose content it shows.
type Window struct {
	Handle windows.HWND
	PID    int
}

// WindowOf finds a window's process. The frame of a Store app belongs to
// ApplicationFrameHost, and only the window inside it to the app.
func WindowOf(handle windows.HWND) Window {
	content := handle
	if inner, _, _ := findWindow.Call(uintptr(handle), 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Windows.UI.Core.CoreWindow"))), 0); handle != 0 && inner != 0 {
		content = windows.HWND(inner)
	}
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(content, &pid) // it stays 0 if the window has gone
	return Window{handle, int(pid)}
}

// Windows yields this desktop's visible windows. It walks them with
// FindWindowEx, since a callback for EnumWindows is never freed.
func Windows(yield func(Window) bool) {
	var handle uintptr
	for range 10_000 { // the list can change under the walk
		if handle, _, _ = findWindow.Call(0, handle, 0, 0); handle == 0 {
			return
		}
		if windows.IsWindowVisible(windows.HWND(handle)) && !yield(WindowOf(windows.HWND(handle))) {
			return
		}
	}
}

// Cloaked reports whether Windows keeps a visible window off the screen, as it
// does for Store apps that it has started in advance.
func (w Window) Cloaked() bool {
	var reason uint32
	return windows.DwmGetWindowAttribute(w.Handle, windows.DWMWA_CLOAKED, unsafe.Pointer(&reason), 4) == nil && reason != 0
}

func (w Window) close() error {
	const wmClose = 0x0010
	if ok, _, err := postMessage.Call(uintptr(w.Handle), wmClose, 0, 0); ok == 0 {
		return err
	}
	return nil
}
