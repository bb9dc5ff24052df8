package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/service"
)

// handTo stops this guard, leaves the other a copy of its database as the installer does, and starts that one.
func (h *house) handTo(other *house) {
	h.Helper()
	h.leave()
	h.check(h.Close(h.Context()))
	if h.config.Service {
		h.check(engine.HandBack(h.Context(), h.config))
	}
	data, err := os.ReadFile(h.database())
	h.check(err)
	incoming := filepath.Join(other.config.Dir, service.IncomingDir)
	h.check(os.MkdirAll(incoming, 0o700))
	h.check(os.WriteFile(filepath.Join(incoming, "ledger.db"), data, 0o600))
	other.reading = h.reading
	other.start()
}

// protect turns protection on for the first time.
func (h *house) protect() *house {
	guard := newHouse(h.TB, h.reading.Wall)
	guard.config.Service = true
	h.handTo(guard)
	return guard
}

func (h *house) changePIN(from, to string) {
	h.Helper()
	h.send("change_pin", vars{"current": from, "pin": to}, h.unlock(from)).shows("PIN is changed")
}

func TestThereIsOnePINAndOneHistoryWhicheverGuardKeepsThem(t *testing.T) {
	own := newHousehold(t)
	own.play("roblox", time.Minute)
	guard := own.protect()
	guard.changePIN(parentPIN, "while-on")
	guard.parent("set_rules", vars{"weekly_minutes": 300})
	guard.play("roblox", 2*time.Minute)

	guard.handTo(own)
	own.call("unlock", vars{"secret": parentPIN}).refused("wrong")
	equal(t, "minutes left with protection off", minutesOf(own.status().Remaining), 297)
	contains(t, own.told(family.Unprotected).Text, "are as they were")
	own.changePIN("while-on", "while-off")
	own.parent("set_rules", vars{"weekly_minutes": 200})
	own.parent("add_child", vars{"name": "Leo"})
	own.turn("Mia", "roblox", 4*time.Minute)

	own.handTo(guard)
	guard.unlock("while-off")
	equal(t, "minutes left with it on again", minutesOf(guard.status("Mia").Remaining), 193)
	equal(t, "minutes in the report", minutesOf(guard.reportOf(nil).UsedSeconds), 7)
	for _, change := range []string{"3 h 20 min a week", "Leo joins", "parent PIN is changed"} {
		contains(t, guard.told(family.Protected).Text, change)
	}
}

func TestRecordsThatAChildMayHaveMadeWaitForTheParent(t *testing.T) {
	for answer, minutesLeft := range map[string]int{"yes": 900, "no": 120} {
		guard := newHousehold(t).protect()
		forged := newHouse(t, wednesday().Add(time.Minute)).setUp()
		forged.changePIN(parentPIN, "the-childs")
		forged.parent("set_rules", vars{"weekly_minutes": 900, "wake": "7:00"})
		guard.check(guard.Close(t.Context()))
		forged.handTo(guard)
		equal(t, "minutes left before the answer", minutesOf(guard.status().Remaining), 120)

		args := vars{"item": guard.told(family.Offered).ID, "answer": answer}
		guard.parent("preview_answer", args).shows(`"confirm":true`, map[string]string{"yes": "afterwards: 15 h a week", "no": "are deleted"}[answer])
		guard.parent("answer", args)
		guard.start()
		equal(t, "the week after "+answer, *guard.Snapshot().Children[0].Rules.Weekly, minutesLeft)
		guard.call("unlock", vars{"secret": "the-childs"}).refused("wrong")
		guard.unlock(parentPIN)
	}
}

// firstRelease returns a guard that has yet to open the store of release 1.0.
func firstRelease(t *testing.T) *house {
	h := newHouse(t, wednesday().Add(oneDay+time.Hour))
	h.reading.Boot = "a later one"
	h.check(os.CopyFS(h.config.Dir, os.DirFS("testdata/stores/1.0.0")))
	return h
}

// hasTheFirstReleasesFamily compares the whole history with the spreadsheet that release 1.0 made of it.
func (h *house) hasTheFirstReleasesFamily() {
	h.Helper()
	want, err := os.ReadFile("testdata/history-1.0.0.csv")
	h.check(err)
	_, got := h.saved("export_csv")
	for line := range strings.Lines(string(want)) {
		if line = strings.TrimSpace(line); !strings.Contains(line, "18:00:00") { // that gap ended when the file was made
			equal(h, "rows of "+line, strings.Count(got, line), 1)
		}
	}
	h.must("status", vars{"child": "Mia"}).shows("7 h a week", "15:00–19:00", `"used_seconds_week":300`)
	h.must("status", vars{"child": "Ben"}).shows("4 h a week", `"used_seconds_today":60`)
	h.parent("overview", nil).shows("Holiday, 1 Feb to 7 Feb", "Mia: not allowed", "Snake", "Europe/Berlin")
}

func TestTheFirstReleasesServiceAndAccountCountNothingTwice(t *testing.T) {
	own, guard := firstRelease(t), firstRelease(t)
	guard.config.Service = true
	guard.start()
	guard.hasTheFirstReleasesFamily()
	guard.handTo(own)
	own.hasTheFirstReleasesFamily()
	contains(t, own.told(family.Asked).Text, "作业写完了")
	own.unlock(parentPIN)
}

func TestTheFirstReleasesBackupIsRestoredWhole(t *testing.T) {
	backup, err := filepath.Abs("testdata/backup-1.0.0.json")
	same, fresh := firstRelease(t), newHouse(t, wednesday().Add(oneDay+time.Hour)).setUp()
	same.check(err)
	same.start()
	for _, h := range []*house{same, fresh, fresh} {
		h.parent("restore", vars{"path": backup})
		h.hasTheFirstReleasesFamily()
	}
}

// A kill leaves the database's log cut short somewhere, so every such cut is tried.
func TestAMigrationThatIsKilledAtAnyPointLosesNothing(t *testing.T) {
	h := firstRelease(t)
	h.start()
	h.history() // which saves
	database, err := os.ReadFile(h.database())
	h.check(err)
	log, err := os.ReadFile(h.database() + "-wal")
	h.check(err)
	const frame = 24 + 4096
	if len(log) < 10*frame {
		t.Fatalf("the log has only %d bytes, so the migration is not in it", len(log))
	}
	for cut := 32; cut <= len(log); cut += frame {
		killed := firstRelease(t)
		h.check(os.WriteFile(killed.database(), database, 0o600))
		h.check(os.WriteFile(killed.database()+"-wal", log[:min(len(log), cut+cut%7*100)], 0o600))
		killed.start()
		killed.hasTheFirstReleasesFamily()
		contains(t, killed.told(family.Asked).Text, "作业写完了")
		killed.unlock(parentPIN)
	}
}
