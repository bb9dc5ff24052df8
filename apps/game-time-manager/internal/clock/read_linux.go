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

// loginID tells signing out, which on most desktops ends a user's programs, from someone ending the guard.
func loginID() string {
	id, _ := os.ReadFile("/proc/self/sessionid") // without it, a sign-out is reported as a stop
	return string(id)
}
