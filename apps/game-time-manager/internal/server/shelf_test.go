package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/apps/game-time-manager/internal/games"
)

func programCalled(t *testing.T, name string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(program, []byte("program"), 0o600); err != nil {
		t.Fatal(err)
	}
	return program
}

func TestAGameAddedAgainIsStillOneGame(t *testing.T) {
	program := programCalled(t, "tux.exe")
	tux, err := games.FromPath("Super Tux", program)
	if err != nil {
		t.Fatal(err)
	}
	tux.ID, tux.Source = "menu-tux", games.Menu
	h := newHouse(t, wednesday())
	h.pc.installed = []games.Game{tux}
	h.start()
	listed := func(when, want string) {
		t.Helper()
		var o overviewReply
		h.parent("overview", nil).into(&o)
		equal(t, "games "+when, strings.Join(o.Games, ","), want)
	}

	h.must("setup", vars{"pin": parentPIN, "child": "Mia", "offered": tux.ID, "path": program})
	listed("after set-up", "Super Tux")
	for _, name := range []string{"Penguin", "super tux"} {
		h.parent("add_game", vars{"name": name, "path": program})
		listed("after adding "+name, "Super Tux")
		h.parent("remove_game", vars{"game": "Super Tux"})
		listed("after removing it", "")
		h.parent("add_game", vars{"name": name, "path": program})
		listed("after adding it back", "Super Tux")
	}
}

func TestTwoProgramsAddedUnderAKnownNameAreOneGame(t *testing.T) {
	h := newHousehold(t)
	for _, file := range []string{"old.exe", "new.exe"} {
		h.parent("add_game", vars{"name": "Minecraft", "path": programCalled(t, file)})
	}
	var o overviewReply
	h.parent("overview", nil).into(&o)
	equal(t, "games called Minecraft", strings.Count(strings.Join(o.Games, ","), "Minecraft"), 1)
}
