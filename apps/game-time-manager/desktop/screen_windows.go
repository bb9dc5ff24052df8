package desktop

import (
	"context"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
)

// Unlike GetWindowText, this never waits for the window's own thread.
var readTitle = windows.NewLazySystemDLL("user32.dll").NewProc("InternalGetWindowText")

type screen struct{}

func (*screen) close() {}

func (*screen) look(ctx context.Context) view {
	v := view{seesTitles: true, allWindows: true}
	v.notePresence(ctx)
	for w := range games.Windows {
		if !w.Cloaked() && !slices.Contains(v.windows, w.PID) {
			v.windows = append(v.windows, w.PID)
		}
	}
	front := games.WindowOf(windows.GetForegroundWindow())
	var title [512]uint16
	length, _, _ := readTitle.Call(uintptr(front.Handle), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
	v.front, v.title = front.PID, windows.UTF16ToString(title[:length])
	return v
}
