package desktop

import (
	"image"
	"math/bits"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// An overlay is a layered window that is always on top, is never activated, and lets clicks through.
// A window belongs to the thread that made it, so it has a goroutine of its own while it shows.
type overlay struct{ plates chan []patch }

func (o *overlay) show(patches []patch) {
	if o.plates == nil {
		o.plates = make(chan []patch, 1)
		go float(o.plates)
	}
	select {
	case o.plates <- patches:
	default: // the last is still being drawn
	}
}

func (o *overlay) hide() {
	if o.plates != nil {
		close(o.plates)
		o.plates = nil
	}
}

var user32, gdi32 = windows.NewLazySystemDLL("user32.dll"), windows.NewLazySystemDLL("gdi32.dll")

//go:uintptrescapes
func win(dll *windows.LazyDLL, name string, args ...uintptr) uintptr {
	result, _, _ := dll.NewProc(name).Call(args...)
	return result
}

func float(plates <-chan []patch) {
	const (
		topmost, transparent, tool, layered, noActivate = 0x8, 0x20, 0x80, 0x80000, 0x8000000
		popup, remove                                   = 0x80000000, 1
	)
	runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
	class, name := windows.StringToUTF16Ptr("STATIC"), windows.StringToUTF16Ptr("Game Time countdown")
	window := win(user32, "CreateWindowExW", topmost|transparent|tool|layered|noActivate,
		uintptr(unsafe.Pointer(class)), uintptr(unsafe.Pointer(name)), popup, 0, 0, 1, 1, 0, 0, 0, 0)
	defer win(user32, "DestroyWindow", window)
	for {
		select {
		case patches, ok := <-plates:
			if !ok {
				return
			}
			paint(window, patches)
		case <-time.After(200 * time.Millisecond): // a window that reads no messages holds up whoever broadcasts one
		}
		var message [8]uintptr
		for win(user32, "PeekMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0, remove) != 0 {
			win(user32, "DispatchMessageW", uintptr(unsafe.Pointer(&message)))
		}
	}
}

func paint(window uintptr, patches []patch) {
	const (
		opaque, aboveAll                 = 4, ^uintptr(0)
		noSize, noMove, noActivate, show = 0x1, 0x2, 0x10, 0x40
	)
	patches, at := placed(patches, gamesMonitor())
	screen := win(user32, "GetDC", 0)
	defer win(user32, "ReleaseDC", 0, screen)
	picture := win(gdi32, "CreateCompatibleBitmap", screen, uintptr(at.Dx()), uintptr(at.Dy()))
	defer win(gdi32, "DeleteObject", picture)
	canvas := win(gdi32, "CreateCompatibleDC", screen)
	defer win(gdi32, "DeleteDC", canvas)
	win(gdi32, "SelectObject", canvas, picture)
	for _, p := range patches {
		box := windows.Rect{Left: int32(p.Min.X), Top: int32(p.Min.Y), Right: int32(p.Max.X), Bottom: int32(p.Max.Y)}
		brush := win(gdi32, "CreateSolidBrush", uintptr(bits.ReverseBytes32(p.colour)>>8))
		win(user32, "FillRect", canvas, uintptr(unsafe.Pointer(&box)), brush)
		win(gdi32, "DeleteObject", brush)
	}
	corner, size, origin := [2]int32{int32(at.Min.X), int32(at.Min.Y)}, [2]int32{int32(at.Dx()), int32(at.Dy())}, [2]int32{}
	win(user32, "UpdateLayeredWindow", window, screen, uintptr(unsafe.Pointer(&corner)), uintptr(unsafe.Pointer(&size)), canvas, uintptr(unsafe.Pointer(&origin)), 0, 0, opaque)
	// A game that is topmost too rises above it whenever it is activated.
	win(user32, "SetWindowPos", window, aboveAll, 0, 0, 0, 0, noSize|noMove|noActivate|show)
}

// gamesMonitor is the one with the foreground window.
func gamesMonitor() image.Rectangle {
	const orPrimary = 1
	var info struct {
		size        uint32
		whole, work windows.Rect
		flags       uint32
	}
	info.size = uint32(unsafe.Sizeof(info))
	win(user32, "GetMonitorInfoW", win(user32, "MonitorFromWindow", uintptr(windows.GetForegroundWindow()), orPrimary), uintptr(unsafe.Pointer(&info)))
	return image.Rect(int(info.whole.Left), int(info.whole.Top), int(info.whole.Right), int(info.whole.Bottom))
}
