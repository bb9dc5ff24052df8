package wine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
)

func TestAnAccountsOwnGuardCountsAndClosesGames(t *testing.T) {
	p := newPC(t)
	p.setUp()
	p.play("saved", 0)
	p.play("saved", 1, "stubborn")
}

func TestTheCommandsWorkInATerminal(t *testing.T) {
	p := newPC(t)
	p.run("9.0.0 windows/amd64", strings.TrimSuffix(p.program, ".exe")+".com", "version")
	p.run("install it from https://developer.microsoft.com/microsoft-edge/webview2/", p.program, "doctor")

	p.must(os.MkdirAll(p.path(`C:\my 文件`), 0o755))
	p.must(os.WriteFile(p.path(`C:\my 文件\笔记.txt`), []byte("eggs"), 0o644))
	model := llmtest.New(t, llmtest.Use("mcp_files_delete_file", `{"path": "笔记.txt"}`), llmtest.Say("It is gone."))
	p.env = append(p.env, model.Env()...)
	p.run("It is gone.", p.program, "ask", "assistant", "Delete my note", "--yes", "--dir", `C:\my 文件`)
	deleted := !p.has(`C:\my 文件\笔记.txt`)
	if p.run("笔记.txt", p.program, "undo", "assistant"); !deleted || !p.has(`C:\my 文件\笔记.txt`) {
		t.Error("the note was not deleted, or did not come back")
	}
}

func TestTheSelfTestSaysWhatThisWindowsCanDo(t *testing.T) {
	p := newPC(t)
	report, _ := p.try(p.program, "doctor", "--self-test")
	for _, want := range []string{
		"ok    self-test a game is seen", "ok    self-test a game is closed politely", "ok    self-test a game is closed by force",
		"ok    self-test a login entry", "FAIL  self-test a window shows a page: the window needs Microsoft's WebView2",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is missing from:\n%s", want, report)
		}
	}
}

func TestProtectionLastsFromTheFirstReleaseThroughAnUpgradeToRemoval(t *testing.T) {
	const service = `C:\Program Files\AgentForge Guard\bin\agentforge.exe`
	p := newPC(t)
	p.run("", "reg", "add", `HKLM\Software\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`, "/v", "pv", "/d", "130.0.0.0", "/f")
	p.run("", filepath.Join(p.kit, "setup-1.0.0.exe"), "/S")
	p.program = installed
	p.setUp()
	p.call("runs as a system service", "overview", "{}")
	p.call("", "grant", `{"minutes": 7}`)
	p.play("", 1) // that release's service could not ask

	viewer := p.start(filepath.Join(p.kit, "viewer.exe"))
	p.until("the service to be held open", func() bool { return viewer.said() == "holding" })
	used := p.status().Used
	p.run("", filepath.Join(p.kit, "setup-9.0.0.exe"), "/S")
	p.run("9.0.0", service, "version")
	p.call("runs as a system service", "overview", "{}")
	p.call(`"granted_seconds":420`, "report", `{"period": "week"}`)
	if now := p.status().Used; now < used {
		t.Errorf("%d s were counted before the upgrade, and %d after it", used, now)
	}
	p.must(viewer.input.Close())
	viewer.wait()

	// Not the tray app: a close would raise its window, which has no WebView2 here.
	desktop := p.start(installed, "serve", "desktop")
	p.play("saved", 0)
	p.play("saved", 1, "stubborn")
	p.must(desktop.input.Close())
	desktop.wait()

	p.start(installed, "run", "game-time-manager", "--hidden")
	p.until("a login entry", func() bool {
		entries, _ := p.try("reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`)
		return strings.Contains(entries, `"`+installed+`" run game-time-manager --hidden`)
	})

	p.run("", `C:\Program Files\AgentForge\uninstall.exe`, "/S")
	p.until("the program and the service to go", func() bool { return !p.has(installed) && !p.has(service) })
	if !p.has(`C:\Program Files\AgentForge Guard\store\ledger.db`) {
		t.Error("the family's records went with the program")
	}
}
