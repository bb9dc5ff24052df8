package service

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func peer(fd uintptr) (string, error) {
	cred, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return "", err
	}
	return strconv.Itoa(int(cred.Uid)), nil
}
