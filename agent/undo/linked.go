package undo

import (
	"errors"
	"io"
	"os"
	"time"
)

// A server may write into a file that has several names, and so change it under
// all of them. Renaming a copy back would mend only one. So the journal gives
// such a file one more name, beside its copy, and mends the file itself.

// original ends that name.
const original = ".original"

// preferOriginal keeps the file itself in place of its copy, if the call did not write into it.
func (s step) preferOriginal() {
	if info := look(s.aside + original); s.aside != "" && info != nil &&
		info.Mode() == s.mode && info.ModTime().UnixNano() == s.date && digest(s.aside+original) == digest(s.aside) {
		_ = os.Rename(s.aside+original, s.aside) // otherwise it is mended for nothing
	}
}

// mendOriginal writes the copy into the file, which then takes the copy's place.
// Until then the copy stays, so an undo that fails here can be run again.
func (s step) mendOriginal() error {
	file, err := os.OpenFile(s.aside+original, os.O_WRONLY, 0)
	if missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	kept, err := os.Open(s.aside)
	if err != nil {
		return err
	}
	defer kept.Close()
	size, err := io.Copy(file, kept)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Truncate(size), file.Chmod(s.mode), os.Chtimes(file.Name(), time.Time{}, time.Unix(0, s.date))); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.aside)
}
