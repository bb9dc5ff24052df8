package service

import (
	"context"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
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

// sessionInfo is the start of WTSINFOEXW.
type sessionInfo struct {
	_       [2]uint32 // the level, and padding
	id      uint32
	state   uint32
	flags   int32 // 0 is locked
	station [33]uint16
	user    [21]uint16
}

// PresenceOf asks Remote Desktop Services, which also runs the console.
func PresenceOf(_ context.Context, account string) Presence {
	var list *windows.WTS_SESSION_INFO
	var count uint32
	if windows.WTSEnumerateSessions(0, 0, 1, &list, &count) != nil {
		return Unknown
	}
	defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(list)))
	query := windows.NewLazySystemDLL("wtsapi32.dll").NewProc("WTSQuerySessionInformationW")
	name := AccountName(account)
	var sessions []session
	for _, s := range unsafe.Slice(list, count) {
		const sessionInfoEx = 25
		var info *sessionInfo
		var size uint32
		if ok, _, _ := query.Call(0, uintptr(s.SessionID), sessionInfoEx, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size))); ok == 0 {
			continue
		}
		if strings.EqualFold(windows.UTF16ToString(info.user[:]), name) {
			sessions = append(sessions, session{active: info.state == windows.WTSActive, locked: info.flags == 0})
		}
		windows.WTSFreeMemory(uintptr(unsafe.Pointer(info)))
	}
	return presence(sessions)
}
