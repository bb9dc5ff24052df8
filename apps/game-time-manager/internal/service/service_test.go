package service

import (
	"database/sql"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	system "github.com/kardianos/service"
)

// manager stands for the OS's service manager, and refuses what that refuses.
type manager struct {
	installed, running bool
	startErr           error
	broken             func() bool // whether the installed program fails
	deleted            int
}

func (m *manager) Install() error {
	if m.installed {
		return errors.New("already exists")
	}
	m.installed = true
	return nil
}

func (m *manager) Uninstall() error {
	if !m.installed || m.running {
		return errors.New("not installed, or still running")
	}
	m.installed = false
	m.deleted++
	return nil
}

func (m *manager) Start() error {
	if m.broken != nil && m.broken() {
		return errors.New("it does not answer")
	}
	m.running = m.installed && m.startErr == nil
	return m.startErr
}

func (m *manager) Stop() error {
	if !m.running {
		return errors.New("not running")
	}
	m.running = false
	return nil
}

func (m *manager) Status() (system.Status, error) {
	if !m.installed {
		return system.StatusUnknown, system.ErrNotInstalled
	}
	return system.StatusRunning, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// setUp is an account's guard folder, with its database open and unmerged in the WAL.
func setUp(t *testing.T, child string) string {
	dir := t.TempDir()
	db := must(sql.Open("sqlite", filepath.Join(dir, "ledger.db")+"?_pragma=journal_mode(WAL)"))
	t.Cleanup(func() { db.Close() })
	must(db.Exec("CREATE TABLE child AS SELECT ? AS name", child))
	if err := os.Symlink("/bin/sh", filepath.Join(dir, "link")); err != nil && runtime.GOOS != "windows" { // where that takes a privilege
		t.Fatal(err)
	}
	return dir
}

func release(t *testing.T, version string) string {
	path := filepath.Join(t.TempDir(), "agentforge")
	if err := os.WriteFile(path, []byte(version), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func filesIn(root string) (names []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, _ error) error {
		names = append(names, path)
		return nil
	})
	return names
}

func TestInstallTakesOverTheSetUpAndUninstallLeavesOnlyTheData(t *testing.T) {
	root, m := t.TempDir(), &manager{}
	p := At(root)
	for _, child := range []string{"Mia", "a second install must not replace her"} {
		if err := p.install(t.Context(), m, release(t, "1"), setUp(t, child)); err != nil || !m.running || !p.Installed() {
			t.Fatal(err, m)
		}
	}
	if mode := must(os.Stat(p.Store)).Mode().Perm(); mode != 0o700 && runtime.GOOS != "windows" {
		t.Errorf("the store's mode is %o", mode)
	}
	if err := p.uninstall(m); err != nil || m.installed || p.Installed() {
		t.Fatal(err, m)
	}
	if left := filesIn(root); !slices.Equal(left, []string{".", "store", "store/incoming", "store/incoming/ledger.db"}) {
		t.Errorf("left behind: %v", left)
	}
	db := must(sql.Open("sqlite", filepath.Join(p.Store, IncomingDir, "ledger.db")))
	defer db.Close()
	var name string
	if err := db.QueryRow("SELECT name FROM child").Scan(&name); err != nil || name != "Mia" {
		t.Error(name, err)
	}
}

func TestAFailedInstallLeavesTheAccountsOwnGuardInCharge(t *testing.T) {
	p, m := At(t.TempDir()), &manager{startErr: errors.New("no init system")}
	err := p.install(t.Context(), m, release(t, "1"), setUp(t, "Mia"))
	if err == nil || !strings.Contains(err.Error(), "no init system") || p.Installed() || m.installed {
		t.Error(err, m)
	}
	if left := filesIn(p.Store); len(left) != 1 {
		t.Errorf("a later install would take this for the set-up: %v", left)
	}
}

func TestTheKernelNamesTheCaller(t *testing.T) {
	root := must(os.MkdirTemp("", "guard")) // short enough for a socket
	defer os.RemoveAll(root)
	p := At(root)
	l := must(p.Listen())
	defer l.Close()
	if _, err := p.Listen(); err == nil {
		t.Error("a second service took the socket")
	}
	defer must(net.Dial("unix", p.Socket)).Close()
	conn := must(l.Accept())
	defer conn.Close()
	if got, err := Caller(conn); got != Self() {
		t.Errorf("got %q, %v; want %q", got, err, Self())
	}
}

func TestEveryOSRestartsTheServiceAtOnce(t *testing.T) {
	for goos, want := range map[string][2]string{
		"linux": {"SystemdScript", "RestartSec=2"}, "windows": {"OnFailure", "restart"},
	} {
		if got, _ := config(goos, placeOn(goos, `C:\Program Files`)).Option[want[0]].(string); !strings.Contains(got, want[1]) {
			t.Errorf("%s: %s is %q", goos, want[0], got)
		}
	}
	if config("darwin", placeOn("darwin", "")).Option["KeepAlive"] != true {
		t.Error("launchd would not restart it")
	}
}

func TestPresence(t *testing.T) {
	for want, cases := range map[Presence][][]session{
		Unknown: {nil},
		Present: {{{active: true}}, {{locked: true}, {active: true}}},
		Away:    {{{active: true, locked: true}}, {{}}},
	} {
		for _, sessions := range cases {
			if got := presence(sessions); got != want {
				t.Errorf("%+v: got %v, want %v", sessions, got, want)
			}
		}
	}
}

func TestAFailedUpgradeLeavesTheOldServiceRunning(t *testing.T) {
	p := At(t.TempDir())
	installed := func() string { return string(must(os.ReadFile(p.Program))) }
	m := &manager{broken: func() bool { return installed() == "broken" }}
	for _, step := range []struct{ binary, complaint, want string }{
		{release(t, "1"), "", "1"},
		{release(t, "broken"), "runs as before", "1"},
		{filepath.Join(t.TempDir(), "missing"), "runs as before", "1"},
		{release(t, "2"), "", "2"},
	} {
		err := p.install(t.Context(), m, step.binary, "")
		if (err == nil) != (step.complaint == "") || err != nil && !strings.Contains(err.Error(), step.complaint) || !m.running || installed() != step.want {
			t.Errorf("%s: %v; %+v runs release %s", step.binary, err, m, installed())
		}
		if left := filesIn(filepath.Dir(p.Program)); len(left) != 2 {
			t.Errorf("left beside the program: %v", left)
		}
	}
	if runtime.GOOS == "windows" && m.deleted > 0 {
		t.Error("an upgrade deleted the service, which cannot be made again while a program holds it open")
	}
}
