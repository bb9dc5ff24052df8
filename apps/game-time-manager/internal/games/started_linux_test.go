package games

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// script adds a game that is a shell script.
func (m *machine) script(path, text string) (string, Game) {
	m.Helper()
	path = write(m.TB.(*testing.T), filepath.Join(m.dir, path), "#!/bin/sh\nexec 3<&0\n"+text+"\n")
	return path, m.add("Kart", path)
}

// play are the arguments with which a program waits until the test closes its input.
const play = ` -c 'echo up; read line <&3'`

func (m *machine) wantProgram(program, want string) {
	m.Helper()
	all, _ := m.Scan()
	var p Process
	if i := slices.IndexFunc(all, func(p Process) bool { return p.Path == program }); i >= 0 {
		p = all[i]
	}
	if verdict(p) != want {
		m.Errorf("%s is taken for %s, want %s", program, verdict(p), want)
	}
}

func TestWhatAGamesScriptStartsIsTheGameAfterTheScriptHasGone(t *testing.T) {
	m := newMachine(t)
	engine := m.install("elsewhere/engine", "engine")
	script, kart := m.script("Kart/start.sh", `"$1"`+play) // its text does not name the program
	c := m.start(exec.Command(script, engine))
	m.wantProgram(engine, kart.ID)
	if err := Kill(m.want(c, kart.ID)); err != nil {
		t.Fatal(err)
	}
	for range youngScans + 1 {
		m.wantProgram(engine, kart.ID)
	}
	m.add("Other", m.install("other", "other")) // every process is read again
	m.wantProgram(engine, kart.ID)
}

func TestAScriptThatIsGoneBeforeAnyScanStillGivesItsGame(t *testing.T) {
	for name, c := range map[string]struct{ program, text string }{
		"exec":               {"Kart/game/FTL.amd64", `cd "$(dirname "$0")/game"; exec ./FTL.amd64` + play},
		"by processor":       {"Kart/game/FTL.amd64", `arch=amd64; exec "${0%/*}/game/FTL.$arch"` + play},
		"in the background":  {"Kart/game/Moon Kart", `cd "${0%/*}/game"; "./Moon Kart"` + play + " &"},
		"outside its folder": {"elsewhere/engine", `exec $HOME/elsewhere/engine` + play},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			program, notes := m.install(c.program, "engine"), m.install("Kart/notes", "notes")
			script, kart := m.script("Kart/start.sh", "# see ./notes\n"+c.text)
			cmd := exec.Command(script)
			cmd.Env = []string{"HOME=" + m.dir, "PATH=" + os.Getenv("PATH")}
			m.start(cmd)
			m.run(notes)
			m.wantProgram(program, kart.ID)
			m.wantProgram(notes, "unknown")
		})
	}
}

func TestAScriptThatBecomesItsGameStaysTheGame(t *testing.T) {
	m := newMachine(t)
	script, kart := m.script("Kart/start.sh", idle+`; exec "$1"`+play)
	c := m.start(exec.Command(script, m.install("elsewhere/engine", "engine")))
	m.want(c, kart.ID)
	fmt.Fprintln(c.in)
	c.await(t)
	for range youngScans + 1 {
		m.want(c, kart.ID)
	}
}

func TestWhatAGameOpensIsNotTheGame(t *testing.T) {
	m := newMachine(t)
	write(t, m.dir+"/firefox/omni.ja", "")
	browser, reader := m.install("firefox/firefox", "browser"), m.install("reader/reader", "reader")
	launcher := m.install(".steam/steam", "launcher")
	script, _ := m.script("Kart/start.sh", launcher+play+" &\n"+browser+` -c "\"\$0\"`+play+`; :" "$1" &`+"\necho up; cat <&3")
	cmd := exec.Command(script, reader)
	cmd.Env = []string{"LUTRIS_GAME_UUID=1", "GAME_NAME=Kart", "PATH=/usr/bin:/bin"}
	c := m.start(cmd)
	c.await(t)
	c.await(t)
	for program, want := range map[string]string{browser: "nothing", launcher: "nothing", resolve("/bin/cat"): "nothing", reader: "unknown"} {
		m.wantProgram(program, want)
	}

	editor := m.install("editor/editor", "editor")
	m.start(exec.Command(m.install("Brawl/Brawlhalla.exe", "b"), "-c", `exec 3<&0; "$0"`+play+"; :", editor))
	m.wantProgram(editor, "unknown")
}

func TestStoppingAGameOnlyAroundEachScanGainsNothing(t *testing.T) {
	m := newMachine(t)
	c := m.start(exec.Command(m.install("Brawlhalla.exe", "b"), "-c", "echo up; while :; do :; done"))
	pid := c.Process.Pid
	for range 3 {
		for before := cpuTime(pid); cpuTime(pid) == before; {
			<-time.After(5 * time.Millisecond)
		}
		resume := suspend(t, pid)
		if m.want(c, "brawlhalla").Suspended {
			t.Error("a game that ran between two scans is marked")
		}
		resume()
	}
}

func TestAPipeInPlaceOfAFileHangsNothing(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"args", "Kart/package.nw", "Kart/Content", "shelf/a/goggame-1.info", "shelf/b/.itch/receipt.json.gz", "lutris/a.yml", "pipe"} {
		file := filepath.Join(m.dir, name)
		if os.MkdirAll(filepath.Dir(file), 0o755) != nil || syscall.Mkfifo(file, 0o644) != nil {
			t.Fatal("cannot make", file)
		}
	}
	m.want(m.run(m.install("java", "jdk"), "@"+m.dir+"/args"), "")
	m.want(m.run(m.install("Kart/kart", "kart")), "")
	pipe := m.dir + "/pipe"
	if found, _ := (Places{Shelves: []string{m.dir + "/shelf", pipe}, Lutris: []string{m.dir + "/lutris", pipe}, Entries: []string{pipe}}).Installed(); len(found) > 0 {
		t.Errorf("found %+v", found)
	}
}

func TestALinkToAnotherFileGivesNoName(t *testing.T) {
	dir := t.TempDir()
	layOut(t, dir, "private=a secret | shelf/a/support/gog_com.shlib | shelf/a/start.sh")
	if err := os.Symlink(dir+"/private", dir+"/shelf/a/gameinfo"); err != nil {
		t.Fatal(err)
	}
	if found, _ := (Places{Shelves: []string{dir + "/shelf"}}).Installed(); len(found) > 0 {
		t.Errorf("found %+v", found)
	}
}

// BenchmarkRereading is the scan after the games have changed, which reads 400 programs against 400 games.
func BenchmarkRereading(b *testing.B) {
	m := newMachine(b)
	for i := range 400 {
		m.run(m.install(fmt.Sprintf("app%d/program", i), fmt.Sprint(i)))
	}
	all := Catalogue()
	for i := len(all); i < 400; i++ {
		all = append(all, Game{ID: fmt.Sprint(i), Programs: []Program{{Names: []string{fmt.Sprint(i, ".exe"), fmt.Sprint(i, ".app")}}}})
	}
	for b.Loop() {
		all[0].Name += "!"
		m.Watch(all)
		if _, err := m.Scan(); err != nil {
			b.Fatal(err)
		}
	}
}
