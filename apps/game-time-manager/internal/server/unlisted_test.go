package server

import (
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/service"
)

func TestAFoundGameCountsAtOnceAndTheParentIsToldWhy(t *testing.T) {
	h := newHousehold(t)
	h.pc.found = []games.Game{{ID: "found-kart", Name: "Kart", Source: games.Found, Sign: "Godot", Paths: []string{"/home/mia/kart"}}}
	h.play("found-kart", time.Minute)
	equal(t, "seconds", h.status().Used, 60)
	h.parent("overview", nil).shows("Kart", "Godot")

	h.pc.found = nil
	h.reboot(time.Minute)
	h.play("found-kart", time.Minute)
	equal(t, "seconds after a restart", h.status().Used, 120)

	h.parent("answer", vars{"item": h.told(family.NewGame).ID, "answer": "no"})
	h.play("found-kart", time.Minute)
	equal(t, "seconds once it is not a game", h.status().Used, 120)
}

func TestABannedGameStaysKnownWhenItsShortcutIsDeleted(t *testing.T) {
	h := newHouse(t, wednesday())
	h.pc.installed = []games.Game{{ID: "menu-kart", Name: "Kart", Source: games.Menu, Paths: []string{"/opt/kart/kart"}}}
	h.setUp().parent("set_game_rule", vars{"game": "Kart", "rule": "banned"})
	h.pc.installed = nil
	h.reboot(time.Minute)
	game := h.pc.start("menu-kart")
	h.wait(time.Minute)
	equal(t, "running", h.pc.has(game), false)
	h.parent("parent", vars{"page": "games"}).shows("Kart")
}

func TestAnUnknownProgramAddsUpOverSittingsByItsTimeInFront(t *testing.T) {
	t.Parallel()
	h := newHousehold(t)
	sitting := func(inFront bool) {
		p, front := h.pc.run(games.Process{Account: service.Self(), Path: "/home/mia/thing", Unknown: true}), 1
		if inFront {
			front = p.PID
		}
		h.sit(link.Report{Front: front}, 11*time.Minute)
		h.reboot(time.Hour)
	}
	sitting(true)
	sitting(false)
	equal(t, "reports", len(h.entries(family.Unknown)), 0)
	sitting(true)
	h.told(family.Unknown)
	equal(t, "seconds", h.status().Used, 0)
}

func TestUnknownProgramsCountUntilSortedIfTheParentSaysSo(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_family", vars{"count_unknown": true})
	p := h.pc.run(games.Process{Account: service.Self(), Path: "/home/mia/thing", Unknown: true})
	h.sit(link.Report{Front: p.PID}, 4*time.Second)
	h.pc.running[0].Game = h.entries(family.NewGame)[0].Game // as the scanner does, once it watches for it
	h.sit(link.Report{Front: p.PID}, time.Minute)
	equal(t, "seconds", h.status().Used, 60)
	h.parent("overview", nil).shows("thing")
}

func TestTheParentIsAskedOnceWhoseAnAccountIs(t *testing.T) {
	h := newHousehold(t)
	h.pc.run(games.Process{Account: "4321", Game: "roblox"})
	h.wait(time.Minute)
	h.parent("answer", vars{"item": h.told(family.Stranger).ID, "answer": "no"})
	h.reboot(time.Hour)
	h.pc.run(games.Process{Account: "4321", Game: "terraria"})
	h.wait(time.Minute)
	equal(t, "questions", len(h.entries(family.Stranger)), 1)
}

func TestAGuardThatIsStoppedAgainAndAgainIsReported(t *testing.T) {
	h := newHousehold(t)
	h.pc.start("roblox")
	for range 20 {
		h.Tick(h.Context())
		h.pass(25 * time.Second)
	}
	h.told(family.Stopped)
}

func TestWithNoServiceARestartIsNotCalledOff(t *testing.T) {
	h := newHousehold(t)
	h.reboot(2 * time.Hour)
	h.parent("report", nil).shows("unless someone had ended the program")
}

func TestQuickRelaunchesAreNotAGameThatCannotBeClosed(t *testing.T) {
	h := newHousehold(t)
	h.parent("set_rules", vars{"weekly_minutes": 0, "close_seconds": 1})
	for range 100 {
		if len(h.pc.running) == 0 {
			h.pc.start("roblox")
		}
		h.wait(2 * time.Second)
	}
	equal(t, "reports", len(h.entries(family.Stuck)), 0)
}
