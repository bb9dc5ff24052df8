package service

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestTheLockStateIsReadAsWindowsGivesIt(t *testing.T) {
	const lock, unlock, unknown = 0, 1, -1 // WTS_SESSIONSTATE_*
	for name, c := range map[string]struct {
		state uint32
		flags int32
		want  Presence
	}{
		"in use":              {windows.WTSActive, unlock, Present},
		"locked":              {windows.WTSActive, lock, Away},
		"switched away":       {windows.WTSDisconnected, unlock, Away},
		"the lock is unknown": {windows.WTSActive, unknown, Present},
	} {
		if got := presence([]session{windowsSession(c.state, c.flags)}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	// WTSINFOEXW has a level, and then a union that its 64-bit times align: the id, the state and the flags.
	if offset := unsafe.Offsetof(sessionInfo{}.flags); offset != 16 {
		t.Errorf("the flags are read at byte %d", offset)
	}
}

func TestAStandardAccountGetsNoMoreThanItNeeds(t *testing.T) {
	const takeOver = windows.DELETE | windows.WRITE_DAC | windows.WRITE_OWNER
	for a, want := range map[access]struct{ needs, never windows.ACCESS_MASK }{
		adminsOnly:       {0, ^windows.ACCESS_MASK(0)},
		everyoneReads:    {windows.FILE_READ_DATA, takeOver | windows.FILE_WRITE_DATA | windows.FILE_APPEND_DATA},
		everyoneConnects: {windows.FILE_WRITE_DATA, takeOver},
	} {
		descriptor := must(a.descriptor())
		list, _, err := descriptor.DACL()
		if control, _, _ := descriptor.Control(); err != nil || control&windows.SE_DACL_PROTECTED == 0 {
			t.Fatalf("access %d inherits from its folder: %v", a, err)
		}
		var others windows.ACCESS_MASK
		for i := range uint32(list.AceCount) {
			var entry *windows.ACCESS_ALLOWED_ACE
			if err := windows.GetAce(list, i, &entry); err != nil {
				t.Fatal(err)
			}
			if who := (*windows.SID)(unsafe.Pointer(&entry.SidStart)); !who.IsWellKnown(windows.WinLocalSystemSid) && !who.IsWellKnown(windows.WinBuiltinAdministratorsSid) {
				others |= entry.Mask
			}
		}
		if others&want.needs != want.needs || others&want.never != 0 {
			t.Errorf("access %d gives other accounts %#x", a, others)
		}
	}
}
