package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	path, full := filepath.Join(dir, "notes"), errors.New("the disk is full")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := WriteWith(path, 0o600, func(w io.Writer) error {
		_, _ = w.Write([]byte("half of the new"))
		return full
	})
	kept, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if !errors.Is(err, full) || string(kept) != "old" || len(files) != 1 {
		t.Errorf("got %v, %q and %d files", err, kept, len(files))
	}
}
