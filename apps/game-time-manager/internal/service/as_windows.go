package service

import "golang.org/x/sys/windows"

// impersonate gives the calling thread the token of the account's session.
func impersonate(account string) error {
	token, err := tokenOf(account)
	if err != nil {
		return err
	}
	defer token.Close()
	var own windows.Token
	if err := windows.DuplicateTokenEx(token, windows.TOKEN_IMPERSONATE|windows.TOKEN_QUERY, nil, windows.SecurityImpersonation, windows.TokenImpersonation, &own); err != nil {
		return err
	}
	defer own.Close()
	return windows.SetThreadToken(nil, own)
}
