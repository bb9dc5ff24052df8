package games

import (
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A session is one sign-in, with a desktop of its own. Services run in session 0, which has no user.

func sessionOf(process windows.Handle) (session uint32) {
	// ProcessIdToSessionId is documented to need more access than a protected game gives.
	_ = windows.NtQueryInformationProcess(process, windows.ProcessSessionInformation, unsafe.Pointer(&session), 4, nil) // it stays 0
	return session
}

// SessionOwner returns the SID of whoever is signed in to a session, or "".
// The service can ask about every session, and any program about its own.
func SessionOwner(session uint32) string {
	if session == 0 {
		return ""
	}
	var token windows.Token
	if windows.WTSQueryUserToken(session, &token) == nil {
		defer token.Close()
		return userOf(token)
	}
	const userName, domainName = 5, 7
	name := sessionText(session, userName)
	if name == "" {
		return ""
	}
	sid, _, _, err := windows.LookupSID("", sessionText(session, domainName)+`\`+name)
	if err != nil {
		return ""
	}
	return sid.String()
}

var querySession = windows.NewLazySystemDLL("wtsapi32.dll").NewProc("WTSQuerySessionInformationW")

// ReadSession passes read one WTS_INFO_CLASS of a session, if Windows gives it.
func ReadSession[T any](session uint32, class uintptr, read func(*T)) {
	var info *T
	var size uint32
	if ok, _, _ := querySession.Call(0, uintptr(session), class, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size))); ok != 0 {
		defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(info)))
		read(info)
	}
}

func sessionText(session uint32, class uintptr) (text string) {
	ReadSession(session, class, func(p *uint16) { text = windows.UTF16PtrToString(p) })
	return text
}

// StartOnDesktop starts a program on the desktop of a token's session, with
// that token's rights and variables. [os/exec] cannot name a desktop.
func StartOnDesktop(token windows.Token, command ...string) (windows.Handle, error) {
	var environ *uint16
	if err := windows.CreateEnvironmentBlock(&environ, token, false); err != nil {
		return 0, err
	}
	defer windows.DestroyEnvironmentBlock(environ) //nolint:errcheck // the block is valid
	startup := windows.StartupInfo{Desktop: windows.StringToUTF16Ptr(`WinSta0\Default`)}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	var started windows.ProcessInformation
	err := windows.CreateProcessAsUser(token, windows.StringToUTF16Ptr(command[0]), windows.StringToUTF16Ptr(windows.ComposeCommandLine(command)),
		nil, nil, false, windows.CREATE_UNICODE_ENVIRONMENT|windows.CREATE_NO_WINDOW, environ,
		windows.StringToUTF16Ptr(filepath.Dir(command[0])), &startup, &started)
	if err != nil {
		return 0, err
	}
	release(started.Thread)
	return started.Process, nil
}
