package service

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

func owner(path string) string {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return ""
	}
	return strconv.Itoa(int(info.Uid))
}

// Accounts returns the accounts that people sign in to.
func Accounts() []string {
	homes, _ := filepath.Glob("/Users/*")
	var accounts []string
	for _, home := range homes {
		if uid := owner(home); uid != "" && uid != "0" && !slices.Contains(accounts, uid) {
			accounts = append(accounts, uid)
		}
	}
	return accounts
}

// PresenceOf goes by who owns the console, and by the I/O registry's lock flag.
func PresenceOf(ctx context.Context, account string) Presence {
	console := owner("/dev/console")
	registry, err := exec.CommandContext(ctx, "/usr/sbin/ioreg", "-n", "Root", "-d1").Output()
	if console == "" || err != nil {
		return Unknown
	}
	return presence([]session{{active: console == account, locked: bytes.Contains(registry, []byte(`"IOConsoleLocked" = Yes`))}})
}

// Lock puts the display to sleep, which locks it unless the account has chosen to need no password then.
func Lock(ctx context.Context, account string) error {
	if owner("/dev/console") != account {
		return nil
	}
	return exec.CommandContext(ctx, "/usr/bin/pmset", "displaysleepnow").Run()
}
