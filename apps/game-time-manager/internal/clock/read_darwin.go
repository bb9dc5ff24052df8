package clock

import "golang.org/x/sys/unix"

const (
	withSleep    = unix.CLOCK_MONOTONIC_RAW
	withoutSleep = unix.CLOCK_UPTIME_RAW
)

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid") // without it, a smaller uptime shows a restart
	return id
}

func loginID() string { return "" }
