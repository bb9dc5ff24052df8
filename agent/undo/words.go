package undo

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"agentforge/internal/atomicfile"
	"agentforge/internal/phrase"
)

// Reason words a failure of the file system without the paths of the product's own.
func Reason(err error) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case atomicfile.DiskFull(err):
		return phrase.New("the disk is full")
	case errors.Is(err, fs.ErrPermission):
		return phrase.New("it is in use, or this account has no permission")
	case ok:
		return errno
	}
	return err
}

// Names lists paths for a person: the first few, and from the workspace where they are in it.
func Names(workspace string, paths []string) string {
	const most = 12
	var names []string
	for _, path := range paths[:min(most, len(paths))] {
		if rel, err := filepath.Rel(workspace, path); err == nil && filepath.IsLocal(rel) {
			path = rel
		}
		names = append(names, path)
	}
	if len(paths) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
