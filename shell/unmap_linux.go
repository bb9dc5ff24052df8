package shell

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapCode hands the code of shared libraries back to the file cache, from which
// a game can claim the memory. The webview's, and the graphics driver's, cannot be
// unloaded, and does not run again before the next window. A page that is needed
// after all comes back by itself: code is never written to, so nothing is lost.
func unmapCode() {
	maps, _ := os.ReadFile("/proc/self/maps") // without it, the memory is only kept
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x r-xp", &from, &to); err == nil && strings.Contains(line, ".so") {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_DONTNEED) // it is advice
		}
	}
}
