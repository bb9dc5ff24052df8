package games

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// What a game's script starts is the game. A script that lives through a scan
// is followed to its children. Most are gone within milliseconds, so a
// script's text is also read for the programs that it names.

// parentOf returns nil where the parent has gone, even if another process has its id.
func (s *Scanner) parentOf(e *entry) *entry {
	if parent := s.seen[e.parent]; parent != nil && parent != e && !parent.hidden && parent.Started <= e.Started {
		return parent
	}
	return nil
}

// inherit returns the game that started a process, or "". The process keeps it after its parent has gone.
func (s *Scanner) inherit(e *entry) string {
	if parent := s.parentOf(e); parent != nil && parent.Game != "" {
		// A game may open anything, and a script a manual in whatever app is installed for it.
		isApp := hasPart(e.Path, []string{"/program files", "/applications/"})
		if dir := filepath.Dir(parent.Path); isShell(stem(parent.exe)) && !isApp || inside(e.Path, dir) && !shared(dir) {
			e.heir = parent.Game
		}
	}
	is := func(g Game) bool { return g.ID == e.heir }
	_, found := s.found[e.heir]
	counted := e.heir != "" && (found || slices.ContainsFunc(s.known.Games, is))
	if !counted || !s.known.mayBeStarted(e.Path) || isSystem(e.Path) && !isInterpreter(stem(e.Path)) && emulator(e.Path) == "" {
		e.heir = ""
	}
	return e.heir
}

func isShell(name string) bool {
	return slices.Contains([]string{"sh", "dash", "bash", "zsh", "cmd"}, name)
}

// mayBeStarted goes by name alone: a browser that is wrongly left out is still put to the parent.
func (c catalogue) mayBeStarted(program string) bool {
	return !c.hasToolsName(program) && !isForWork(program)
}

// A starter is a game's script. It is zero for any other file.
type starter struct {
	dir   string   // "" if it is shared
	words []string // folded, and without its comments
}

func (s *Scanner) starter(file string) starter {
	st, ok := s.starters[file]
	if !ok {
		st = readStarter(file)
		s.starters[file] = st
	}
	return st
}

func readStarter(file string) (st starter) {
	first, _, _ := strings.Cut(head(file, 128), "\n")
	forShell := strings.HasPrefix(first, "#!") && slices.ContainsFunc(strings.Fields(first), func(word string) bool { return isShell(stem(word)) })
	if !forShell && !isBatch(file) && !strings.HasSuffix(file, ".sh") {
		return st
	}
	if dir := filepath.Dir(file); !(listing{}).crowded(dir) {
		st.dir = dir
	}
	for line := range strings.Lines(strings.ReplaceAll(fold(head(file, 64<<10)), "%~dp0", "/")) {
		if line = strings.TrimSpace(line); fits([]string{"#*", "::*", "rem *", "echo *"}, strings.ReplaceAll(line, "/", " ")) {
			continue
		}
		quoted := strings.Split(line, `"`)
		for i := 1; i < len(quoted); i += 2 {
			st.words = append(st.words, quoted[i]) // a name may have spaces
		}
		st.words = append(st.words, strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"';&|()=`", r) })...)
	}
	return st
}

// starts reports whether the script names a program, either inside its own
// folder or together with the program's folder.
func (st starter) starts(program string) bool {
	dir, base := path.Split(fold(program))
	dir = strings.TrimSuffix(dir, "/")
	if len(st.words) == 0 || isInterpreter(stem(program)) || isSystem(program) && shared(dir) {
		return false // the system's own commands are in every script
	}
	own := st.dir != "" && inside(program, st.dir)
	first, _, _ := strings.Cut(base, ".")
	named := func(word string) bool {
		// A script often ends the name with the processor's, or runs another script of that name that does.
		name, _, _ := strings.Cut(path.Base(word), ".")
		return path.Base(word) == base || own && first != "" && name == first && strings.Contains(word, "/")
	}
	placed := func(word string) bool {
		word = strings.TrimSuffix(strings.TrimSuffix(word, base), "/")
		for _, home := range []string{"~", "$home", "${home}"} {
			if rest, ok := strings.CutPrefix(word, home+"/"); ok {
				return strings.HasSuffix(dir, "/"+rest)
			}
		}
		return word == dir
	}
	return slices.ContainsFunc(st.words, named) && (own || slices.ContainsFunc(st.words, placed))
}
