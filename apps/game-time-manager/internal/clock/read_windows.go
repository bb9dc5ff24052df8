package clock

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Reader returns a function that reads the computer's clocks.
func Reader() func() Reading {
	boot, login := bootID(), loginID()
	unbiased := windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryUnbiasedInterruptTime")
	return func() Reading {
		var awake uint64 // in units of 100 ns
		_, _, _ = unbiased.Call(uintptr(unsafe.Pointer(&awake)))
		return Reading{Wall: time.Now(), Uptime: windows.DurationSinceBoot(), Awake: time.Duration(awake) * 100, Boot: boot, Login: login}
	}
}

func bootID() string {
	const path = `SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters`
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, path, registry.QUERY_VALUE)
	if err != nil {
		return "" // a smaller uptime still shows a restart
	}
	defer key.Close()
	count, _, _ := key.GetIntegerValue("BootId")
	return fmt.Sprint(count)
}

// loginID tells a shutdown with Fast Startup, which only signs out and
// hibernates, from someone ending the guard.
func loginID() string {
	var statistics struct {
		token, authentication windows.LUID
		_                     [40]byte
	}
	var size uint32
	_ = windows.GetTokenInformation(windows.GetCurrentProcessToken(), windows.TokenStatistics,
		(*byte)(unsafe.Pointer(&statistics)), uint32(unsafe.Sizeof(statistics)), &size)
	return fmt.Sprint(statistics.authentication)
}

// zoneName asks ICU, because Windows' own names for zones are not the IANA's.
func zoneName() string {
	defaultZone := windows.NewLazySystemDLL("icu.dll").NewProc("ucal_getDefaultTimeZone")
	if defaultZone.Find() != nil {
		return ""
	}
	var name [64]uint16
	var status int32
	_, _, _ = defaultZone.Call(uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(unsafe.Pointer(&status)))
	return windows.UTF16ToString(name[:])
}
