package games

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

// threadInfo is SYSTEM_THREAD_INFORMATION. Each process's record is followed by one for every thread.
type threadInfo struct {
	_                 [3]int64
	_                 uint32
	_                 [3]uintptr
	_                 [3]uint32
	state, waitReason uint32
}

// stopped reports whether every thread of a process is suspended. Windows tells
// that only for all processes at once, so it is asked only about a game that has used no CPU.
func stopped(pid int) bool {
	const waiting, suspended = 5, 5
	size := uint32(512 << 10)
	for range 3 {
		buf := make([]uint64, size/8+(64<<10)) // with room for what has started since
		if windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&buf[0]), uint32(len(buf)*8), &size) != nil {
			continue
		}
		p := (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Pointer(&buf[0]))
		for p.UniqueProcessID != uintptr(pid) && p.NextEntryOffset != 0 {
			p = (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Add(unsafe.Pointer(p), p.NextEntryOffset))
		}
		if p.UniqueProcessID != uintptr(pid) || p.NumberOfThreads == 0 {
			return false
		}
		threads := unsafe.Slice((*threadInfo)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p))), p.NumberOfThreads)
		return !slices.ContainsFunc(threads, func(t threadInfo) bool { return t.state != waiting || t.waitReason != suspended })
	}
	return false
}
