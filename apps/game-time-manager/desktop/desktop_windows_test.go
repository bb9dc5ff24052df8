package desktop

import (
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"testing"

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
