package tabs

import (
	"context"
	"fmt"
	"sync"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
)

// Unlike GetWindowText, InternalGetWindowText never waits for the window's own thread.
var (
	user32                         = windows.NewLazySystemDLL("user32.dll")
	readTitle, isIconic, showAsync = user32.NewProc("InternalGetWindowText"), user32.NewProc("IsIconic"), user32.NewProc("ShowWindowAsync")
)

// system is UI Automation. Where that cannot be had, windows have only their titles.
type system struct {
	automation, walker *object
	isBrowser          func(program string) bool
	roots              map[windows.HWND]node
}

func (s *system) windows(context.Context) (found []window) {
	if s.isBrowser == nil {
		s.isBrowser = games.Browsers()
		s.open()
	}
	roots, front := map[windows.HWND]node{}, windows.GetForegroundWindow()
	for w := range games.Windows {
		var title [512]uint16
		length, _, _ := readTitle.Call(uintptr(w.Handle), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
		if length == 0 || !s.isBrowser(games.ProgramOf(w.PID)) {
			continue
		}
		if roots[w.Handle] = s.roots[w.Handle]; roots[w.Handle] == nil && s.walker != nil {
			if root := s.automation.fetch(elementFromHandle, uintptr(w.Handle)); root != nil {
				roots[w.Handle] = element{root, s.walker}
			}
		}
		minimised, _, _ := isIconic.Call(uintptr(w.Handle))
		found = append(found, window{
			id: fmt.Sprint(w.Handle), pid: w.PID, browser: games.Process{Path: games.ProgramOf(w.PID)}.Name(), title: windows.UTF16ToString(title[:length]),
			root: roots[w.Handle], hidden: minimised != 0 || w.Cloaked(), front: w.Handle == front,
			putAway: func() error {
				if ok, _, err := showAsync.Call(uintptr(w.Handle), windows.SW_MINIMIZE); ok == 0 {
					return err
				}
				return nil
			},
		})
	}
	s.roots = roots
	return found
}

// joinApartment makes every thread of the process a member of COM's multithreaded
// apartment, unless it has chosen another. So no goroutine needs a thread of its own.
var joinApartment = sync.OnceFunc(func() {
	var cookie uintptr
	if join := windows.NewLazySystemDLL("ole32.dll").NewProc("CoIncrementMTAUsage"); join.Find() == nil {
		_, _, _ = join.Call(uintptr(unsafe.Pointer(&cookie))) // if it fails, so does the first object
	}
})

func (s *system) open() {
	joinApartment()
	const class, iface = "{FF48DBA4-60EF-4201-AA87-54103EEF594E}", "{30CBE57D-D9D0-452A-AB13-7AC5AC4825EE}" // CUIAutomation, IUIAutomation
	if made, err := ole.CreateInstance(ole.NewGUID(class), ole.NewGUID(iface)); err == nil {
		s.automation = own(made)
		s.walker = s.automation.fetch(controlViewWalker)
	}
}

func (*system) close() {}
