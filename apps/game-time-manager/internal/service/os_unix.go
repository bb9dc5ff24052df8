//go:build unix

package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const howToElevate = "run the command again with sudo"

// Self returns the account that this process runs as.
func Self() string { return strconv.Itoa(os.Getuid()) }

// ids returns an account's uid and its own group.
func ids(account string) (uid, gid int, err error) {
	group := account
	if u, err := user.LookupId(account); err == nil {
		group = u.Gid
	}
	uid, uidErr := strconv.Atoi(account)
	gid, gidErr := strconv.Atoi(group)
	return uid, gid, errors.Join(uidErr, gidErr)
}

func elevated() bool { return os.Geteuid() == 0 }

func programFiles() string { return "" }

// StartApp starts the program as an account, through the manager of its session, which knows its display.
func StartApp(account string, args ...string) error {
	program, err := exec.LookPath("agentforge")
	if err != nil {
		program = Machine().Program
	}
	as := []string{"systemd-run", "--user", "--machine", AccountName(account) + "@.host", "--collect", "--quiet"}
	if runtime.GOOS == "darwin" {
		as = []string{"/bin/launchctl", "asuser", account, "/usr/bin/sudo", "--set-home", "--user", "#" + account}
	}
	cmd := exec.Command(as[0], slices.Concat(as[1:], []string{program}, args)...)
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // an app that does not come is reported to the parent
	return nil
}

func restrict(path string, a access) error {
	return os.Chmod(path, map[access]os.FileMode{adminsOnly: 0o700, everyoneReads: 0o755, everyoneConnects: 0o666}[a])
}

func runElevated(ctx context.Context, program string, args []string) error {
	command := elevation(runtime.GOOS, program, args)
	out, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() == 126 || strings.Contains(string(out), "(-128)") { // pkexec's and AppleScript's Cancel
			return ErrDeclined
		}
		return errors.New(strings.TrimSpace(string(out)))
	} else if err != nil {
		return fmt.Errorf("cannot ask for an administrator's password (%w); in a terminal, run: sudo %s", err, shellLine(program, args))
	}
	return nil
}

func ownerOf(path string) (account string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return strconv.Itoa(int(info.Sys().(*syscall.Stat_t).Uid)), nil
}
