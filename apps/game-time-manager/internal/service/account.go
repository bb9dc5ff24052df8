package service

import (
	"errors"
	"fmt"
	"net"
	"os/user"
	"strings"
)

// An account is named by its uid, or by its SID on Windows, as in [user.User].

// Caller returns the account at the other end of a local socket. The kernel
// vouches for it.
func Caller(conn net.Conn) (string, error) {
	local, ok := conn.(*net.UnixConn)
	if !ok {
		return "", errors.New("the caller is not on a local socket")
	}
	raw, err := local.SyscallConn()
	if err != nil {
		return "", err
	}
	var account string
	var peerErr error
	err = raw.Control(func(fd uintptr) { account, peerErr = peer(fd) })
	if err := errors.Join(err, peerErr); err != nil {
		return "", fmt.Errorf("finding the caller's account: %w", err)
	}
	return account, nil
}

// AccountName returns the name that an account signs in with, or else its id.
func AccountName(account string) string {
	u, err := user.LookupId(account)
	if err != nil {
		return account
	}
	return u.Username[strings.LastIndexByte(u.Username, '\\')+1:]
}

// FindAccount returns the account with a sign-in name or id.
func FindAccount(name string) (string, error) {
	u, err := user.Lookup(name)
	if err != nil {
		u, err = user.LookupId(name)
	}
	if err != nil {
		return "", fmt.Errorf("this computer has no account named %q; use the name that the child signs in with", name)
	}
	return u.Uid, nil
}

// IsAdministrator reports whether an account could stop the service.
func IsAdministrator(account string) bool {
	if account == "0" {
		return true
	}
	u, err := user.LookupId(account)
	if err != nil {
		return false
	}
	groups, _ := u.GroupIds()
	for _, id := range groups {
		name := ""
		if g, err := user.LookupGroupId(id); err == nil {
			name = g.Name
		}
		if isAdminGroup(id, name) {
			return true
		}
	}
	return false
}

// isAdminGroup knows Windows' group by its SID, since its name is translated.
func isAdminGroup(id, name string) bool {
	return id == "S-1-5-32-544" || name == "sudo" || name == "wheel" || name == "admin"
}
