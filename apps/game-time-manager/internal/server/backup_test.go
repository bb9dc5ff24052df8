package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func (h *house) fileOf(text string) string {
	path := filepath.Join(h.TempDir(), "backup.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.Fatal(err)
	}
	return path
}

func TestABackupBringsAFamilyToANewComputer(t *testing.T) {
	old := newHouse(t, wednesday()).ofTwo()
	old.parent("add_game", vars{"name": "Snake", "url": "127.0.0.1:9"})
	old.parent("set_apps", vars{"child": "Leo"})
	old.turn("Leo", "web-snake", 10*time.Minute)
	old.must("quiz", vars{"count": 1})
	_, text := old.saved("backup")
	for _, secret := range []string{`"pin"`, `"recovery"`, `"seed"`} {
		equal(t, secret+" in the backup", strings.Contains(text, secret), false)
	}

	h := newHouse(t, wednesday().Add(time.Hour)).setUp()
	resaved := h.fileOf("\ufeff" + strings.ReplaceAll(text, `,"`, ",\r\n\""))
	h.parent("preview_restore", vars{"path": resaved}).shows("Leo: ")
	equal(t, "children after the preview", len(h.Snapshot().Children), 1)
	for range 2 {
		h.parent("restore", vars{"path": resaved})
	}
	h.start()
	equal(t, "children", len(h.Snapshot().Children), 2)
	equal(t, "Leo's time left", h.status("Leo").Remaining, old.status("Leo").Remaining)
	equal(t, "his Snake", h.reportOf(nil).Games["Snake"], old.reportOf(nil).Games["Snake"])
	equal(t, "stretches of play", len(h.history().Spans), 1)
	h.must("choose_player", vars{"child": "Leo"})
	equal(t, "he is still kept from other apps", h.tray().Apps != nil, true)
	h.unlock(parentPIN)
}

func TestRestoringRefundsNoTime(t *testing.T) {
	h := newHousehold(t)
	h.play("minecraft", time.Minute)
	path, _ := h.saved("backup")
	h.play("minecraft", 2*time.Minute)
	before := h.status().Remaining
	h.parent("restore", vars{"path": path})
	equal(t, "seconds left", h.status().Remaining, before)
}

func TestABadBackupChangesNothing(t *testing.T) {
	h := newHouse(t, wednesday()).ofTwo()
	h.turn("Mia", "minecraft", time.Minute)
	_, good := h.saved("backup")
	with := func(old, changed string) string { return strings.Replace(good, old, changed, 1) }
	for text, why := range map[string]string{
		"":                                 "not a Game Time backup",
		good[:len(good)/2]:                 "damaged",
		strings.Repeat("[", 1<<20):         "damaged",
		with("game-time/2", "game-time/3"): "not a Game Time backup",
		with(`"used":`, `"used":-`):        "damaged",
		with(`"UTC"`, `"Mars"`):            "damaged",
		with(`"Leo"`, `" mia"`):            "damaged",
		with(`"name":"Leo"`, `"name":""`):  "Give the child a name",
		with(`"weekly":`, `"weekly":-`):    "minutes",
	} {
		h.asParent("restore", vars{"path": h.fileOf(text)}).refused(why)
	}
	h.asParent("restore", vars{"path": t.TempDir()}).refused("not a file")
	_, after := h.saved("backup")
	equal(t, "the family", after, good)
}
