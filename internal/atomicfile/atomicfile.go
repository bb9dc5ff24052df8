// Package atomicfile writes a whole file or none of it.
package atomicfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Write replaces the file at path with data. After a failure or a power cut it
// holds either all of the old contents or all of the new.
func Write(path string, data []byte, mode fs.FileMode) error {
	return WriteWith(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteWith is [Write] for contents that are too large to hold in memory.
func WriteWith(path string, mode fs.FileMode, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_ = draft.Chmod(mode) // a memory stick may have no modes
	if err := cmp.Or(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Copy is [Write] with the contents of another file.
func Copy(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return WriteWith(to, mode, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// WriteJSON is [Write] for a value that only its owner may read. It makes the folder too.
func WriteJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return Write(path, data, 0o600)
}

// DiskFull reports whether a write failed for lack of room. Go gives Windows' two codes for that no name.
func DiskFull(err error) bool {
	const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || runtime.GOOS == "windows" && (errors.Is(err, handleDiskFull) || errors.Is(err, diskFull))
}
