package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var hostKills = flag.Int("host-kills", 8, "how many times to kill the host; the full count is 100")

// Each home is killed in its first start, then in turns at the terminal, then in the window.
// The strict model refuses any history that a kill has left invalid.
func TestAKilledHostLosesNothingThatItShowed(t *testing.T) {
	const perHome = 8
	s, random := newScribe(t), rand.New(rand.NewPCG(1, 2))
	within := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	for first := 0; first < *hostKills; first += perHome {
		home, events := s.Path(fmt.Sprint("我的 home ", first)), ""
		s.install(home)
		s.killFirstStart(home, within(20*time.Millisecond))
		events += s.ask(home, "Begin")
		for i := first + 2; i < min(first+perHome, *hostKills); i++ {
			events += s.killTurn(home, 1+random.IntN(16), within(3*time.Millisecond))
		}
		s.killWindow(home, within(60*time.Millisecond))
		s.assertKept(home, events+s.ask(home, "Go on"))
	}
}

// killFirstStart kills the host while it makes its stores.
func (s *scribe) killFirstStart(home string, after time.Duration) {
	cmd := s.Command("agentforge", "tools", "scribe", "--home", home)
	must(s.t, cmd.Start())
	deadline := time.Now().Add(time.Minute)
	for tick := time.Tick(time.Millisecond); time.Now().Before(deadline); <-tick {
		if _, err := os.Stat(scribeData(home)); err == nil {
			break
		}
	}
	time.Sleep(after)
	_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended by itself
}

// killTurn kills the host a moment after it has printed some events, and returns all that it printed.
func (s *scribe) killTurn(home string, events int, after time.Duration) (printed string) {
	var complaint strings.Builder
	cmd := s.Command("agentforge", s.askArgs(home, "Another")...)
	cmd.Stderr = &complaint
	out, err := cmd.StdoutPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadString('\n')
		if err == io.EOF {
			break
		}
		printed += line
		if events--; events == 0 {
			time.Sleep(after)
			_ = cmd.Process.Kill() // it may have ended by itself
		}
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() > 0 {
		s.t.Fatalf("after a kill, the next turn failed: %s", &complaint)
	}
	return printed
}

// killWindow kills the host a moment after the page shows the user's words, which the next window must show too.
func (s *scribe) killWindow(home string, after time.Duration) {
	app := s.open(home)
	app.Click("Allow")
	app.Say("From the window")
	app.WaitText("From the window")
	time.Sleep(after)
	must(s.t, syscall.Kill(app.PID(), syscall.SIGKILL))
	app.WaitExit()
	app = s.open(home)
	app.WaitText("From the window")
	app.Stop()
}

func TestHostsThatShareAHomeLoseNothing(t *testing.T) {
	s := newScribe(t)
	s.install(s.Home)
	var starts sync.WaitGroup
	for range 4 { // all of them find that there is no store yet
		starts.Go(func() {
			if out, err := s.Command("agentforge", s.askArgs(s.Home, "Together")...).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	starts.Wait()
	s.assertKept(s.Home, "")
	if notes, _ := os.ReadDir(s.Path("notes")); len(notes) != 4 {
		t.Errorf("four turns wrote %v", notes)
	}
}

func TestAFullOrReadOnlyDiskIsNamedAndLosesNothing(t *testing.T) {
	s := newScribe(t)
	home := s.Path("disk")
	must(t, os.Mkdir(home, 0o700))
	if err := syscall.Mount("disk", home, "tmpfs", 0, "size=4m"); err != nil {
		t.Skipf("making a small disk needs root: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(home, syscall.MNT_DETACH)) })
	s.install(home)
	events := s.ask(home, "Begin")

	// With no room the store cannot open. With a little, the disk fills during the turn.
	ballast := filepath.Join(home, "ballast")
	leave := func(room int64) {
		_ = os.WriteFile(ballast, make([]byte, 4<<20), 0o600) // it fills the disk
		file, err := os.Stat(ballast)
		must(t, err)
		must(t, os.Truncate(ballast, file.Size()-room))
	}
	for _, room := range []int64{0, 160 << 10} {
		leave(room)
		printed, complaint := s.refusal(home, "On a full disk")
		if !strings.Contains(complaint, "disk is full") {
			t.Errorf("with %d bytes free, it says %s", room, complaint)
		}
		for line := range strings.Lines(printed) {
			if !strings.Contains(line, "could not be saved") {
				events += line
			}
		}
	}
	must(t, os.Remove(ballast))
	events += s.ask(home, "With room again")

	// A window that was open all along goes on once there is room.
	app := s.open(home)
	app.Click("Allow")
	leave(160 << 10)
	app.Say("In the window")
	app.WaitText("disk is full")
	must(t, os.Remove(ballast))
	notes, err := os.ReadDir(s.Path("notes"))
	must(t, err)
	app.Say("Once more")
	s.Until("another note", func() bool { now, _ := os.ReadDir(s.Path("notes")); return len(now) > len(notes) })
	app.Stop()

	must(t, syscall.Mount("", home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	if _, complaint := s.refusal(home, "On a read-only disk"); !strings.Contains(complaint, "read-only") || !strings.Contains(complaint, home) {
		t.Errorf("it says %s", complaint)
	}
	must(t, syscall.Mount("", home, "", syscall.MS_REMOUNT, ""))
	s.assertKept(home, events+s.ask(home, "Writable again"))
}
