package games

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// fold puts a path from any OS into the one form in which paths are compared.
func fold(p string) string { return strings.ToLower(strings.ReplaceAll(p, `\`, "/")) }

// stem is a program's folded file name, without ".exe".
func stem(p string) string { return strings.TrimSuffix(path.Base(fold(p)), ".exe") }

// title is a program's file name as a person would say it.
func title(p string) string {
	name := path.Base(strings.ReplaceAll(p, `\`, "/"))
	if name == "__main__.py" {
		return path.Base(path.Dir(strings.ReplaceAll(p, `\`, "/"))) // a Python package
	}
	if ext := path.Ext(name); slices.Contains([]string{".exe", ".app", ".jar", ".appimage", ".x86_64", ".sh"}, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// resolve follows links where it can, as the OS does when it names a process.
func resolve(p string) string {
	if target, err := filepath.EvalSymlinks(p); err == nil {
		return target
	}
	return p
}

func inside(file, dir string) bool {
	return strings.HasPrefix(fold(file), strings.TrimSuffix(fold(dir), "/")+"/")
}

// rootless folds a path and drops its drive letter.
func rootless(p string) string {
	if p = fold(p); len(p) > 1 && p[1] == ':' {
		return p[2:]
	}
	return p
}

// isSystem reports whether a program is part of the OS, where a child cannot
// put a file.
func isSystem(p string) bool {
	p = rootless(p)
	return slices.ContainsFunc([]string{
		"/bin", "/sbin", "/lib", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec",
		"/windows/system32", "/windows/syswow64", "/windows/systemapps", "/windows/winsxs", "/system",
	}, func(dir string) bool { return strings.HasPrefix(p, dir+"/") })
}

// tooWide reports whether taking a folder for one game would take in homework,
// or the desktop itself.
func tooWide(dir string) bool {
	dir = strings.TrimSuffix(rootless(dir), "/")
	for _, pattern := range []string{
		"", "/usr", "/usr/bin", "/usr/lib", "/usr/libexec", "/usr/local", "/usr/local/bin", "/usr/sbin", "/usr/share",
		"/bin", "/lib", "/opt", "/snap", "/var", "/home", "/home/*", "/root", "/applications", "/system", "/library",
		"/windows", "/windows/*", "/program files", "/program files (x86)", "/program files/windowsapps", "/programdata",
		"/users", "/users/*", "/users/*/appdata", "/users/*/appdata/*",
	} {
		if ok, _ := path.Match(pattern, dir); ok {
			return true
		}
	}
	return false
}

// updated reports whether two paths are one program in two versions: they
// differ in a single folder, and there only after the leading word.
func updated(a, b string) bool {
	if path.Base(fold(a)) != path.Base(fold(b)) {
		return false
	}
	as, bs := strings.Split(fold(a), "/"), strings.Split(fold(b), "/")
	if len(as) != len(bs) {
		return false
	}
	differing := 0
	for i := range as {
		if as[i] == bs[i] {
			continue
		}
		if leadingWord(as[i]) != leadingWord(bs[i]) || !strings.ContainsAny(as[i]+bs[i], "0123456789") {
			return false
		}
		differing++
	}
	return differing == 1
}

func leadingWord(s string) string {
	if i := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }); i >= 0 {
		return s[:i]
	}
	return s
}

// sizeOf is zero for anything but a regular file: opening a pipe would hang.
func sizeOf(p string) int64 {
	info, err := os.Stat(p)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}
