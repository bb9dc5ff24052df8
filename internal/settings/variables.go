package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentforge/internal/dotenv"
	"agentforge/internal/home"
	"agentforge/internal/phrase"
)

const maxDotenv = 64 << 10

// variables are kept apart from the process's environment, which every server
// and game that the host starts would inherit.
type variables struct {
	process     func(string) string
	named, home map[string]string
}

// Getenv returns a variable from the environment, the file that the user named
// or the home's .env: the first that sets it. The current folder's .env has no
// say, since whoever made that folder could send the conversation anywhere.
func (s *Settings) Getenv(name string) string {
	return strings.TrimSpace(cmp.Or(s.vars.inherited(name), s.vars.named[name], s.vars.home[name]))
}

// LookupEnv is [Settings.Getenv] in the form of [os.LookupEnv].
func (s *Settings) LookupEnv(name string) (string, bool) {
	value := s.Getenv(name)
	return value, value != ""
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

// fromNamed reports whether the file that the user named decides a variable.
func (v variables) fromNamed(name string) bool {
	return v.inherited(name) == "" && v.named[name] != "" && v.named[name] != v.home[name]
}

func readVariables(h home.Home) (variables, error) {
	named, namedErr := readNamed(h.EnvFile)
	own, ownErr := readOwn(filepath.Join(h.Config, ".env"))
	return variables{os.Getenv, named, own}, cmp.Or(namedErr, ownErr)
}

// FindHome is [home.Find] for a command that may have been given a file of
// variables, which may name the home too. That one variable is exported,
// because child processes must share the home.
func FindHome(envFile string) (home.Home, error) {
	if envFile == "" {
		return home.Find()
	}
	vars, err := readNamed(envFile)
	if err != nil {
		return home.Home{}, err
	}
	if envFile, err = filepath.Abs(envFile); err != nil {
		return home.Home{}, err
	}
	if dir := vars[home.Var]; dir != "" && os.Getenv(home.Var) == "" {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(envFile), dir)
		}
		if err := os.Setenv(home.Var, dir); err != nil {
			return home.Home{}, err
		}
	}
	h, err := home.Find()
	h.EnvFile = envFile
	return h, err
}

func readNamed(path string) (map[string]string, error) {
	if path == "" {
		return nil, nil
	}
	// It is read again whenever the settings change, and a pipe would be empty by then.
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, phrase.Errorf("--env-file: there is no file %q", path)
	}
	return dotenv.Read(path, maxDotenv)
}

func readOwn(path string) (map[string]string, error) {
	// The home may be a Python project, which often has a folder of this name.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || err == nil && info.IsDir() {
		return nil, nil
	}
	return dotenv.Read(path, maxDotenv)
}
