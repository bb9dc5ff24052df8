package games

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// A sighting is everything the OS says about a process. It lives only while
// the process is matched, because arguments can hold a live access token.
type sighting struct {
	Process
	exe     string // as [probe] gives it
	image   string // where the program's bytes can be read
	args    []string
	flatpak string
}

// identify fills in which game a process is, if any. The surest sign wins, so
// a parent's own entry beats a catalogue entry for the same program.
func (c catalogue) identify(s sighting) Process {
	p, name := s.Process, stem(s.Path)
	if slices.Contains(c.Launchers, name) {
		return p
	}
	size := int64(0)
	if !isSystem(s.Path) {
		size = sizeOf(s.image)
	}
	for _, is := range []func(Game) bool{
		func(g Game) bool { return g.Source == Added && slices.ContainsFunc(g.Paths, s.isFile) },
		func(g Game) bool { return slices.ContainsFunc(g.Paths, s.isFile) },
		func(g Game) bool { return slices.ContainsFunc(g.Programs, s.isProgram) },
		s.isInstalledAs,
		func(g Game) bool { return s.isCopyOf(g, size) },
		func(g Game) bool {
			return slices.ContainsFunc(g.Paths, func(old string) bool { return updated(old, s.Path) })
		},
	} {
		if i := slices.IndexFunc(c.Games, is); i >= 0 {
			return c.describe(s, c.Games[i])
		}
	}
	p.Unknown = s.Path != "" && !isSystem(s.Path) && !isInterpreter(name) && !isWine(name) &&
		!slices.Contains(c.Everyday, name) && !slices.Contains(c.Browsers, name)
	return p
}

func (c catalogue) describe(s sighting, g Game) Process {
	p := s.Process
	p.Game = g.ID
	own := slices.ContainsFunc(g.Paths, s.isFile)
	for _, prog := range g.Programs {
		p.Standby = p.Standby || prog.Standby != "" && s.hasArg(prog.Standby)
		// A program known by its arguments, such as java, is not the game's own.
		own = own || len(prog.Args) == 0 && s.isProgram(prog)
	}
	if own && !isInterpreter(stem(s.Path)) {
		p.File = fingerprint(s.image)
	}
	return p
}

func (s sighting) isFile(p string) bool { return len(p) == len(s.Path) && fold(p) == fold(s.Path) }

func (s sighting) isProgram(prog Program) bool {
	dir, base := path.Split(fold(s.Path))
	named := func(name string) bool {
		if strings.HasSuffix(name, ".app") {
			return strings.HasSuffix(dir, "/"+fold(name)+"/contents/macos/")
		}
		return strings.EqualFold(name, base)
	}
	in := func(part string) bool { return strings.Contains(dir, part) }
	return slices.ContainsFunc(prog.Names, named) &&
		(len(prog.Args) == 0 || slices.ContainsFunc(prog.Args, s.hasArg)) &&
		(len(prog.In) == 0 || slices.ContainsFunc(prog.In, in))
}

// hasArg compares whole arguments: an IDE that is building a Minecraft mod has
// the same words inside its class path.
func (s sighting) hasArg(want string) bool {
	return slices.ContainsFunc(s.args, func(arg string) bool { return strings.EqualFold(arg, want) })
}

func (s sighting) isInstalledAs(g Game) bool {
	switch {
	case g.Flatpak != "" && g.Flatpak == s.flatpak:
		return true
	case g.SteamID != "" && s.hasArg("SteamLaunch") && stem(s.Path) == "reaper":
		// Steam's wrapper on Linux lives as long as the game, and also runs its installers.
		return s.hasArg("AppId="+g.SteamID) && !s.hasArg("Install=1")
	}
	return slices.ContainsFunc(g.Folders, func(dir string) bool { return inside(s.Path, dir) })
}

// isCopyOf reads the file only when its size already agrees.
func (s sighting) isCopyOf(g Game, size int64) bool {
	return size > 0 && slices.ContainsFunc(g.Files, func(f Fingerprint) bool {
		return f.Size == size && f == fingerprint(s.image)
	})
}

// AtURL returns the id of the game at a web address, or "". The most specific
// site wins, so one game on a portal can have a rule of its own.
func AtURL(games []Game, address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	id, longest := "", 0
	for _, g := range games {
		for _, site := range g.Sites {
			if len(site) >= longest && onSite(u, site) {
				id, longest = g.ID, len(site)
			}
		}
	}
	return id
}

func onSite(u *url.URL, site string) bool {
	host, prefix, _ := strings.Cut(site, "/")
	have := strings.ToLower(u.Host)
	return (have == host || strings.HasSuffix(have, "."+host)) &&
		(prefix == "" || strings.HasPrefix(u.Path+"/", "/"+prefix+"/"))
}

// InTitle returns the id of the game that a browser window's title names, or
// "". Searches, videos and articles about a game are not play.
func InTitle(games []Game, windowTitle string) string {
	windowTitle = strings.ToLower(windowTitle)
	has := func(phrase string) bool { return strings.Contains(windowTitle, strings.ToLower(phrase)) }
	if slices.ContainsFunc([]string{"youtube", "twitch", "bilibili", "wiki", "reddit", " search", "- bing", "duckduckgo", "google docs", "搜索"}, has) {
		return ""
	}
	for _, g := range games {
		if slices.ContainsFunc(g.Titles, func(phrase string) bool { return hasWords(windowTitle, strings.ToLower(phrase)) }) {
			return g.ID
		}
	}
	return ""
}

// hasWords finds a phrase that is not part of a longer Latin word.
func hasWords(text, phrase string) bool {
	before, after, found := strings.Cut(" "+text+" ", phrase)
	if !found || before == "" || after == "" {
		return false
	}
	isLetter := func(b byte) bool { return 'a' <= b && b <= 'z' }
	return !isLetter(before[len(before)-1]) && !isLetter(after[0]) || hasWords(after, phrase)
}

// Browsers returns a test for whether a program is a web browser.
func Browsers() func(program string) bool {
	names := readCatalogue().Browsers
	return func(program string) bool { return slices.Contains(names, stem(program)) }
}
