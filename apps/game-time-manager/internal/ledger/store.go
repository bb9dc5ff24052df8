package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/keys"
	"agentforge/apps/game-time-manager/internal/ledger/first"
	"agentforge/internal/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

const fileName = "ledger.db"

// A power cut can lose the database's last saves. More than this is an older file put in its place.
const lostInPowerCut = 5 * time.Minute

// checkedAtOnce is the size up to which a database is checked whole before it is
// used. A larger one would hold up the start, and is left to [Store.Verify].
const checkedAtOnce = 1 << 20

// A Store keeps the checkpoint twice: in a database, with the records, and in a
// spare file elsewhere. It is not safe for concurrent use.
type Store struct {
	path, spare string
	db          *sql.DB // nil while it cannot be opened
	unsaved     family.Records
	converted   *family.Records // release 1.0's history, until it has replaced that release's tables
	unsound     atomic.Bool     // set by Verify

	signer    *keys.Keys // see [Store.SignWith]
	backlog   bool       // [Store.Publish] may have work
	published int
}

// An Opening is how a store was found.
type Opening struct {
	*State
	// Trouble is what had gone wrong, if anything.
	Trouble family.Kind
	// Incomplete says that the facts may not add up to the checkpoint: it is the spare copy's, or release 1.0's.
	Incomplete bool
}

// Open returns the store in dir and the newest good checkpoint. It fails only for
// a newer release's store, which it leaves as it is. Whatever else went wrong is
// in the opening, and [Store.Save] keeps trying.
func Open(ctx context.Context, dir, spare string) (*Store, Opening, error) {
	s := &Store{path: filepath.Join(dir, fileName), spare: spare}
	// Nothing is created before the first save, so any remnant shows that there was a set-up.
	files, _ := os.ReadDir(dir)
	used := slices.ContainsFunc(files, func(f fs.DirEntry) bool { return strings.HasPrefix(f.Name(), fileName) })

	saved, loadErr := s.load(ctx)
	kept, spareErr := readSpare(spare)
	if errors.Is(loadErr, sqlite.ErrNewer) || errors.Is(spareErr, sqlite.ErrNewer) {
		return nil, Opening{}, errors.Join(cmp.Or(loadErr, spareErr), s.Close())
	} else if sqlite.Damaged(loadErr) {
		s.setAside()
	}
	var o Opening
	switch {
	case saved.State != nil && (kept.State == nil || kept.Seq <= saved.Seq):
		return s, s.upgrade(ctx, saved, o), nil
	case !used && errors.Is(spareErr, fs.ErrNotExist):
		return s, Opening{State: newState()}, nil
	case kept.State == nil:
		o.State, o.Trouble = newState(), family.Lost
		o.Device.Lost = true
		return s, o, nil
	case errors.Is(loadErr, errMissing):
		o.Trouble = family.Deleted
	case sqlite.Damaged(loadErr):
		o.Trouble = family.Damaged
	case loadErr == nil && kept.Device.Clock.Now.Sub(saved.Device.Clock.Now) > lostInPowerCut:
		o.Trouble = family.Replaced
	}
	o.Incomplete = true
	o = s.upgrade(ctx, kept, o)
	s.recordRecent(o.State)
	return s, o, nil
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

var errMissing = errors.New("there is no database")

func (s *Store) open(ctx context.Context) (err error) {
	if s.db != nil {
		return nil
	}
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	if s.db, err = sqlite.Open(ctx, s.path, files); err == nil {
		s.syncIfSigning(ctx)
	}
	return err
}

func (s *Store) load(ctx context.Context) (copyOf, error) {
	file, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return copyOf{}, errMissing
	}
	if err := s.open(ctx); err != nil {
		return copyOf{}, err
	}
	if file != nil && file.Size() <= checkedAtOnce {
		if err := sqlite.Verify(ctx, s.db); err != nil {
			return copyOf{}, err
		}
	}
	var text []byte
	if s.db.QueryRowContext(ctx, "SELECT json FROM state").Scan(&text) != nil {
		return copyOf{}, sqlite.ErrDamaged
	}
	return decode(text)
}

// Verify reads the whole database, and has the next save replace one that is
// damaged. Unlike the other methods it may run beside them.
func (s *Store) Verify(ctx context.Context) {
	s.unsound.Store(sqlite.Damaged(sqlite.VerifyFile(ctx, s.path)))
}

// setAside keeps a damaged database, from which history may yet be rescued.
func (s *Store) setAside() {
	_ = s.Close()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Rename(s.path+suffix, s.path+".damaged"+suffix) // if it stays, the next save reports it
	}
}

// Save writes the checkpoint and what has been recorded since the last save that
// worked. With spare, or when the database fails, it also writes the spare file.
// trouble says that the database had to be made afresh.
func (s *Store) Save(ctx context.Context, state *State, spare bool) (trouble family.Kind, err error) {
	if _, err := os.Stat(s.path); s.db != nil && errors.Is(err, fs.ErrNotExist) {
		trouble = family.Deleted
		s.rescue(ctx)
	}
	state.Seq++
	encoded, err := json.Marshal(state)
	if err != nil {
		return trouble, err
	}
	replace := func(w *writer) { w.exec(replaceState, string(encoded)) }
	if err = s.write(ctx, replace); sqlite.Damaged(err) || s.unsound.Swap(false) {
		trouble = family.Damaged
		s.setAside()
		s.recordRecent(state)
		err = s.write(ctx, replace)
	}
	if s.spare != "" && (spare || err != nil) {
		err = errors.Join(err, writeSpare(s.spare, encoded))
	}
	return trouble, err
}

// Import is [Store.Save] with records from elsewhere. It writes them and the
// checkpoint that has them in it, or neither, and does not try again.
func (s *Store) Import(ctx context.Context, state *State, r family.Records) error {
	return s.write(ctx, func(w *writer) { w.checkpoint(state) }, r)
}

const replaceState = "REPLACE INTO state VALUES (1, ?)"

func (w *writer) checkpoint(state *State) {
	state.Seq++
	w.exec(replaceState, w.text(state))
}

// write stores what is unsaved, and any more records, in one transaction with whatever else does.
func (s *Store) write(ctx context.Context, also func(*writer), more ...family.Records) error {
	err := s.transact(ctx, func(w *writer) {
		if also(w); s.converted != nil {
			w.exec(first.DropTables)
			w.insert(*s.converted)
		}
		s.publish(w, w.insert(append([]family.Records{s.unsaved}, more...)...))
	})
	if err == nil {
		s.unsaved, s.converted = family.Records{}, nil
	}
	return err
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

// Close closes the database. A later [Store.Save] opens it again.
func (s *Store) Close() error {
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.Close()
}
