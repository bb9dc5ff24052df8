package service

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func peer(fd uintptr) (string, error) {
	cred, err := unix.GetsockoptXucred(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return "", err
	}
	return strconv.Itoa(int(cred.Uid)), nil
}
