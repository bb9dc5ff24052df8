package desktop

import (
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/standin"
)

func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"play"}) {
		_ = standin.Play()
		return
	}
	m.Run()
}

func TestAGamesWindowIsReportedAndAskedToCloseForTheService(t *testing.T) {
	s, scope := newSession(t), rand.Text()
	program, err := standin.Install(s.dir)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "play")
	cmd.Env = append(os.Environ(), games.ScopeVar+"="+scope)
	game, err := standin.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer game.Quit()

	scanner := games.NewScanner(scope)
	scanner.Watch([]games.Game{{ID: "stand-in", Paths: []string{program}}})
	found, err := scanner.Scan()
	if err != nil || len(found) != 1 || found[0].Game != "stand-in" || found[0].Account == "" {
		t.Fatalf("the scan found %+v, %v", found, err)
	}
	if report := s.sync(link.Orders{Ask: found}); !slices.Contains(report.Windows, cmd.Process.Pid) || !report.AllWindows {
		t.Errorf("the game's window is not in %+v", report)
	}
	if _, err := await(t.Context(), game.Asked, "the game was not asked to close"); err != nil {
		t.Error(err)
	}
}

func TestTheCountdownIsOnTopAndCannotTakeTheFocusOrAClick(t *testing.T) {
	const topmost, transparent, noActivate, extendedStyle = 0x8, 0x20, 0x8000000, ^uintptr(19)
	s, front := newSession(t), windows.GetForegroundWindow()
	find := func() uintptr {
		return win(user32, "FindWindowW", 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Game Time countdown"))))
	}
	s.sync(link.Orders{Countdown: &link.Countdown{Seconds: 200}})
	s.until("it shows", func() bool { return windows.IsWindowVisible(windows.HWND(find())) })
	var box windows.Rect
	win(user32, "GetWindowRect", find(), uintptr(unsafe.Pointer(&box)))
	style := win(user32, "GetWindowLongW", find(), extendedStyle)
	if want := uintptr(topmost | transparent | noActivate); style&want != want || windows.GetForegroundWindow() != front || box.Bottom-box.Top < plateHeight {
		t.Errorf("its style is %#x and its place %v, and the window in front is %v, after %v", style, box, windows.GetForegroundWindow(), front)
	}
	s.sync(link.Orders{})
	s.until("it has gone", func() bool { return find() == 0 })
}
