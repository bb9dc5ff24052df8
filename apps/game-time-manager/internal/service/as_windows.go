package service

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// impersonate gives the calling thread the token of the account's session.
func impersonate(account string) error {
	var list *windows.WTS_SESSION_INFO
	var count uint32
	if err := windows.WTSEnumerateSessions(0, 0, 1, &list, &count); err != nil {
		return err
	}
	defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(list)))
	for _, s := range unsafe.Slice(list, count) {
		var token windows.Token
		if windows.WTSQueryUserToken(s.SessionID, &token) != nil {
			continue
		}
		defer token.Close()
		if user, err := token.GetTokenUser(); err != nil || user.User.Sid.String() != account {
			continue
		}
		var own windows.Token
		if err := windows.DuplicateTokenEx(token, windows.TOKEN_IMPERSONATE|windows.TOKEN_QUERY, nil, windows.SecurityImpersonation, windows.TokenImpersonation, &own); err != nil {
			return err
		}
		defer own.Close()
		return windows.SetThreadToken(nil, own)
	}
	return errors.New("it is not signed in")
}
