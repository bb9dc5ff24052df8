package wine

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentforge/harness/windowtest"
)

const (
	pin       = "4821"
	installed = `C:\Program Files\AgentForge\agentforge.exe`
	kart      = `C:\Games\kart.exe`
)

// A pc is the one Windows that the tests share, so they do not run in parallel.
type pc struct {
	*testing.T
	kit, program string
	env          []string
}

func newPC(t *testing.T) *pc {
	p := &pc{T: t, kit: os.Getenv("AGENTFORGE_TEST_KIT")}
	if p.kit == "" {
		t.Skip("build/windows.sh runs this")
	}
	p.program, p.env = filepath.Join(p.kit, "9.0.0", "agentforge.exe"), []string{"AGENTFORGE_PIN=" + pin}
	p.must(os.MkdirAll(p.path(`C:\Games`), 0o755))
	p.must(exec.Command("cp", filepath.Join(p.kit, "kart.exe"), p.path(kart)).Run())
	t.Cleanup(func() {
		p.try("taskkill", "/F", "/IM", "agentforge.exe", "/IM", "kart.exe")
		homes, _ := filepath.Glob(p.path(`C:\users\*\AppData\*\AgentForge`))
		for _, home := range homes {
			p.must(os.RemoveAll(home))
		}
	})
	return p
}

func (p *pc) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// path is where a file of drive C is outside Wine.
func (p *pc) path(name string) string {
	return filepath.Join(os.Getenv("WINEPREFIX"), "drive_c", strings.ReplaceAll(strings.TrimPrefix(name, `C:`), `\`, "/"))
}

func (p *pc) has(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

// A process prints to a file, since a guard that it starts would hold a pipe open.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	input  io.Closer
	output string
}

func (p *pc) start(args ...string) process {
	p.Helper()
	output, err := os.CreateTemp(os.Getenv("WINEPREFIX"), "output")
	p.must(err)
	defer output.Close()
	cmd := exec.Command("wine", args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.env...), p.path(`C:\`), output, output
	input, err := cmd.StdinPipe()
	p.must(err)
	p.must(cmd.Start())
	return process{p.T, cmd, input, output.Name()}
}

func (r process) said() string {
	text, _ := os.ReadFile(r.output)
	return strings.TrimSpace(string(text))
}

func (r process) wait() (said string, code int) {
	r.t.Helper()
	limit := time.AfterFunc(windowtest.Patience, func() { _ = r.cmd.Process.Kill() })
	if _ = r.cmd.Wait(); !limit.Stop() { // otherwise the code tells
		r.t.Fatalf("%q did not end, and said:\n%.2000s", r.cmd.Args, r.said())
	}
	return r.said(), r.cmd.ProcessState.ExitCode()
}

func (p *pc) try(args ...string) (said string, code int) { return p.start(args...).wait() }

// run fails unless the command succeeds and says want.
func (p *pc) run(want string, args ...string) string {
	p.Helper()
	said, code := p.try(args...)
	if code != 0 || !strings.Contains(said, want) {
		p.Fatalf("%q exited with %d, and should have said %q:\n%s", args, code, want, said)
	}
	return said
}

func (p *pc) call(want, tool, args string) string {
	p.Helper()
	return p.run(want, p.program, "call", "game-time-manager", tool, args)
}

func (p *pc) until(what string, done func() bool) {
	p.Helper()
	for deadline := time.Now().Add(windowtest.Patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("waited %v for %s", windowtest.Patience, what)
		}
	}
}

type standing struct {
	Used    int `json:"used_seconds_today"`
	Playing []string
}

func (p *pc) status() (s standing) {
	p.Helper()
	p.must(json.Unmarshal([]byte(p.call("", "status", "{}")), &s))
	return s
}

func (p *pc) setUp() {
	p.Helper()
	p.call("ready for Mia", "setup", `{"pin": "`+pin+`", "child": "Mia", "autostart": true}`)
	p.call("counts", "add_game", `{"name": "Kart", "path": "C:\\Games\\kart.exe"}`)
	p.call("to save", "set_rules", `{"grace_seconds": 1, "close_seconds": 5}`)
}

// play runs the game until it has been counted, stops the child's play, and checks how the game ended.
func (p *pc) play(wantSaid string, wantCode int, args ...string) {
	p.Helper()
	p.until("the last game to be seen to end", func() bool { return len(p.status().Playing) == 0 })
	p.call("", "resume", "{}")
	before := p.status().Used
	game := p.start(append([]string{kart}, args...)...)
	p.until("the game to be counted", func() bool { s := p.status(); return s.Used > before && len(s.Playing) > 0 })
	p.call("", "stop_play", `{"minutes": 5}`)
	if said, code := game.wait(); said != wantSaid || code != wantCode {
		p.Errorf("the game said %q and exited with %d; want %q and %d", said, code, wantSaid, wantCode)
	}
}
