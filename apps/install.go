package apps

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentforge/internal/phrase"
)

// The limits on what one app may unpack to.
const (
	maxBytes = 256 << 20
	maxFiles = 20000
	maxPath  = 1024 // bytes
)

// Install copies an app from a folder, a zip file or a git URL. The app's ID is
// the [Slug] of its name, so a newer copy replaces the older and keeps its data.
// The older one goes to [Catalog.Previous]. If it fails, whatever was installed before is as it was.
func (c Catalog) Install(ctx context.Context, source string) (*App, error) {
	if err := os.MkdirAll(c.Home.Apps(), 0o700); err != nil {
		return nil, err
	}
	// Staging beside the destination makes the last step a rename.
	stage, err := os.MkdirTemp(c.Home.Apps(), ".install-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)

	staged := filepath.Join(stage, "new")
	app, err := fetch(ctx, source, filepath.Join(stage, "clone"), staged)
	if err != nil {
		return nil, phrase.Errorf("cannot install %s: %w", source, err)
	}
	id := Slug(app.Name)
	if c.isBuiltin(id) {
		return nil, phrase.Errorf("cannot install %s: %q is a built-in app; change name in %s", source, id, ManifestFile)
	}
	if err := c.replace(id, staged); err != nil {
		return nil, phrase.Errorf("cannot replace %s; quit it if it is open: %w", id, err)
	}
	return c.load(id)
}

// Previous is where an app's folder goes when it is replaced or removed. It may
// have been edited in place, or be the only copy.
func (c Catalog) Previous(id string) string { return filepath.Join(c.Home.Apps(), ".previous", id) }

// setAside moves an installed app's folder over the one that was set aside before.
func (c Catalog) setAside(id string) error {
	if err := errors.Join(os.RemoveAll(c.Previous(id)), os.MkdirAll(filepath.Dir(c.Previous(id)), 0o700)); err != nil {
		return err
	}
	return os.Rename(c.dir(id), c.Previous(id))
}

// Purge uninstalls an app, if that has not been done, and deletes all that it left.
func (c Catalog) Purge(id string) error {
	if err := c.Remove(id); err != nil && (c.isBuiltin(id) || !slices.Contains(appsIn(os.DirFS(c.Previous(""))), id)) {
		return err
	}
	if err := errors.Join(os.RemoveAll(c.Home.AppData(id)), os.RemoveAll(c.dir(id))); err != nil {
		return phrase.Errorf("%s is uninstalled, but its data is not all deleted: %w", id, err)
	}
	return os.RemoveAll(c.Previous(id))
}

// Remove uninstalls an app. Its data stays, for a later reinstall.
func (c Catalog) Remove(id string) error {
	if c.isBuiltin(id) {
		return phrase.Errorf("%s is built in, so it cannot be removed", id)
	}
	if installed := appsIn(os.DirFS(c.Home.Apps())); !slices.Contains(installed, id) {
		return phrase.Errorf("no app called %q is installed%s", id, suggest(id, installed))
	}
	return c.setAside(id)
}

func (c Catalog) replace(id, fresh string) error {
	if _, err := os.Stat(c.dir(id)); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, c.dir(id))
	}
	if err := c.setAside(id); err != nil {
		return err
	}
	if err := os.Rename(fresh, c.dir(id)); err != nil {
		return errors.Join(err, os.Rename(c.Previous(id), c.dir(id)))
	}
	return nil
}

var gitURL = regexp.MustCompile(`^((https?|ssh|git|file)://|\w[\w.-]*@[\w.-]+:)`)

// fetch copies the app at source into dest.
func fetch(ctx context.Context, source, scratch, dest string) (*App, error) {
	if gitURL.MatchString(source) {
		if err := clone(ctx, source, scratch); err != nil {
			return nil, err
		}
		source = scratch
	}
	info, err := os.Stat(source)
	if err != nil {
		return nil, errors.New("there is no such folder or zip file, and it is not a git URL")
	}
	if info.IsDir() {
		return unpack(ctx, os.DirFS(source), dest)
	}
	archive, err := zip.OpenReader(source)
	if err != nil {
		return nil, phrase.Errorf("it is not a folder or a whole zip file: %w", err)
	}
	defer archive.Close()
	if err := checkNames(archive.File); err != nil {
		return nil, err
	}
	return unpack(ctx, archive, dest)
}

func clone(ctx context.Context, url, dir string) error {
	out, err := exec.CommandContext(ctx, "git", "clone", "--quiet", "--depth=1", "--", url, dir).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("git is not installed; install it, or download the app as a zip file")
	} else if err != nil {
		return phrase.Errorf("git could not fetch it (%w): %s", err, strings.TrimSpace(string(out)))
	}
	return nil
}

// checkNames refuses a zip that tries to leave its folder. Read as a file system
// it could not, but an archive that tries is not one to run.
func checkNames(files []*zip.File) error {
	if len(files) > maxFiles {
		return errTooLarge()
	}
	for _, f := range files {
		f.Name = strings.ReplaceAll(f.Name, `\`, "/") // as Windows PowerShell writes them
		if len(f.Name) > maxPath {
			return phrase.Errorf("the path of the entry %.40q… is longer than the limit of %d bytes", f.Name, maxPath)
		}
		if !filepath.IsLocal(f.Name) {
			return phrase.Errorf("the entry %q points outside the app's folder", f.Name)
		}
	}
	return nil
}

func errTooLarge() error {
	return phrase.Errorf("it is over the limit of %d MiB or %d files", maxBytes>>20, maxFiles)
}

func unpack(ctx context.Context, fsys fs.FS, dest string) (*App, error) {
	// Zipping a folder, as most tools do it, puts the app one level down.
	if _, err := fs.Stat(fsys, ManifestFile); err != nil {
		if inner := appsIn(fsys); len(inner) == 1 {
			if fsys, err = fs.Sub(fsys, inner[0]); err != nil {
				return nil, err
			}
		}
	}
	app, err := Load("", fsys)
	if err != nil {
		return nil, err
	}
	files, err := inventory(fsys)
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		if err := errors.Join(ctx.Err(), copyFile(fsys, name, filepath.Join(dest, filepath.FromSlash(name)))); err != nil {
			return nil, err
		}
	}
	return app, nil
}

// inventory lists the files to copy, refusing links and bombs before a byte is
// written. A zip's stated sizes can be trusted: its reader fails past them.
func inventory(fsys fs.FS) (files []string, err error) {
	var total uint64
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if isClutter(name) {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return phrase.Errorf("%s is a link or a special file; put a copy of the real file in its place", name)
		}
		files = append(files, name)
		if total += min(uint64(info.Size()), maxBytes+1); total > maxBytes || len(files) > maxFiles {
			return errTooLarge()
		}
		return nil
	})
	return files, err
}

// isClutter reports whether a folder is a tool's own. The one of npm is all links.
func isClutter(dir string) bool {
	return path.Base(dir) == ".git" || dir == "__MACOSX" || strings.HasSuffix(dir, "node_modules/.bin")
}

func copyFile(fsys fs.FS, name, dest string) error {
	from, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dest), 0o755); err != nil {
		return err
	}
	to, err := os.OpenFile(dest, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|info.Mode()&0o111)
	if err != nil {
		return err
	}
	if _, err = io.Copy(to, from); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return errors.Join(err, to.Close())
}
