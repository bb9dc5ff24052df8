// Package folder reads and changes the folder that the user chose. Every
// operation goes through an [os.Root], so no path or link leads out of it;
// only what is deleted leaves it, for the place that the host names.
package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

var say = phrase.New

// A Folder is the user's choice. Paths in it are relative, with slashes.
type Folder struct{ *os.Root }

// Open opens the first of the host's roots, until the call's context ends.
func Open(ctx context.Context) (Folder, error) {
	dirs, err := contract.Roots(ctx)
	if err != nil || len(dirs) == 0 {
		return Folder{}, say("No folder is chosen. Choose one at the top of the window, or give --dir FOLDER on the command line.")
	}
	dir, err := filepath.EvalSymlinks(dirs[0])
	var root *os.Root
	if err == nil && inAttic(dir) {
		err = fs.ErrNotExist
	}
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return Folder{}, say("The folder ${path} cannot be opened. Choose another.", "path", dirs[0])
	}
	context.AfterFunc(ctx, func() { root.Close() })
	return Folder{root}, nil
}

// Clean turns a path as someone typed it into one in the folder, "." for the folder itself.
func (f Folder) Clean(typed string) (string, error) {
	name := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/")))
	if rel, err := filepath.Rel(f.Name(), name); err == nil {
		name = rel
	}
	if !filepath.IsLocal(name) {
		return "", outside(typed)
	}
	return filepath.ToSlash(name), keptForUndo(name)
}

func outside(name string) error {
	return say("${path} is outside the chosen folder. Give a path inside it, such as notes/todo.md.", "path", name)
}

// Abs is where a path is on this computer.
func (f Folder) Abs(name string) string { return filepath.Join(f.Name(), filepath.FromSlash(name)) }

// follow returns where a path is, or would be, once its links are followed.
// Undo must keep the file that really changes, and not a link to it.
func (f Folder) follow(name string) (string, error) {
	known, rest := f.Abs(name), ""
	for {
		if _, err := os.Lstat(known); !errors.Is(err, fs.ErrNotExist) || known == f.Name() {
			break
		}
		known, rest = filepath.Dir(known), filepath.Join(filepath.Base(known), rest)
	}
	target, err := filepath.EvalSymlinks(known)
	if err != nil {
		return "", Explain(name, err)
	}
	rel, err := filepath.Rel(f.Name(), filepath.Join(target, rest))
	if err != nil || !filepath.IsLocal(rel) {
		return "", outside(name)
	}
	return filepath.ToSlash(rel), keptForUndo(rel)
}

// Find is [Folder.Clean], with links followed.
func (f Folder) Find(typed string) (string, error) {
	name, err := f.Clean(typed)
	if err != nil {
		return "", err
	}
	return f.follow(name)
}

// Entry is [Folder.Find] for a path that is to be moved or deleted: if it is
// itself a link, the link is meant.
func (f Folder) Entry(typed string) (string, error) {
	name, err := f.Clean(typed)
	if err != nil {
		return "", err
	}
	dir, err := f.follow(filepath.Dir(name))
	if err != nil {
		return "", err
	}
	name = filepath.ToSlash(filepath.Join(dir, filepath.Base(name)))
	return name, changeable(name)
}

// Existing is [Folder.Entry] for what must be there. Its name is spelt as on the
// disk, since Windows finds a file by other spellings too.
func (f Folder) Existing(typed string) (name string, info fs.FileInfo, err error) {
	if name, err = f.Entry(typed); err != nil {
		return "", nil, err
	}
	if info, err = f.Lstat(name); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return name, info, Explain(name, err)
	}
	if name, err = f.follow(name); err != nil {
		return "", nil, err
	}
	return name, info, changeable(name)
}

// changeable refuses the folder itself, and Git's own files, some of which Git runs.
func changeable(name string) error {
	if name == "." {
		return say("Name a file or folder inside the chosen folder, not the folder itself.")
	}
	if slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
		return say("${path} belongs to Git, and is not changed from here.", "path", name)
	}
	return nil
}

// Explain puts a failure of the file system into words that name no more than the path.
func Explain(name string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return say("There is no ${path} in the folder.", "path", name)
	case errors.Is(err, fs.ErrPermission):
		return say("This account has no permission for ${path}.", "path", name)
	case errors.Is(err, syscall.ENOTDIR):
		return say("Part of ${path} is a file, not a folder.", "path", name)
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	return say("${path} cannot be used: ${reason}", "path", name, "reason", err)
}
