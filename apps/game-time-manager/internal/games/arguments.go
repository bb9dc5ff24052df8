package games

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// host fills in what an interpreter's arguments say, and returns the file that it runs, or "".
func (s *sighting) host(cwd func() string, getenv func(string) string) string {
	switch name := stem(s.exe); {
	case strings.HasPrefix(name, "java"):
		s.args = withArgFiles(s.args, cwd)
		s.classes = firstClasses(s.args, cwd)
	case strings.HasPrefix(name, "python"):
		if module, ok := moduleArg(s.args); ok {
			return moduleFile(module, s.args[0], cwd(), getenv)
		}
	case name == "cmd":
		if i := slices.IndexFunc(s.args, isBatch); i >= 0 {
			return existing(s.args[i], cwd)
		}
		return ""
	}
	return script(s.args, cwd)
}

func isBatch(file string) bool { return fits([]string{"*.bat", "*.cmd"}, stem(file)) }

// existing returns the full path of a file that exists, or "".
func existing(file string, cwd func() string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(cwd(), file)
	}
	if sizeOf(file) == 0 {
		return ""
	}
	return resolve(file)
}

// withArgFiles puts the words of each @file in its place, as Java does.
func withArgFiles(args []string, cwd func() string) []string {
	const mostFiles, mostBytes = 8, 256 << 10
	var all []string
	files := 0
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok && files < mostFiles {
			files++
			all = append(all, argWords(head(existing(name, cwd), mostBytes))...)
		} else {
			all = append(all, arg)
		}
	}
	return all
}

func argWords(text string) (words []string) {
	for line := range strings.Lines(text) {
		var word strings.Builder
		var quote rune
		escaped := false
		for _, r := range line + " " {
			if quote == 0 && r == '#' {
				break
			}
			switch {
			case escaped:
				word.WriteRune(r)
				escaped = false
			case quote != 0 && r == '\\':
				escaped = true
			case quote == 0 && (r == '"' || r == '\''):
				quote = r
			case r == quote:
				quote = 0
			case quote != 0 || !unicode.IsSpace(r):
				word.WriteRune(r)
			case word.Len() > 0:
				words = append(words, word.String())
				word.Reset()
			}
		}
	}
	return words
}

// firstClasses returns the first archive on Java's class path, or "".
func firstClasses(args []string, cwd func() string) string {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "-cp" || arg == "-classpath" || arg == "--class-path" })
	if i < 0 || i+1 == len(args) {
		return ""
	}
	first, _, _ := strings.Cut(args[i+1], string(filepath.ListSeparator))
	return existing(first, cwd)
}

// moduleArg returns the name after Python's -m.
func moduleArg(args []string) (string, bool) {
	for i := 1; i < len(args) && strings.HasPrefix(args[i], "-") && args[i] != "-c"; i++ {
		flags, name, ok := strings.Cut(args[i], "m")
		switch {
		case args[i] == "-X" || args[i] == "-W":
			i++
		case !ok || strings.Trim(flags[1:], "bBdEiIOPqsSuv") != "":
		case name == "" && i+1 < len(args):
			return args[i+1], true
		default:
			return name, true
		}
	}
	return "", false
}

// moduleFile looks for a module where an account can put one, and among Debian's.
func moduleFile(module, python, cwd string, getenv func(string) string) string {
	dirs := append([]string{cwd}, filepath.SplitList(getenv("PYTHONPATH"))...)
	for _, prefix := range []string{getenv("VIRTUAL_ENV"), filepath.Dir(filepath.Dir(python)), filepath.Join(getenv("HOME"), ".local"), "/usr/local", "/usr"} {
		if filepath.IsAbs(prefix) {
			dirs = append(dirs, listing{}.find(prefix, "lib/python3*/site-packages|lib/site-packages|lib/python3*/dist-packages"))
		}
	}
	name := strings.ReplaceAll(module, ".", "/")
	for _, dir := range dirs[:min(len(dirs), 32)] {
		for _, file := range []string{name + "/__main__.py", name + ".py"} {
			if file = existing(filepath.Join(dir, file), func() string { return cwd }); file != "" {
				return file
			}
		}
	}
	return ""
}
