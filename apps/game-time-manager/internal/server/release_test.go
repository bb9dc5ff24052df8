package server

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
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
		var want vars
		data, err := os.ReadFile(filepath.Join(release, "contents.json"))
		h.check(err)
		h.check(json.Unmarshal(data, &want))
		delete(want["state"].(vars), "seq") // of saves, which go on
		var got any
		h.check(json.Unmarshal(h.contents(), &got))
		if diff := cmp.Diff(any(want), onlyKeysOf(want, got)); diff != "" {
			t.Errorf("%s:\n%s", release, diff)
		}

		h.reading.Boot = "a later one"
		h.start()
		h.unlock(parentPIN)
		equal(t, "Mia's seconds this week", h.status("Mia").UsedWeek, 300)
		equal(t, "Ben's seconds today", h.status("Ben").Used, 60)
		contains(t, h.told(family.Asked).Text, "作业写完了")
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

// contents is everything in the database once it has been opened and saved, in the shape that release 1.0 gave it.
func (h *house) contents() []byte {
	var found ledger.Opening
	var records family.Records
	for range 2 {
		store, opening, err := ledger.Open(h.Context(), h.config.Dir, "")
		h.check(err)
		equal(h, "trouble", opening.Trouble, "")
		_, err = store.Save(h.Context(), opening.State, false)
		h.check(err)
		records, err = store.Records(h.Context(), ledger.FirstDay, ledger.LastDay)
		h.check(errors.Join(err, store.Close()))
		found = opening
	}
	house := household.Snapshot{Family: found.Family, Counters: found.Counters, Device: found.Device}
	house.Derive()
	data, err := json.MarshalIndent(vars{"state": stateOf(&house), "history": historyOf(&house, records)}, "", "  ")
	h.check(err)
	return append(data, '\n')
}

func entryOf(house *household.Snapshot, id int64, e family.Entry) vars {
	entry := vars{"id": id, "at": e.At, "kind": e.Kind, "game": e.Game, "length": e.Length, "text": e.Text}
	if e.Child != "" {
		entry["child"] = house.Device.Players[e.Child].Person
	}
	return entry
}

func stateOf(house *household.Snapshot) vars {
	f, d := house.Family, house.Device
	var children, inbox []vars
	for _, c := range house.Children {
		player, given := d.Players[c.ID], int64(0)
		for _, fact := range f.Given {
			given = max(given, fact.Seq)
		}
		answer, _ := f.LastAnswer(f.Child(c.ID))
		children = append(children, vars{
			"id": player.Person, "name": c.Name, "account": c.Account, "pin": c.PIN, "no_chat": c.NoChat, "rules": c.Rules, "usage": c.Usage,
			"quiz": player.Quiz, "answer": entryOf(house, given, answer),
		})
	}
	for _, it := range f.Inbox {
		inbox = append(inbox, entryOf(house, d.Numbers[it.ID], it.Entry))
		inbox[len(inbox)-1]["count"] = it.Count
	}
	return vars{"clock": d.Clock, "inbox": inbox, "tries": d.Tries, "last_id": d.LastNumber, "keeper": d.Keeper, "family": vars{
		"zone": f.Zone, "pin": f.PIN, "recovery": f.Recovery, "children": children, "autostart": d.Autostart, "games": house.Added(), "names": f.Names, "scope": d.Scope,
	}}
}

func historyOf(house *household.Snapshot, records family.Records) vars {
	var days, spans, entries []vars
	history := house.Family.History(records)
	for _, day := range history.Days {
		days = append(days, vars{"date": day.Date, "child": house.Device.Players[day.Child].Person, "tally": day.Tally})
	}
	for _, s := range history.Spans {
		spans = append(spans, vars{"day": s.Day, "child": house.Device.Players[s.Child].Person, "game": s.Game, "from": s.From.UTC(), "to": s.To.UTC()})
	}
	slices.SortFunc(records.Facts, family.Compare)
	for i, e := range history.Entries {
		entries = append(entries, entryOf(house, records.Facts[i].Seq, e))
	}
	return vars{"days": days, "spans": spans, "entries": entries}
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
	h.play("fortnite", engine.MaxTick)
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
