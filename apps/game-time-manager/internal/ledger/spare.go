package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// spareRoom is how much the state can grow while the disk is full.
const spareRoom = 32 << 10

func readSpare(path string) (copyOf, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return copyOf{}, err
	}
	return decode(data)
}

// writeSpare replaces the file whole. A full disk has no room for a second
// file, so then it writes over the first, which was padded for that day.
// Otherwise filling the disk and restarting would give the day's time again.
func writeSpare(path string, state []byte) error {
	padded := func(size int) []byte {
		return append(bytes.Clone(state), bytes.Repeat([]byte{' '}, max(0, size-len(state)))...)
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write below says what is wrong
	fresh := path + ".new"
	err := writeSynced(fresh, os.O_CREATE|os.O_TRUNC, padded(len(state)+spareRoom))
	if err == nil {
		return os.Rename(fresh, path)
	}
	_ = os.Remove(fresh)
	if old, statErr := os.Stat(path); statErr == nil && int(old.Size()) >= len(state) {
		err = writeSynced(path, 0, padded(int(old.Size())))
	}
	if err != nil {
		return fmt.Errorf("saving the spare copy: %w", err)
	}
	return nil
}

func writeSynced(path string, flags int, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
