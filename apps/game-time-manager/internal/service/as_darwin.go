package service

import "syscall"

// impersonate is pthread_setugid_np, which changes only the calling thread.
func impersonate(account string) error {
	uid, gid, err := ids(account)
	if err != nil {
		return err
	}
	if _, _, errno := syscall.RawSyscall(syscall.SYS_SETTID, uintptr(uid), uintptr(gid), 0); errno != 0 {
		return errno
	}
	return nil
}
