package desktop

import (
	"context"
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
)

type screen struct{}

func (*screen) close() {}

func (*screen) look(ctx context.Context) view {
	v := view{seesTitles: true, windows: slices.Sorted(maps.Keys(games.VisibleWindows()))}
	v.notePresence(ctx)
	front := windows.GetForegroundWindow()
	var pid uint32
	if _, err := windows.GetWindowThreadProcessId(front, &pid); err != nil {
		return v
	}
	// Unlike GetWindowText, this never waits for the window's own thread.
	read := windows.NewLazySystemDLL("user32.dll").NewProc("InternalGetWindowText")
	var title [512]uint16
	length, _, _ := read.Call(uintptr(front), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
	v.front, v.title = int(pid), windows.UTF16ToString(title[:length])
	return v
}
