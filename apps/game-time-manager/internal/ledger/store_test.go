package ledger

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/sqlite"
)

// A shelf is a store that has been saved to once, and its state.
type shelf struct {
	*testing.T
	*Store
	dir   string
	state *State
}

func newShelf(t *testing.T) *shelf {
	s := &shelf{T: t, dir: t.TempDir()}
	if trouble := s.reopen(); trouble != "" {
		t.Fatalf("a new store is %s", trouble)
	}
	s.play("2027-01-13", time.Minute)
	s.check(s.save(true))
	return s
}

func (s *shelf) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shelf) reopen() (trouble family.Kind) {
	s.Helper()
	if s.Store != nil {
		s.check(s.Close())
	}
	store, found, err := Open(s.Context(), s.dir, filepath.Join(s.dir, "spare.json"))
	s.check(err)
	s.Cleanup(func() { store.Close() })
	s.Store, s.state = store, found.State
	return found.Trouble
}

func (s *shelf) save(spare bool) error {
	_, err := s.Save(s.Context(), s.state, spare)
	return err
}

func (s *shelf) play(day rules.Date, d time.Duration) {
	s.RecordUse(s.state.Counters.Raise(family.Use{Day: day, Child: "mia", Tally: rules.Tally{Used: d}}))
}

func (s *shelf) want(used time.Duration) {
	s.Helper()
	if got := s.state.Counters[0].Tally.Used; got != used {
		s.Errorf("the state has %v of play, want %v", got, used)
	}
}

func (s *shelf) exec(query string) {
	s.Helper()
	_, err := s.db.ExecContext(s.Context(), query)
	s.check(err)
}

func (s *shelf) read(path string) []byte {
	s.Helper()
	data, err := os.ReadFile(path)
	s.check(err)
	return data
}

func TestAStoreThatWasNeverSavedToLeavesNoFile(t *testing.T) {
	s := &shelf{T: t, dir: t.TempDir()}
	s.reopen()
	if files, _ := os.ReadDir(s.dir); len(files) > 0 || Check(t.Context(), s.dir) != nil || s.reopen() != "" {
		t.Errorf("it left %v", files)
	}
}

func TestTheNewestGoodCopyIsUsed(t *testing.T) {
	garbage := []byte(strings.Repeat("garbage ", 1000))
	for name, c := range map[string]struct {
		spoil   func(*shelf)
		trouble family.Kind
		used    time.Duration
	}{
		"nothing wrong":      {func(*shelf) {}, "", 2 * time.Minute},
		"no spare":           {func(s *shelf) { s.check(os.Remove(s.spare)) }, "", 2 * time.Minute},
		"a damaged spare":    {func(s *shelf) { s.check(os.WriteFile(s.spare, garbage, 0o600)) }, "", 2 * time.Minute},
		"no state":           {func(s *shelf) { s.exec("DELETE FROM state") }, family.Damaged, time.Minute},
		"a state cut short":  {func(s *shelf) { s.exec("UPDATE state SET json = substr(json, 1, 50)") }, family.Damaged, time.Minute},
		"no table for state": {func(s *shelf) { s.exec("DROP TABLE state") }, family.Damaged, time.Minute},
		"a damaged page": {func(s *shelf) {
			s.check(s.Close())
			data := s.read(s.path)
			copy(data[len(data)-4096:], garbage)
			s.check(os.WriteFile(s.path, data, 0o600))
		}, family.Damaged, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShelf(t)
			s.play("2027-01-13", time.Minute)
			s.check(s.save(false))
			c.spoil(s)
			if got := s.reopen(); got != c.trouble {
				t.Errorf("the trouble is %q, want %q", got, c.trouble)
			}
			s.want(c.used)
			s.check(s.save(false))
			if _, err := os.Stat(s.path + ".damaged"); (err == nil) != (c.trouble == family.Damaged) {
				t.Errorf("the damaged file: %v", err)
			}
		})
	}
}

func TestOnAFullDiskTheSpareIsWrittenInPlace(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	s := newShelf(t)
	s.exec("PRAGMA max_page_count = 1") // no larger than it is
	s.check(os.Symlink("/dev/full", s.spare+".new"))
	s.play("2027-01-13", time.Minute)
	s.state.Family.Zone = strings.Repeat("more ", 4000)
	if err := s.save(false); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("saving: %v", err)
	}
	if trouble := s.reopen(); trouble != "" {
		t.Errorf("the trouble is %q", trouble)
	}
	s.want(2 * time.Minute)
}

func TestANewerReleasesStoreIsRefusedUntouched(t *testing.T) {
	s := newShelf(t)
	s.exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	s.check(s.Close())
	database, spare := s.read(s.path), s.read(s.spare)
	_, _, err := Open(t.Context(), s.dir, s.spare)
	if !errors.Is(err, sqlite.ErrNewer) || !errors.Is(Check(t.Context(), s.dir), sqlite.ErrNewer) {
		t.Errorf("got %v", err)
	}
	if !bytes.Equal(database, s.read(s.path)) || !bytes.Equal(spare, s.read(s.spare)) {
		t.Error("it was changed")
	}
}

func TestHistoryIsReadByDayAndAGrowingSpanIsOneRow(t *testing.T) {
	s := newShelf(t)
	start := time.Date(2027, 1, 14, 16, 0, 0, 0, time.UTC)
	span := family.Span{Day: "2027-01-14", Child: "mia", Game: "kart", From: start, To: start}
	granted := family.Draft{Body: family.Noted{Event: family.Event{Kind: family.Granted}}}
	facts := s.state.Device.Pen.Write(start, granted)
	s.Record(facts...)
	s.Record(s.state.Device.Pen.Write(start.AddDate(0, 0, 1), granted)...)
	for range 3 {
		span.To = span.To.Add(time.Second)
		s.RecordSpan(span)
		s.play("2027-01-14", time.Second)
		s.check(s.save(false))
	}
	got, err := s.Records(t.Context(), "2027-01-14", "2027-01-14")
	s.check(err)
	want := family.Records{Facts: facts, Uses: []family.Use{{Day: "2027-01-14", Child: "mia", Tally: rules.Tally{Used: 3 * time.Second}}}, Spans: []family.Span{span}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnsavedHistoryIsBounded(t *testing.T) {
	var s Store
	for id := range int64(maxUnsaved + 10) {
		s.Record(family.Fact{Origin: family.Origin{Seq: id}})
	}
	if entries := s.unsaved.Facts; len(entries) != maxUnsaved || entries[0].Seq != 10 {
		t.Errorf("%d are kept, from %d", len(entries), entries[0].Seq)
	}
}
