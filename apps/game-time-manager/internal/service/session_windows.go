package service

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"agentforge/apps/game-time-manager/internal/games"
)

// Accounts returns the accounts that people have signed in to.
func Accounts() []string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\Windows NT\CurrentVersion\ProfileList`, registry.ENUMERATE_SUB_KEYS)
	if err != nil {
		return nil
	}
	defer key.Close()
	sids, _ := key.ReadSubKeyNames(0)
	return slices.DeleteFunc(sids, func(sid string) bool {
		return !strings.HasPrefix(sid, "S-1-5-21-") && !strings.HasPrefix(sid, "S-1-12-1-") || strings.HasSuffix(sid, ".bak")
	})
}

// sessionsOf asks Remote Desktop Services, which also runs the console.
func sessionsOf(account string) (found []windows.WTS_SESSION_INFO) {
	var list *windows.WTS_SESSION_INFO
	var count uint32
	if windows.WTSEnumerateSessions(0, 0, 1, &list, &count) != nil {
		return nil
	}
	defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(list)))
	for _, s := range unsafe.Slice(list, count) {
		if account != "" && games.SessionOwner(s.SessionID) == account {
			found = append(found, windows.WTS_SESSION_INFO{SessionID: s.SessionID, State: s.State})
		}
	}
	return found
}

// sessionInfo is the start of WTSINFOEXW.
type sessionInfo struct {
	_     [4]uint32 // the level, padding, the session's id and its state
	flags int32
}

// PresenceOf goes by the state and the lock of each of the account's sessions.
func PresenceOf(_ context.Context, account string) Presence {
	var sessions []session
	for _, s := range sessionsOf(account) {
		const sessionInfoEx = 25
		flags := int32(-1)
		games.ReadSession(s.SessionID, sessionInfoEx, func(info *sessionInfo) { flags = info.flags })
		sessions = append(sessions, windowsSession(s.State, flags))
	}
	return presence(sessions)
}

// windowsSession reads a WTS_CONNECTSTATE_CLASS and the SessionFlags of a WTSINFOEX.
// Flags of -1 mean that Windows does not know, which is taken for unlocked.
func windowsSession(state uint32, flags int32) session {
	const active, locked = 0, 0
	return session{active: state == active, locked: flags == locked}
}

// tokenOf returns the rights with which an account signed in. Only the system may have them.
func tokenOf(account string) (token windows.Token, err error) {
	sessions := sessionsOf(account)
	if len(sessions) == 0 {
		return 0, errors.New("it is not signed in")
	}
	err = windows.WTSQueryUserToken(sessions[0].SessionID, &token)
	return token, err
}

// StartApp starts the installer's copy of the program on an account's desktop,
// as that account. The service's own copy could not be removed while it ran.
func StartApp(account string, args ...string) error {
	token, err := tokenOf(account)
	if err != nil {
		return err
	}
	defer token.Close()
	app, err := games.StartOnDesktop(token, append([]string{filepath.Join(programFiles(), "AgentForge", "agentforge.exe")}, args...)...)
	if err != nil {
		return err
	}
	return windows.CloseHandle(app)
}

// Lock disconnects an account's sessions, as a service cannot lock one. The sign-in screen shows, and every program goes on.
func Lock(_ context.Context, account string) (err error) {
	disconnect := windows.NewLazySystemDLL("wtsapi32.dll").NewProc("WTSDisconnectSession")
	for _, s := range sessionsOf(account) {
		if s.State != windows.WTSActive {
			continue
		}
		if ok, _, why := disconnect.Call(0, uintptr(s.SessionID), 0); ok == 0 {
			err = why
		}
	}
	return err
}
