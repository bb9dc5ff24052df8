package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"
)

func TestADatabaseFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	folder := "我的 home#%"
	if runtime.GOOS != "windows" { // which has no such names
		folder += "?"
	}
	path := filepath.Join(t.TempDir(), folder, "a.db")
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

func TestAnUpgradeLeavesACopyThatTheOldReleaseOpens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	old := fstest.MapFS{"001_a.sql": {Data: []byte("-- +goose Up\nCREATE TABLE a AS SELECT 'before' AS x;")}}
	next := fstest.MapFS{"001_a.sql": old["001_a.sql"], "002_b.sql": {Data: []byte("-- +goose Up\nUPDATE a SET x = 'after';")}}
	for _, step := range []struct {
		path       string
		migrations fstest.MapFS
		want       string
	}{{path, old, "before"}, {path, next, "after"}, {path + ".v1", old, "before"}} {
		db, err := Open(t.Context(), step.path, step.migrations)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if err := errors.Join(db.QueryRow("SELECT x FROM a").Scan(&got), db.Close()); err != nil || got != step.want {
			t.Errorf("%s holds %q (%v), want %q", step.path, got, err, step.want)
		}
	}
}
