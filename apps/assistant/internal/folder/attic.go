package folder

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agentforge/mcpx/contract"
)

// What the user has deleted waits in the host's attic, which may be inside the
// folder. To every tool it is gone.

func inAttic(name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(name)), "/"), contract.Attic)
}

func keptForUndo(name string) error {
	if inAttic(name) {
		return say("${path} is kept for Undo, and is not used from here.", "path", contract.Attic)
	}
	return nil
}

// FS is the folder for walking through. It lists no attic.
func (f Folder) FS() fs.FS { return withoutAttics{f.Root.FS()} }

type withoutAttics struct{ fs.FS }

func (w withoutAttics) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

func (w withoutAttics) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return inAttic(e.Name()) }), err
}
