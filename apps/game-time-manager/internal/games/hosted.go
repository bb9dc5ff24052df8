package games

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Many games run inside another program. The process is then known by the
// script, archive or Windows program that it was given.

func isInterpreter(name string) bool {
	return strings.HasPrefix(name, "ld-linux") || slices.Contains([]string{
		"sh", "dash", "bash", "zsh", "perl", "python", "pythonw", "ruby", "node", "lua", "luajit",
		"love", "mono", "mono-sgen", "dotnet", "java", "javaw", "cmd",
	}, strings.TrimRight(name, "0123456789."))
}

func isWine(name string) bool {
	return slices.Contains([]string{"wine", "wine64", "wine-preloader", "wine64-preloader"}, name)
}

// script returns the file that an interpreter is running, or "". Only the name
// of a file that exists is ever taken from a command line.
func script(args []string, cwd func() string) string {
	if len(args) < 2 {
		return ""
	}
	rest := args[1:]
	if strings.HasPrefix(stem(args[0]), "java") {
		jar := slices.Index(rest, "-jar")
		if jar < 0 {
			return ""
		}
		rest = rest[jar+1:]
	}
	i := slices.IndexFunc(rest, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if i < 0 {
		return ""
	}
	// Python and LÖVE also run a folder.
	return cmp.Or(existing(rest[i], cwd), existing(rest[i]+"/__main__.py", cwd), existing(rest[i]+"/main.lua", cwd))
}

// wineProgram returns the Windows program that Wine or Proton is running, as a
// path on this machine where its drive can be found, or "".
func wineProgram(args []string, getenv func(string) string, cwd func() string) string {
	i := slices.IndexFunc(args[:min(2, len(args))], func(arg string) bool {
		return strings.HasSuffix(strings.ToLower(arg), ".exe")
	})
	if i < 0 {
		return ""
	}
	file := strings.ReplaceAll(args[i], `\`, "/")
	drive, rest, ok := strings.Cut(file, ":/")
	if !ok || len(drive) != 1 {
		if !filepath.IsAbs(file) {
			file = filepath.Join(cwd(), file)
		}
		return resolve(file)
	}
	drive = strings.ToLower(drive)
	prefix := cmp.Or(getenv("WINEPREFIX"), filepath.Join(getenv("HOME"), ".wine"))
	root, err := filepath.EvalSymlinks(filepath.Join(prefix, "dosdevices", drive+":"))
	switch {
	case drive == "c" && inside("/"+rest, "/windows"):
		return file // Wine's own services, which isSystem knows in this form
	case err == nil:
		return resolve(filepath.Join(root, rest))
	case drive == "z":
		return resolve("/" + rest)
	}
	return file
}

// lookup finds a variable in an environment.
func lookup(environ []string, name string) string {
	for _, entry := range environ {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
