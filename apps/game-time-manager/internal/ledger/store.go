package ledger

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

const fileName = "ledger.db"

// A power cut can lose the database's last saves. More than this is an older file put in its place.
const lostInPowerCut = 5 * time.Minute

// A Store keeps the state twice: in a database, with the history, and in a
// spare file elsewhere. It is not safe for concurrent use.
type Store struct {
	path, spare string
	db          *sql.DB // nil while it cannot be opened
	unsaved     History
}

// Open returns the store in dir and the newest good state. It fails only for a
// newer release's store, which it leaves as it is. Whatever else went wrong is
// in trouble, and [Store.Save] keeps trying.
func Open(ctx context.Context, dir, spare string) (s *Store, state *State, trouble Kind, err error) {
	s = &Store{path: filepath.Join(dir, fileName), spare: spare}
	// Nothing is created before the first save, so any remnant shows that there was a set-up.
	files, _ := os.ReadDir(dir)
	used := slices.ContainsFunc(files, func(f fs.DirEntry) bool { return strings.HasPrefix(f.Name(), fileName) })
	saved, loadErr := s.load(ctx)
	if errors.Is(loadErr, sqlite.ErrNewer) {
		return nil, nil, "", loadErr
	} else if isDamage(loadErr) {
		s.setAside()
	}
	kept, spareErr := readSpare(spare)
	switch {
	case saved != nil && (kept == nil || kept.Seq <= saved.Seq):
		return s, saved, "", nil
	case !used && errors.Is(spareErr, fs.ErrNotExist):
		return s, new(State), "", nil
	case kept == nil:
		return s, &State{Lost: true}, Lost, nil
	case errors.Is(loadErr, errMissing):
		trouble = Deleted
	case isDamage(loadErr):
		trouble = Damaged
	case loadErr == nil && kept.Clock.Now.Sub(saved.Clock.Now) > lostInPowerCut:
		trouble = Replaced
	}
	s.RecordUsage(kept)
	return s, kept, trouble, nil
}

// Check returns the error that [Open] would, and creates nothing.
func Check(ctx context.Context, dir string) error {
	s := &Store{path: filepath.Join(dir, fileName)}
	defer s.Close()
	if _, err := s.load(ctx); errors.Is(err, sqlite.ErrNewer) {
		return err
	}
	return nil
}

var (
	errMissing = errors.New("there is no database")
	errDamaged = errors.New("the database is damaged")
)

func isDamage(err error) bool {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		code := e.Code() & 0xff
		return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
	}
	return errors.Is(err, errDamaged)
}

func (s *Store) open(ctx context.Context) (err error) {
	if s.db == nil {
		files, _ := fs.Sub(migrations, "migrations") // the name is valid
		s.db, err = sqlite.Open(ctx, s.path, files)
	}
	return err
}

func (s *Store) load(ctx context.Context) (*State, error) {
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) {
		return nil, errMissing
	}
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	var check, text string
	if err := s.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&check); err != nil {
		return nil, err
	}
	err := s.db.QueryRowContext(ctx, "SELECT json FROM state").Scan(&text)
	state := new(State)
	if check != "ok" || err != nil || json.Unmarshal([]byte(text), state) != nil {
		return nil, errDamaged
	}
	return state, nil
}

// setAside keeps a damaged database, from which history may yet be rescued.
func (s *Store) setAside() {
	_ = s.Close()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Rename(s.path+suffix, s.path+".damaged"+suffix) // if it stays, the next save reports it
	}
}

// Save writes the state and the history recorded since the last save that
// worked. With spare, or when the database fails, it also writes the spare file.
// trouble says that the database had to be made afresh.
func (s *Store) Save(ctx context.Context, state *State, spare bool) (trouble Kind, err error) {
	if _, err := os.Stat(s.path); s.db != nil && errors.Is(err, fs.ErrNotExist) {
		trouble = Deleted
		s.rescue(ctx)
	}
	state.Seq++
	encoded, err := json.Marshal(state)
	if err != nil {
		return trouble, err
	}
	if err = s.write(ctx, encoded); isDamage(err) {
		trouble = Damaged
		s.setAside()
		s.RecordUsage(state)
		err = s.write(ctx, encoded)
	}
	if spare || err != nil {
		err = errors.Join(err, writeSpare(s.spare, encoded))
	}
	return trouble, err
}

// rescue writes a deleted database out again, as it is still open.
func (s *Store) rescue(ctx context.Context) {
	rescued := s.path + ".rescued"
	_ = os.MkdirAll(filepath.Dir(s.path), 0o700)
	_, err := s.db.ExecContext(ctx, "VACUUM INTO ?", rescued)
	_ = s.Close()
	_, _ = os.Remove(s.path+"-wal"), os.Remove(s.path+"-shm")
	if err == nil {
		_ = os.Rename(rescued, s.path) // failing that, only history is lost
	}
}

func (s *Store) write(ctx context.Context, state []byte) error {
	if err := s.open(ctx); err != nil {
		return err
	}
	err := sqlite.Tx(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "REPLACE INTO state VALUES (1, ?)", string(state)); err != nil {
			return err
		}
		return s.unsaved.write(ctx, tx)
	})
	if err != nil {
		return fmt.Errorf("saving to %s: %w", s.path, err)
	}
	s.unsaved = History{}
	return nil
}

// RecordUsage notes every day that the state still holds.
func (s *Store) RecordUsage(state *State) {
	for _, child := range state.Family.Children {
		for date := range child.Usage.Days {
			s.RecordDay(child, date)
		}
	}
}

// RecordDay notes that a child's tally for a date has changed.
func (s *Store) RecordDay(child *Child, date rules.Date) {
	day := Day{date, child.ID, child.Usage.Days[date]}
	s.unsaved.Days = replace(s.unsaved.Days, day, func(d Day) bool { return d.Date == date && d.Child == child.ID })
}

// RecordSpan notes a new span, or one that has grown.
func (s *Store) RecordSpan(span Span) {
	s.unsaved.Spans = replace(s.unsaved.Spans, span, func(o Span) bool {
		return o.Child == span.Child && o.Game == span.Game && o.From.Equal(span.From)
	})
}

// Record notes an entry.
func (s *Store) Record(e Entry) {
	s.unsaved.Entries = replace(s.unsaved.Entries, e, func(o Entry) bool { return o.ID == e.ID })
}

// Close closes the database. A later [Store.Save] opens it again.
func (s *Store) Close() error {
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.Close()
}
