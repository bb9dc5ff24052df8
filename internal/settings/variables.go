package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"agentforge/internal/home"
	"agentforge/internal/textfile"
)

const dotenv = ".env"

// variables are kept apart from the process's environment, which every server
// and game that the host starts would inherit.
type variables struct {
	process      func(string) string
	folder, home map[string]string
}

// Getenv returns a variable from the environment, the current folder's .env
// or the home's .env: the first that sets it.
func (s *Settings) Getenv(name string) string {
	return strings.TrimSpace(cmp.Or(s.vars.inherited(name), s.vars.folder[name], s.vars.home[name]))
}

// WithVariables returns a copy of s that sees these variables and no others.
func (s *Settings) WithVariables(vars map[string]string) *Settings {
	c := *s
	c.vars = variables{home: vars}
	return &c
}

func (v variables) inherited(name string) string {
	if v.process == nil {
		return ""
	}
	return v.process(name)
}

// fromFolder reports whether the current folder's .env decides a variable.
func (v variables) fromFolder(name string) bool {
	return v.inherited(name) == "" && v.folder[name] != "" && v.folder[name] != v.home[name]
}

func readVariables(h home.Home) (variables, error) {
	folder, folderErr := readDotenv(dotenv)
	own, ownErr := readDotenv(filepath.Join(h.Config, dotenv))
	return variables{os.Getenv, folder, own}, cmp.Or(folderErr, ownErr)
}

// FindHome is [home.Find], but the current folder's .env may name the home too.
// That one variable is exported, because child processes must share the home.
func FindHome() (home.Home, error) {
	vars, err := readDotenv(dotenv)
	if dir := vars[home.Var]; err == nil && dir != "" && os.Getenv(home.Var) == "" {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return home.Home{}, err
		}
		return home.At(abs), os.Setenv(home.Var, abs)
	}
	return home.Find()
}

func readDotenv(path string) (map[string]string, error) {
	// Python projects often have a folder of this name.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || err == nil && info.IsDir() {
		return nil, nil
	}
	data, err := textfile.Read(path, maxDotenv)
	if err != nil {
		return nil, err
	}
	vars, err := godotenv.UnmarshalBytes(data)
	if err != nil {
		// The library's message quotes the rest of the file, keys included.
		return nil, fmt.Errorf("%s:%d: write each line as NAME=value, and close any quotes", path, firstBadLine(data))
	}
	return vars, nil
}

const maxDotenv = 64 << 10

// firstBadLine returns the line after the longest start of data that parses.
func firstBadLine(data []byte) int {
	start, line := 0, 0
	end := 0
	for text := range bytes.Lines(data) {
		end += len(text)
		if _, err := godotenv.UnmarshalBytes(data[start:end]); err == nil {
			line += bytes.Count(data[start:end], []byte("\n"))
			start = end
		}
	}
	return line + 1
}
