package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestADatabaseFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "我的 home?#%", "a.db")
	migrations := fstest.MapFS{
		"001_a.sql": {Data: []byte("-- +goose Up\nCREATE TABLE a (x);")},
		"002_b.sql": {Data: []byte("-- +goose Up\nCREATE TABLE b (x);")},
	}
	db, err := Open(t.Context(), path, migrations)
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	delete(migrations, "002_b.sql")
	if _, err := Open(t.Context(), path, migrations); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v, want ErrNewer", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}
