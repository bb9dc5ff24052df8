package e2e

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/agent/memory"
	"agentforge/agent/store"
)

var keepStore = flag.String("keep-store", "", "save a store in testdata/stores, as made by the release of this `version`")

// A folder of testdata/stores is never changed once its release is out.
func TestStoresOfEveryReleaseOpenWhole(t *testing.T) {
	s := newScribe(t)
	if *keepStore != "" {
		s.keep(filepath.Join("testdata/stores", *keepStore))
	}
	releases, err := os.ReadDir("testdata/stores")
	must(t, err)
	for _, release := range releases {
		home := s.Path(release.Name())
		must(t, os.CopyFS(home, os.DirFS(filepath.Join("testdata/stores", release.Name()))))
		s.install(home)
		s.assertKept(home, read(t, filepath.Join(home, "events.jsonl"))+s.ask(home, "Go on"))
		if requests := s.model.Requests(); !requests[len(requests)-1].Contains("Write about the harbour") {
			t.Errorf("%s: the conversation did not go on from where it was", release.Name())
		}

		kept, err := store.Open(t.Context(), scribeData(home))
		must(t, err)
		defer kept.Close()
		owner, err := kept.Owner(t.Context(), 1)
		must(t, err)
		if found, err := kept.List(t.Context(), owner, owner, "灯塔"); len(found) != 1 {
			t.Errorf("%s: a search found %v, %v", release.Name(), found, err)
		}
		if found, err := (memory.Memory{DB: kept.DB(), Owner: owner}).Recall(t.Context(), "note 2", 1); len(found) != 1 || found[0].Situation != "note 2" {
			t.Errorf("%s: the memory is %v, %v", release.Name(), found, err)
		}
	}
}

func (s *scribe) keep(dir string) {
	s.install(s.Home)
	events := s.ask(s.Home, "Write about the harbour") + s.ask(s.Home, "再写一篇关于灯塔的")
	// Snapshots are kept by absolute path, and the fixture must name no folder of its maker's.
	made, err := store.Open(s.t.Context(), scribeData(s.Home))
	must(s.t, err)
	_, err = made.DB().Exec("UPDATE snapshots SET path = replace(path, ?, ''); VACUUM", s.Path(""))
	must(s.t, errors.Join(err, made.Close()))
	must(s.t, os.MkdirAll(scribeData(dir), 0o755))
	must(s.t, os.WriteFile(filepath.Join(dir, "events.jsonl"), []byte(events), 0o644))
	for _, name := range []string{"spending.db", "data/scribe/agent.db"} {
		content := read(s.t, filepath.Join(s.Home, name))
		if strings.Contains(content, s.Path("")) {
			s.t.Fatalf("%s holds the path %s", name, s.Path(""))
		}
		must(s.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
}

func TestAStoreOfANewerReleaseIsRefusedUntouched(t *testing.T) {
	s := newScribe(t)
	s.install(s.Home)
	newer, err := store.Open(t.Context(), scribeData(s.Home))
	must(t, err)
	_, err = newer.DB().Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	must(t, err)
	must(t, newer.Close())
	path := filepath.Join(scribeData(s.Home), "agent.db")
	before := read(t, path)
	if _, complaint := s.refusal(s.Home, "Hello"); !strings.Contains(complaint, "newer AgentForge") || read(t, path) != before {
		t.Errorf("the store changed, or it says %s", complaint)
	}
}
