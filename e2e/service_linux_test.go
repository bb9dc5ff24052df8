package e2e

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentforge/internal/windowtest"
)

const (
	nobody      = 65534
	serviceUnit = "/etc/systemd/system/agentforge-guard.service"
)

// systemctl stands for systemd: it runs the unit's own command line, with as bare an environment.
const systemctl = `#!/bin/sh
unit=` + serviceUnit + `
case $1 in
is-active) [ -e /run/guard.pid ] && echo active || { echo inactive; exit 3; } ;;
list-unit-files) [ -e $unit ] && echo agentforge-guard.service ;;
enable | disable) [ -e $unit ] ;;
start)
	eval "set -- $(sed -n 's/^ExecStart=//p' $unit)"
	env -i PATH=/usr/bin:/bin AGENTFORGE_TEST_SCOPE="$AGENTFORGE_TEST_SCOPE" "$@" >/run/guard.out 2>&1 &
	echo $! >/run/guard.pid ;;
stop)
	pid=$(cat /run/guard.pid) && rm /run/guard.pid && kill "$pid" || exit
	while [ -e "/proc/$pid/exe" ]; do sleep 0.1; done ;;
esac
`

// A machine is this computer with empty system folders, which only the test's
// own thread and its child processes see. Root is the parent, and nobody the child.
type machine struct {
	*testing.T
	scope string
}

func newMachine(t *testing.T) machine {
	binary := windowtest.Binary(t)
	self, err := os.Executable()
	must(t, err)
	programs := map[string]string{"agentforge": read(t, binary), gameFile: read(t, self), "systemctl": systemctl}

	runtime.LockOSThread() // never unlocked, so the mounts end with the test
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		t.Skipf("installing a service needs root and a mount namespace: %v", err)
	}
	must(t, syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
	for _, dir := range []string{"/etc/systemd", "/run", "/var/lib", "/usr/local", "/home"} {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "mode=755"); err != nil {
			t.Skipf("%s cannot be replaced: %v", dir, err)
		}
	}
	for _, dir := range []string{"/etc/systemd/system", "/run/systemd/system", "/usr/local/libexec", "/home/bin", "/home/child"} {
		must(t, os.MkdirAll(dir, 0o755))
	}
	must(t, os.Chown("/home/child", nobody, nobody))
	for name, content := range programs {
		must(t, os.WriteFile("/home/bin/"+name, []byte(content), 0o755))
	}
	m := machine{t, "AGENTFORGE_TEST_SCOPE=" + rand.Text()}
	t.Cleanup(func() {
		for _, pid := range m.running("") {
			_ = exec.Command("kill", "-9", pid).Run() // it may just have ended
		}
	})
	return m
}

// running lists this test's processes whose command line holds text.
func (m machine) running(text string) (pids []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range all {
		env, _ := os.ReadFile(dir + "/environ") // it may just have ended
		command, _ := os.ReadFile(dir + "/cmdline")
		if slices.Contains(strings.Split(string(env), "\x00"), m.scope) && strings.Contains(string(command), text) {
			pids = append(pids, filepath.Base(dir))
		}
	}
	return pids
}

// as runs a shell command, and fails unless it prints want.
func (m machine) as(uid uint32, command, want string) {
	m.Helper()
	cmd := exec.Command("timeout", fmt.Sprint(windowtest.Patience.Seconds()), "sh", "-c", command)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.Env = []string{"PATH=/home/bin:/usr/bin:/bin", "HOME=/home/" + map[uint32]string{0: "parent", nobody: "child"}[uid], m.scope}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
		log, _ := os.ReadFile("/run/guard.out")
		m.Fatalf("%s\nprinted %q (%v), not %q\nthe service printed %q", command, out, err, want, log)
	}
}

func TestAStandardAccountCannotGetRoundTheService(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const call, withPIN = "agentforge call game-time-manager gametime/", "AGENTFORGE_PIN=" + pin + " "
	m.as(0, call+`setup '{"pin":"`+pin+`","child":"Mia","path":"/home/bin/`+gameFile+`"}'`, "ready for Mia")
	m.as(0, withPIN+call+`edit_child '{"account":"nobody"}'`, "nobody")
	m.as(0, withPIN+call+`set_rules '{"weekly_minutes":0}'`, "Mia")
	m.as(nobody, "agentforge guard install", "only an administrator")
	m.as(0, "agentforge guard install", "is installed")
	m.as(0, "! command -v systemd-analyze >/dev/null || systemd-analyze verify --recursive-errors=no "+serviceUnit+" && echo sound", "sound")
	m.as(nobody, "AGENTFORGE_HOME=/home/child/fresh "+call+"status", `"remaining_seconds":0`)

	service := m.running("--service")
	for command, want := range map[string]string{
		"kill -9 " + service[0]:                                  "not permitted",
		"agentforge guard uninstall":                             "only an administrator",
		"agentforge guard":                                       "no other is needed",
		"cat /var/lib/agentforge/store/ledger.db":                "Permission denied",
		"echo {} >/var/lib/agentforge/store/spare.json":          "Permission denied",
		"mv /var/lib/agentforge/store /var/lib/agentforge/gone":  "Permission denied",
		"rm /var/lib/agentforge/run/guard.sock":                  "Permission denied",
		"rm -f /usr/local/libexec/agentforge/agentforge":         "Permission denied",
		"echo >" + serviceUnit:                                   "Permission denied",
		call + `setup '{"pin":"1111","child":"Me"}'`:             "already set up",
		call + `grant '{"minutes":60}'`:                          "needs the parent role",
		"AGENTFORGE_PIN=1111 " + call + `grant '{"minutes":60}'`: "PIN",
		// Another MCP host has no roles, so this is the guard's own check.
		`(echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"grant","arguments":{"minutes":60},"_meta":{"agentforge/token":"x"}}}'
		until [ -s ~/reply ]; do sleep 0.1; done) | agentforge serve gametime >~/reply; cat ~/reply`: "Only a parent",
	} {
		m.as(nobody, command, want)
	}
	m.as(nobody, call+"status", `"remaining_seconds":0`)
	m.as(nobody, gameFile+"; echo ended", "ended")
	m.as(0, withPIN+call+"report", "Refused or closed (1)")
	m.as(0, withPIN+call+`grant '{"minutes":5}'`, "5 min")
	m.as(nobody, call+"status", `"remaining_seconds":300`)
	if guards := m.running("\x00guard"); !slices.Equal(guards, service) {
		t.Errorf("the guards are %v; want only the service, %v", guards, service)
	}

	m.as(0, "agentforge guard uninstall", "is removed")
	left := m.running("\x00guard")
	for _, root := range []string{"/etc/systemd/system", "/usr/local/libexec", "/var/lib/agentforge"} {
		must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
			if path != "." && !strings.HasPrefix(path, "store") {
				left = append(left, filepath.Join(root, path))
			}
			return err
		}))
	}
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	m.as(0, "agentforge guard install && "+call+"status", `"remaining_seconds":300`)
}
