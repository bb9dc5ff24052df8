package games

import (
	_ "embed"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

//go:embed signs.json
var signsFile []byte

// A signBook says what games and other programs look like on a disk. Its
// patterns are lower-case, and those for programs leave out ".exe".
type signBook struct {
	Signs       []sign              // the first that fits wins
	Emulators   map[string][]string // their programs, by name
	Helpers     []string            // programs that come with a game, and are not play
	Editors     []string            // programs that have an engine's files, and are not play
	Plumbing    []string            // parts of the paths of launchers' own programs
	Storefronts []string            // launchers that Lutris lists as if they were games
	Runtimes    string              // files beside a program that many unrelated apps share
	Documents   string              // files that show a folder to be a person's, not a game's
	Shared      []string            // folders that hold unrelated things
	Inner       []string            // folders in which a game keeps its programs
	Plain       []string            // names that tell no game from another
	Installs    []install
}

// A sign is what an engine or a store leaves with a game. All that it sets must hold.
type sign struct {
	Name     string
	Programs []string // the program has one of these names
	Files    []string // each is in the game's folder; {name} is the program's name
	Holds    []string // the first file, or else the program, is an archive with one of these
	Pack     bool     // the program ends in a Godot pack
	Up       int      // the game's folder may be this far above the program's
	Through  bool     // but only where the program is in an inner folder

	Whole  bool // a store's mark, which says that the whole folder is one game
	Player bool // the program is the same in many games, and the first file is what differs
}

var signs = sync.OnceValue(func() (b signBook) {
	if err := json.Unmarshal(signsFile, &b); err != nil {
		panic("signs.json: " + err.Error()) // embedded, and read by every test
	}
	return b
})

// A trace is a sign as it was found.
type trace struct {
	sign
	root string // the game's folder
	file string // the first of the sign's files
}

// traceOf looks for the signs of a game around a program.
func traceOf(program string) (trace, bool) { return traceAmong(signs().Signs, program) }

func traceAmong(all []sign, program string) (trace, bool) {
	if !filepath.IsAbs(program) {
		return trace{}, false
	}
	l := listing{}
	roots := l.rootsOf(program)
	for _, s := range all {
		if len(s.Programs) > 0 && !fits(s.Programs, stem(program)) || s.Pack && !endsInPack(program) {
			continue
		}
		for up, root := range roots[:min(s.Up+1, len(roots))] {
			if up > 0 && s.Through && !fits(signs().Inner, stem(roots[0])) {
				break
			}
			if file, ok := l.shows(s, root, program); ok && (s.own() || !l.crowded(root)) {
				return trace{s, root, file}, true
			}
		}
	}
	return trace{}, false
}

// own reports whether a sign points at one program, whatever else is in its folder.
func (s sign) own() bool {
	named := func(patterns string) bool {
		return !slices.ContainsFunc(strings.Split(patterns, "|"), func(p string) bool { return !strings.Contains(p, "{name}") })
	}
	return len(s.Files) == 0 || slices.ContainsFunc(s.Files, named)
}

// rootsOf returns a program's folder and those above it, as far as the first that is shared.
func (l listing) rootsOf(program string) []string {
	roots := []string{filepath.Dir(program)}
	for dir := roots[0]; len(roots) < 5 && !shared(dir); {
		dir = filepath.Dir(dir)
		roots = append(roots, dir)
	}
	return roots
}

func (l listing) shows(s sign, root, program string) (first string, ok bool) {
	dirs := []string{root}
	if strings.HasSuffix(fold(root), ".app/contents/macos") {
		dirs = append(dirs, filepath.Join(root, "..", "Resources"), filepath.Join(root, "..", "Frameworks"))
	}
	name := strings.NewReplacer("*", "?", "[", "?", "|", "?").Replace(strings.ToLower(bare(program)))
	for i, patterns := range s.Files {
		file := ""
		for _, dir := range dirs {
			if file == "" {
				file = l.find(dir, strings.ReplaceAll(patterns, "{name}", name))
			}
		}
		if file == "" {
			return "", false
		} else if i == 0 {
			first = file
		}
	}
	archive := first
	if archive == "" {
		archive = program
	}
	return first, len(s.Holds) == 0 || holds(archive, s.Holds)
}

// bare is a program's file name without the ending that its engine gave it.
func bare(program string) string {
	name := title(program)
	if ext := path.Ext(name); slices.Contains([]string{".x86", ".x86_32", ".x64", ".amd64", ".arm64", ".64", ".32", ".bin", ".love", ".py"}, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// endsInPack looks for the mark with which Godot ends a pack that it puts inside a program.
func endsInPack(program string) bool {
	const mark = "GDPC"
	f, size, err := open(program)
	if err != nil {
		return false
	}
	defer f.Close()
	end := make([]byte, len(mark))
	_, err = f.ReadAt(end, size-int64(len(mark)))
	return err == nil && string(end) == mark
}

// shared reports whether a folder's name says that it holds unrelated things.
func shared(dir string) bool {
	parent := filepath.Dir(dir)
	return tooWide(dir) || parent == dir || fits(signs().Shared, stem(dir)) ||
		stem(dir) == "bin" && (tooWide(parent) || stem(parent) == ".local") ||
		fits([]string{"/media/*", "/media/*/*", "/run/media/*/*", "/mnt", "/mnt/*", "/volumes/*"}, fold(dir))
}

// crowded is [shared], and also true of any folder in which a person keeps their work.
func (l listing) crowded(dir string) bool {
	documents, kinds := 0, strings.Split(signs().Documents, "|")
	for _, name := range l.names(dir) {
		if fits(kinds, strings.ToLower(name)) {
			documents++
		}
	}
	return documents > 1 || shared(dir) // one may be a game's manual
}

// emulator returns the name of the emulator that a program is, or "".
func emulator(program string) string {
	for name, programs := range signs().Emulators {
		if fits(programs, strings.ToLower(bare(program))) {
			return name
		}
	}
	return ""
}
