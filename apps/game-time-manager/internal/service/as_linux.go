package service

import (
	"errors"

	"golang.org/x/sys/unix"
)

// impersonate uses calls that change only the calling thread.
func impersonate(account string) error {
	uid, gid, err := ids(account)
	if err != nil {
		return err
	}
	// Setgroups is the one that fails without privilege; the others never say.
	return errors.Join(unix.Setgroups([]int{gid}), unix.Setfsgid(gid), unix.Setfsuid(uid))
}
