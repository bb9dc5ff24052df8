package games

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func startOf(pid int) (int64, bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return 0, false
	}
	return info.Proc.P_starttime.Nano() / 1000, true
}

func stopped(pid int) bool {
	const stop = 4
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == stop
}

func parentPID(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

// AccountOf returns the uid that a process runs as, or "".
func AccountOf(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return strconv.Itoa(int(info.Eproc.Pcred.P_ruid))
}

func place(p *Process) { p.Account = AccountOf(p.PID) }

func argsOf(pid int) []string {
	args, _ := handle(pid).CmdlineSlice()
	return args
}
