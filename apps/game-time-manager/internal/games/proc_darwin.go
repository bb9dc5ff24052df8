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
