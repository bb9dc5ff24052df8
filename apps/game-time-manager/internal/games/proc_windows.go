package games

import (
	"cmp"
	"unsafe"

	"golang.org/x/sys/windows"
)

// query asks for the least access there is, which anti-cheat drivers allow.
func query[T any](pid int, read func(windows.Handle) T) (v T) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return v
	}
	defer release(h)
	return read(h)
}

func release(h windows.Handle) { _ = windows.CloseHandle(h) }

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

func parentPID(pid int) int {
	return query(pid, func(h windows.Handle) int {
		var info windows.PROCESS_BASIC_INFORMATION
		_ = windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) // it stays 0
		return int(info.InheritedFromUniqueProcessId)
	})
}

// AccountOf returns the SID that a process runs as, or "".
func AccountOf(pid int) string { return fromToken(pid, userOf) }

func fromToken[T any](pid int, read func(windows.Token) T) T {
	return query(pid, func(h windows.Handle) (v T) {
		var token windows.Token
		if windows.OpenProcessToken(h, windows.TOKEN_QUERY, &token) != nil {
			return v
		}
		defer token.Close()
		return read(token)
	})
}

func userOf(token windows.Token) string {
	user, err := token.GetTokenUser()
	if err != nil {
		return ""
	}
	return user.User.Sid.String()
}

// place goes by the session first. A game that was started with an
// administrator's password runs as the administrator, on the child's desktop.
func place(p *Process) {
	own := AccountOf(p.PID)
	p.Account = cmp.Or(SessionOwner(query(p.PID, sessionOf)), own)
	p.Elevated = own != p.Account || fromToken(p.PID, windows.Token.IsElevated) && !signedInElevated(p.PID)
}

// signedInElevated reports whether a process has its account's only token, as
// with User Account Control off. The rest of its desktop then has the same.
func signedInElevated(pid int) bool {
	return fromToken(pid, func(token windows.Token) bool {
		const unsplit = 1 // TokenElevationTypeDefault
		var kind, size uint32
		return windows.GetTokenInformation(token, windows.TokenElevationType, (*byte)(unsafe.Pointer(&kind)), 4, &size) == nil && kind == unsplit
	})
}

// noteWindows marks the unknown programs that show the caller no window.
// Windows and its drivers run dozens from outside the system's folders.
func noteWindows(processes []Process) {
	shown := map[int]bool{}
	for w := range Windows {
		shown[w.PID] = shown[w.PID] || !w.Cloaked()
	}
	for i, p := range processes {
		processes[i].Background = p.Unknown && !shown[p.PID]
	}
}

func argsOf(pid int) []string {
	return query(pid, func(h windows.Handle) []string {
		buf := make([]uint64, (64<<10)/8+4) // the longest command line, and its header
		if windows.NtQueryInformationProcess(h, windows.ProcessCommandLineInformation, unsafe.Pointer(&buf[0]), uint32(len(buf)*8), nil) != nil {
			line, _ := handle(pid).Cmdline() // Wine lacks that query; this reads the process's memory
			args, _ := windows.DecomposeCommandLine(line)
			return args
		}
		args, _ := windows.DecomposeCommandLine((*windows.NTUnicodeString)(unsafe.Pointer(&buf[0])).String())
		return args
	})
}
