package systemd

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentforge/harness/windowtest"
)

// A machine is a container with real systemd and logind, and no network.
type machine struct {
	*testing.T
	root   string
	nspawn *exec.Cmd
	init   int // the id of its systemd, from outside
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, root: os.Getenv("AGENTFORGE_TEST_SYSTEM")}
	if m.root == "" {
		t.Skip("build/systemd.sh runs this")
	}
	t.Cleanup(m.cutPower)
	m.boot()
	return m
}

func (m *machine) boot() {
	m.Helper()
	console, err := os.Create(filepath.Join(m.root, "console"))
	if err != nil {
		m.Fatal(err)
	}
	defer console.Close()
	m.nspawn = exec.Command("systemd-nspawn", "--boot", "--directory", m.root, "--register=no", "--keep-unit", "--private-network", "--link-journal=no", "--console=passive")
	m.nspawn.Stdout, m.nspawn.Stderr = console, console
	if _, err := os.Stat("/sys/fs/cgroup/cgroup.controllers"); err != nil {
		m.nspawn.Env = append(os.Environ(), "SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=0")
	}
	if err := m.nspawn.Start(); err != nil {
		m.Fatal(err)
	}
	m.until("systemd to start", func() bool {
		child, _ := exec.Command("pgrep", "--parent", strconv.Itoa(m.nspawn.Process.Pid), "--exact", "systemd").Output()
		m.init, _ = strconv.Atoi(strings.TrimSpace(string(child)))
		return m.init != 0
	})
	m.eventually("root", "systemctl is-active multi-user.target systemd-logind | xargs", "active active")
}

// cutPower ends the container by its process id, since powering one off can hang.
func (m *machine) cutPower() {
	if m.init != 0 {
		_ = syscall.Kill(m.init, syscall.SIGKILL) // it may have ended by itself
	}
	_ = m.nspawn.Process.Kill()
	_ = m.nspawn.Wait()
	m.init = 0
}

// reboot lets systemd stop the services first, as it does in a real one.
func (m *machine) reboot() {
	m.Helper()
	m.sh("root", "systemctl --no-block reboot")
	m.until("the guard to be stopped", func() bool {
		return exec.Command("pgrep", "--ns", strconv.Itoa(m.init), "--nslist", "pid", "--full", "guard --service").Run() != nil
	})
	m.cutPower()
	m.boot()
}

func (m *machine) until(what string, done func() bool) {
	m.Helper()
	for deadline := time.Now().Add(windowtest.Patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("waited %v for %s\n%s", windowtest.Patience, what, m.logs())
		}
	}
}

func (m *machine) logs() string {
	console, _ := os.ReadFile(filepath.Join(m.root, "console"))
	return string(console) + m.sh("root", "journalctl --lines 15 --unit agentforge-guard; tail --lines 10 /var/lib/agentforge/store/logs/*.log")
}

// sh runs a shell command as a user, and returns all that it printed.
func (m *machine) sh(user, command string) string {
	ctx, cancel := context.WithTimeout(m.Context(), windowtest.Patience)
	defer cancel()
	home := "/home/" + user
	cmd := exec.CommandContext(ctx, "nsenter", "--all", "--target", strconv.Itoa(m.init), "--",
		"setpriv", "--reuid", user, "--regid", user, "--init-groups", "sh", "-c", "cd /; "+command)
	cmd.Env, cmd.WaitDelay = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + home, "LANG=C.UTF-8"}, time.Second
	out, _ := cmd.CombinedOutput() // what it printed tells
	return string(out)
}

// as fails unless the command prints want.
func (m *machine) as(user, command, want string) {
	m.Helper()
	if out := m.sh(user, command); !strings.Contains(out, want) {
		m.Fatalf("%s: %s\nprinted %q, not %q\n%s", user, command, out, want, m.logs())
	}
}

func (m *machine) eventually(user, command, want string) {
	m.Helper()
	m.until(fmt.Sprintf("%s to print %q", command, want), func() bool { return strings.Contains("\n"+m.sh(user, command), want) })
}

// inSession starts a command as a display manager would, in a graphical session that logind knows.
func (m *machine) inSession(user, unit, command string) {
	m.Helper()
	m.as("root", fmt.Sprintf("systemd-run --collect --unit %s --uid %s --property PAMName=login --setenv XDG_SESSION_TYPE=x11 %s", unit, user, command), "Running as unit")
}
