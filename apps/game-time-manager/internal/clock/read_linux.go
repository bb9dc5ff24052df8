package clock

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	withSleep    = unix.CLOCK_BOOTTIME
	withoutSleep = unix.CLOCK_MONOTONIC
)

func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without it, a smaller uptime shows a restart
	return strings.TrimSpace(string(id))
}
