package games

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// entryGames reads freedesktop.org desktop entries. A hidden entry in the
// account's own folder does not cancel the system's, as it would in a menu:
// that would let a child take a game off the list.
func entryGames(dirs []string) ([]Game, error) {
	known := readCatalogue()
	var all []Game
	var errs []error
	for _, dir := range slices.Backward(dirs) {
		found, err := readEach(dir, ".desktop", known.entryGame)
		all, errs = append(all, found...), append(errs, err)
	}
	return all, errors.Join(errs...)
}

func (c catalogue) entryGame(file string, data []byte) (Game, error) {
	entry := parseEntry(string(data))
	categories := strings.Split(entry["Categories"], ";")
	if !slices.Contains(categories, "Game") || entry["Hidden"] == "true" || entry["NoDisplay"] == "true" {
		return Game{}, nil
	}
	command := splitExec(entry["Exec"])
	if entry["Name"] == "" || len(command) == 0 {
		return Game{}, errors.New("it has no Name and Exec")
	}
	id := strings.TrimSuffix(filepath.Base(file), ".desktop")
	g := Game{ID: "menu-" + slug(id), Name: entry["Name"], Source: Menu, Flatpak: entry["X-Flatpak"], Icon: entry["Icon"]}
	program, command := findProgram(command)
	g.Start = Start{Command: command, Dir: entry["Path"]}
	info, err := os.Stat(program)
	switch snap := entry["X-SnapInstanceName"]; {
	case slices.Contains(c.Launchers, strings.ToLower(id[strings.LastIndexAny(id, "._")+1:])) || id == "com.heroicgameslauncher.hgl":
		return Game{}, nil
	case g.Flatpak != "":
	case snap != "":
		g.Folders = []string{filepath.Join("/snap", snap)}
	case err != nil || checkProgram(program, info, false) != nil:
		return Game{}, nil //nolint:nilerr // a leftover entry, or a shortcut into a launcher or browser
	default:
		g.Paths = []string{program}
		g.Files = []Fingerprint{fingerprint(program)}
		// Distributions wrap many games in a script that runs a program of the same name.
		name := filepath.Base(program)
		g.Programs = []Program{{Names: []string{name, name + ".bin", name + ".real"}, In: []string{"/games/", "/" + fold(name) + "/"}}}
	}
	return g, nil
}

func parseEntry(text string) map[string]string {
	entry, inMain := map[string]string{}, false
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			inMain = line == "[Desktop Entry]"
		} else if key, value, ok := strings.Cut(line, "="); ok && inMain {
			entry[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return entry
}

// splitExec splits an Exec line into arguments, without the placeholders for files.
func splitExec(line string) []string {
	var args []string
	var arg strings.Builder
	quoted, escaped := false, false
	for _, r := range strings.NewReplacer(`\\`, `\`, `\s`, " ").Replace(line) + " " {
		switch {
		case escaped:
			arg.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case r != ' ' || quoted:
			arg.WriteRune(r)
		case arg.Len() > 0:
			if s := arg.String(); (len(s) != 2 || s[0] != '%') && !strings.HasPrefix(s, "@@") {
				args = append(args, strings.ReplaceAll(s, "%%", "%"))
			}
			arg.Reset()
		}
	}
	return args
}

// programDirs stand in for PATH, which lacks the games folders in a service and in some sessions.
var programDirs = []string{"/usr/local/bin", "/usr/bin", "/usr/local/games", "/usr/games"}

// findProgram returns the file that a command runs, looking past env and
// interpreters, and the command with a bare name spelt out as that file's path.
func findProgram(command []string) (program string, start []string) {
	i := slices.IndexFunc(command, func(arg string) bool { return stem(arg) != "env" && !strings.Contains(arg, "=") })
	if i < 0 {
		return "", command
	}
	name := command[i]
	if isInterpreter(stem(name)) {
		return script(command[i:], func() string { return "/" }), command
	}
	if filepath.IsAbs(name) {
		return resolve(name), command
	}
	for _, dir := range programDirs {
		if file := filepath.Join(dir, name); sizeOf(file) > 0 {
			return resolve(file), slices.Concat(command[:i], []string{file}, command[i+1:])
		}
	}
	return "", command
}
