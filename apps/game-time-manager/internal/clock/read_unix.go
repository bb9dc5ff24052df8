//go:build linux || darwin

package clock

import (
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Reader returns a function that reads the computer's clocks.
func Reader() func() Reading {
	boot, login := bootID(), loginID()
	return func() Reading {
		return Reading{Wall: time.Now(), Uptime: sinceBoot(withSleep), Awake: sinceBoot(withoutSleep), Boot: boot, Login: login}
	}
}

func sinceBoot(clock int32) time.Duration {
	var ts unix.Timespec
	_ = unix.ClockGettime(clock, &ts) // it fails only for an unknown clock
	return time.Duration(ts.Nano())
}

func zoneName() string {
	path, ok := os.LookupEnv("TZ")
	if !ok {
		path, _ = os.Readlink("/etc/localtime")
	}
	if _, name, ok := strings.Cut(path, "zoneinfo/"); ok {
		return name
	}
	return strings.TrimPrefix(path, ":")
}
