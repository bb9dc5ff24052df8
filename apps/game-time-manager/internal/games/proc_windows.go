package games

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// query asks for the least access there is, which anti-cheat drivers allow.
func query[T any](pid int, read func(windows.Handle) T) (v T) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return v
	}
	defer windows.CloseHandle(h) //nolint:errcheck // the handle is valid
	return read(h)
}

func startOf(pid int) (int64, bool) {
	started := query(pid, func(h windows.Handle) int64 {
		const stillActive = 259
		var code uint32
		var created, exited, kernel, user windows.Filetime
		if windows.GetExitCodeProcess(h, &code) != nil || code != stillActive ||
			windows.GetProcessTimes(h, &created, &exited, &kernel, &user) != nil {
			return 0
		}
		return created.Nanoseconds() / 1000 // small enough to cross JSON exactly
	})
	return started, started != 0
}

// AccountOf returns the SID that a process runs as, or "".
func AccountOf(pid int) string {
	return query(pid, func(h windows.Handle) string {
		var token windows.Token
		if windows.OpenProcessToken(h, windows.TOKEN_QUERY, &token) != nil {
			return ""
		}
		defer token.Close()
		user, err := token.GetTokenUser()
		if err != nil {
			return ""
		}
		return user.User.Sid.String()
	})
}

func argsOf(pid int) []string {
	return query(pid, func(h windows.Handle) []string {
		buf := make([]uint64, (64<<10)/8+4) // the longest command line, and its header
		if windows.NtQueryInformationProcess(h, windows.ProcessCommandLineInformation, unsafe.Pointer(&buf[0]), uint32(len(buf)*8), nil) != nil {
			return nil
		}
		args, _ := windows.DecomposeCommandLine((*windows.NTUnicodeString)(unsafe.Pointer(&buf[0])).String())
		return args
	})
}

func askToClose(p *os.Process) error {
	const wmClose = 0x0010
	post := windows.NewLazySystemDLL("user32.dll").NewProc("PostMessageW")
	for _, window := range VisibleWindows()[p.Pid] {
		if ok, _, err := post.Call(uintptr(window), wmClose, 0, 0); ok == 0 {
			return err
		}
	}
	return nil
}

// VisibleWindows returns this session's visible top-level windows by process
// id. It walks them with FindWindowEx, since a callback for EnumWindows is
// never freed.
func VisibleWindows() map[int][]windows.HWND {
	next := windows.NewLazySystemDLL("user32.dll").NewProc("FindWindowExW")
	found := map[int][]windows.HWND{}
	var window uintptr
	for range 10_000 { // the list can change under the walk
		if window, _, _ = next.Call(0, window, 0, 0); window == 0 {
			break
		}
		var pid uint32
		if _, err := windows.GetWindowThreadProcessId(windows.HWND(window), &pid); err == nil && windows.IsWindowVisible(windows.HWND(window)) {
			found[int(pid)] = append(found[int(pid)], windows.HWND(window))
		}
	}
	return found
}
