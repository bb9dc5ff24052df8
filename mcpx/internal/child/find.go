package child

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentforge/internal/phrase"
)

// Find reports why [Start] would not find c's program.
func Find(ctx context.Context, c Command) error {
	_, err := find(ctx, c, environment(os.Environ(), c.Env))
	return err
}

// find returns the program's path, and extends the PATH in env to wherever it
// was found: a script such as npx needs the interpreter that lies beside it.
func find(ctx context.Context, c Command, env variables) (string, error) {
	path := filepath.SplitList(env["PATH"])
	found, sought, err := search(ctx, c, &path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "", phrase.Errorf("the command %q is not executable", c.Name)
	case err != nil:
		advice := "install it, or give its full path in mcp.json"
		if strings.Contains(c.Name, " ") && len(c.Args) == 0 {
			advice = `"command" is the program alone, and its arguments go in "args"`
		}
		return "", phrase.Errorf("the command %q was not found; %s. Looked in: %s", c.Name, phrase.New(advice), strings.Join(sought, ", "))
	}
	env["PATH"] = strings.Join(merge(path, []string{filepath.Dir(found)}), string(filepath.ListSeparator))
	return found, nil
}

func search(ctx context.Context, c Command, path *[]string) (found string, sought []string, err error) {
	switch {
	case filepath.IsAbs(c.Name):
		sought = []string{filepath.Dir(c.Name)}
		found, err = lookIn(sought, filepath.Base(c.Name))
		return found, sought, err
	case filepath.Base(c.Name) != c.Name:
		sought = merge([]string{c.Base, c.Dir})
		found, err = lookIn(sought, c.Name)
		return found, sought, err
	}
	if found, err = lookIn(*path, c.Name); err == nil {
		return found, nil, nil
	}
	// An app started from a desktop icon has not been through the user's shell profile.
	*path = merge(loginPath(ctx), *path)
	sought = merge(*path, []string{c.Base})
	found, err = lookIn(sought, c.Name)
	return found, sought, err
}

func lookIn(dirs []string, name string) (string, error) {
	why := fs.ErrNotExist
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, name))
		// Windows finds any file that is named in full, but starts only these.
		if err == nil && runtime.GOOS == "windows" && !slices.Contains([]string{".exe", ".com", ".cmd", ".bat"}, strings.ToLower(filepath.Ext(path))) {
			err = fs.ErrPermission
		}
		if err == nil {
			return path, nil
		}
		if errors.Is(err, fs.ErrPermission) && exists(filepath.Join(dir, name)) {
			why = fs.ErrPermission
		}
	}
	return "", why
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func merge(lists ...[]string) (all []string) {
	for _, dir := range slices.Concat(lists...) {
		if dir != "" && !slices.Contains(all, dir) {
			all = append(all, dir)
		}
	}
	return all
}
