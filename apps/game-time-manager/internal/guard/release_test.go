package guard

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/game-time-manager/internal/ledger"
)

var keepStore = flag.String("keep-store", "", "save a store made by this code in testdata/stores, under this release's name")

// Each folder of testdata/stores holds a store as a release wrote it, and all
// that the release read back from it. Add folders, and change none.
func TestTheStoreOfEveryReleaseOpensWhole(t *testing.T) {
	if *keepStore != "" {
		keepAStore(t, filepath.Join("testdata", "stores", *keepStore))
	}
	releases, _ := filepath.Glob("testdata/stores/*")
	if len(releases) == 0 {
		t.Fatal("there are no stores")
	}
	for _, release := range releases {
		h := newHouse(t, wednesday().Add(oneDay+time.Hour))
		h.check(os.CopyFS(h.config.Dir, os.DirFS(release)))
		var want any
		data, err := os.ReadFile(filepath.Join(release, "contents.json"))
		h.check(err)
		h.check(json.Unmarshal(data, &want))
		var got any
		h.check(json.Unmarshal(h.contents(), &got))
		if diff := cmp.Diff(want, onlyKeysOf(want, got)); diff != "" {
			t.Errorf("%s:\n%s", release, diff)
		}

		h.reading.Boot = "a later one"
		h.start()
		h.unlock(parentPIN)
		equal(t, "Mia's seconds this week", h.status("Mia").UsedWeek, 300)
		equal(t, "Ben's seconds today", h.status("Ben").Used, 60)
		contains(t, h.told(ledger.Asked).Text, "作业写完了")
	}
}

// onlyKeysOf drops the fields that later releases have added.
func onlyKeysOf(want, got any) any {
	switch got := got.(type) {
	case map[string]any:
		wanted, _ := want.(map[string]any)
		for key := range got {
			if got[key] = onlyKeysOf(wanted[key], got[key]); wanted != nil && wanted[key] == nil && got[key] != nil {
				delete(got, key)
			}
		}
	case []any:
		wanted, _ := want.([]any)
		for i := range min(len(got), len(wanted)) {
			got[i] = onlyKeysOf(wanted[i], got[i])
		}
	}
	return got
}

// contents is everything in the database, as this code reads it.
func (h *household) contents() []byte {
	store, state, trouble, err := ledger.Open(h.Context(), h.config.Dir, "")
	h.check(err)
	defer store.Close()
	equal(h, "trouble", trouble, "")
	history, err := store.History(h.Context(), "0", "9")
	h.check(err)
	data, err := json.MarshalIndent(vars{"state": state, "history": history}, "", "  ")
	h.check(err)
	return append(data, '\n')
}

func keepAStore(t *testing.T, dir string) {
	h := newHousehold(t)
	h.parent("set_family", vars{"time_zone": "Europe/Berlin", "autostart": true})
	h.parent("set_rules", vars{"preset": "school", "hours": "15-19", "quiz_level": 5})
	h.parent("set_game_rule", vars{"game": "fortnite", "rule": "banned"})
	h.parent("set_game_rule", vars{"game": "terraria", "rule": "limited", "minutes": 20})
	h.parent("add_game", vars{"name": "Snake", "url": "snake.test"})
	h.parent("add_exception", vars{"kind": "holiday", "from": "2027-02-01", "to": "2027-02-07", "minutes": 90, "note": "Half term"})
	h.parent("grant", vars{"minutes": 2})
	h.play("roblox", 5*time.Minute)
	h.play("fortnite", maxTick)
	h.must("quiz", vars{"count": 5})
	h.send("quiz_answer", vars{"answer": "7"}, vars{"agentforge/caller": "button"})
	h.reboot(oneDay)
	h.parent("add_child", vars{"name": "Ben", "pin": "7777", "preset": "young"})
	h.parent("edit_child", vars{"child": "Ben", "chat": false})
	h.must("sign_in", vars{"child": "Ben", "pin": "7777"})
	h.play("terraria", time.Minute)
	h.must("request_time", vars{"minutes": 15, "reason": "作业写完了"})
	h.call("unlock", vars{"secret": "0000"}).refused("wrong")
	h.check(h.Close(t.Context()))

	database, err := os.ReadFile(h.database())
	h.check(err)
	h.check(os.MkdirAll(dir, 0o755))
	h.check(os.WriteFile(filepath.Join(dir, "ledger.db"), database, 0o644))
	h.check(os.WriteFile(filepath.Join(dir, "contents.json"), h.contents(), 0o644))
}
