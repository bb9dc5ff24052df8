package games

import (
	"crypto/rand"
	"os/exec"
	"slices"
	"testing"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func suspend(t *testing.T, pid int) (resume func()) {
	t.Helper()
	h, err := windows.OpenProcess(windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		t.Fatal(err)
	}
	ntdll := windows.NewLazySystemDLL("ntdll.dll")
	_, _, _ = ntdll.NewProc("NtSuspendProcess").Call(uintptr(h))
	resume = func() { _, _, _ = ntdll.NewProc("NtResumeProcess").Call(uintptr(h)) }
	if ntdll.NewProc("wine_get_version").Find() == nil && !stopped(pid) {
		resume()
		t.Skip("Wine does not say which threads are suspended")
	}
	return resume
}

func TestTheGameBarsListIsReadFromTheAccountsHive(t *testing.T) {
	c := newComputer(t)
	kart, path := c.install("Kart/game.exe"), `System\GameConfigStore\Children\`+rand.Text()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = key.Close(), registry.DeleteKey(registry.CURRENT_USER, path) })
	if err := key.SetStringValue("MatchedExeFullPath", kart); err != nil {
		t.Fatal(err)
	}
	c.want("found-kart", kart)
}

func TestWhatABatchFileStartsIsTheGame(t *testing.T) {
	c := newComputer(t)
	program, script := c.install("Kart/bin/engine.exe"), write(t, c.dir+`\Kart\play.bat`, "@\"%~dp0bin\\engine.exe\"\r\n")
	kart := c.add("Kart", script)
	c.start(exec.Command("cmd", "/c", script))
	all, err := c.Scan()
	if !slices.ContainsFunc(all, func(p Process) bool { return p.Path == program && p.Game == kart }) {
		t.Errorf("got %+v, %v", all, err)
	}
}
