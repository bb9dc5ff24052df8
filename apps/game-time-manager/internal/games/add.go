package games

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"agentforge/internal/phrase"
)

// FromPath describes a game that a parent adds by its program, or by the
// folder it is installed in. An empty name is taken from the path.
func FromPath(name, path string) (Game, error) { return fromPath(name, path, false) }

// ForSchool is [FromPath] for a program that is for school, which may well be an everyday tool.
func ForSchool(name, path string) (Game, error) { return fromPath(name, path, true) }

func fromPath(name, path string, school bool) (Game, error) {
	path = strings.Trim(strings.TrimSpace(path), `"`) // Explorer's "Copy as path" adds quotes
	if !filepath.IsAbs(path) {
		return Game{}, phrase.New("“${path}” is not a full path. Browse to the game's program, or pick it from what is running.", "path", path)
	}
	path = filepath.Clean(path)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Game{}, phrase.New("${path} does not exist. Browse to the game's program, or pick it from what is running.", "path", path)
	} else if err != nil {
		return Game{}, phrase.New("The game's program cannot be read (${why}).", "why", err.Error())
	}
	if name = strings.TrimSpace(name); name == "" {
		name = title(path)
	}
	g := Game{ID: "added-" + slug(name), Name: name, Source: Added}
	target := resolve(path)
	if info.IsDir() {
		return g.inFolder(target)
	}
	if err := checkProgram(target, info, school); err != nil {
		return Game{}, err
	}
	g.Paths = []string{target}
	if file := fingerprint(target); file != (Fingerprint{}) && !school { // a file that is much like it must not be free too
		g.Files = []Fingerprint{file}
	}
	g.Start = startFile(runtime.GOOS, path)
	return g, nil
}

func (g Game) inFolder(dir string) (Game, error) {
	if tooWide(dir) {
		return Game{}, phrase.New("${path} holds much more than one game. Choose the game's own folder or its program.", "path", dir)
	}
	g.Folders = []string{dir}
	if strings.HasSuffix(dir, ".app") {
		g.Start.Command = []string{"/usr/bin/open", dir}
	}
	return g, nil
}

func checkProgram(path string, info fs.FileInfo, school bool) error {
	c, name, ext := readCatalogue(), stem(path), strings.ToLower(filepath.Ext(path))
	runnable := ext == ".exe" || ext == ".jar" || isBatch(path) || info.Mode()&0o111 != 0
	// A script with a tool's name starts that tool. A compiled program may only have borrowed the name.
	if isNative(path) && c.hasToolsName(path) && !c.isTool(path) && !c.isHelper(path) && !isInterpreter(name) {
		name = ""
	}
	switch {
	case ext == ".lnk" || ext == ".url" || ext == ".desktop":
		return phrase.New("${path} is a shortcut. Start the game, then pick it from what is running.", "path", path)
	case slices.Contains(c.Launchers, name):
		return phrase.New("${path} is a launcher, which is not play. Add the games it starts instead.", "path", path)
	case slices.Contains(c.Browsers, name):
		return phrase.New("${path} is a web browser, and closing it would close homework too. Add the game's web address instead.", "path", path)
	case slices.Contains(c.Everyday, name) && !school || isInterpreter(name) || isWine(name):
		return phrase.New("${path} is used for much else than games. Start the game, then pick it from what is running.", "path", path)
	case !info.Mode().IsRegular() || !runnable:
		return phrase.New("${path} is not a program. Start the game, then pick it from what is running.", "path", path)
	}
	return nil
}

func startFile(goos, path string) Start {
	start := Start{Command: []string{path}, Dir: filepath.Dir(path)}
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case ext == ".jar":
		start.Command = []string{"java", "-jar", path}
	case ext == ".exe" && goos != "windows":
		start.Command = []string{"wine", path}
	}
	return start
}

// FromURL describes a browser game. Its name is also looked for in the window
// titles of other browsers, unless it is too short to mean much there.
func FromURL(name, address string) (Game, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || strings.Trim(u.Hostname(), ".") == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return Game{}, phrase.New("“${address}” is not a web address. Copy it from the browser's address bar.", "address", address)
	}
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	if name = strings.TrimSpace(name); name == "" {
		name = host
	}
	g := Game{ID: "web-" + slug(name), Name: name, Source: Web, Start: Start{Page: u.String()}}
	g.Sites = []string{host + strings.TrimSuffix(u.Path, "/")}
	if len(name) >= 5 {
		g.Titles = []string{name}
	}
	return g, nil
}

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsSymbol(r)
	}), "-")
}
