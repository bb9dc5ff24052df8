// Package check validates an app folder, or one of its files, by the same code
// that would load it. It starts nothing and reaches no network.
package check

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentforge/agent/skill"
	"agentforge/apps"
	"agentforge/internal/card"
	"agentforge/internal/scenario"
	"agentforge/internal/textfile"
	"agentforge/internal/tomlfile"
	"agentforge/mcpx"
)

const configFile = "mcp.json"

// A Report is what a check found. With no Faults, it passed.
type Report struct {
	Subject  string   // what was checked, such as `app "Reading Log"`
	Servers  []string // each as "name: what it runs"
	Warnings []string
	Faults   []string
}

func (r *Report) fail(errs ...error) { r.Faults = append(r.Faults, flatten(errs)...) }
func (r *Report) warn(errs ...error) { r.Warnings = append(r.Warnings, flatten(errs)...) }

// flatten gives each of the errors that were joined its own entry.
func flatten(errs []error) (lines []string) {
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			lines = append(lines, flatten(joined.Unwrap())...)
		} else if err != nil {
			lines = append(lines, err.Error())
		}
	}
	return lines
}

// Path checks an app folder, a skill's folder, an mcp.json, a card, a SKILL.md
// or an eval. Builtins names the servers that mcp.json may use; nil allows any.
func Path(path string, builtins []string) (r Report) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.fail(fmt.Errorf("there is no file or folder %q", path))
	case err != nil:
		r.fail(err)
	case strings.EqualFold(info.Name(), apps.ManifestFile):
		return Path(filepath.Dir(path), builtins)
	case !info.IsDir():
		r.file(path, builtins)
	case !exists(path, apps.ManifestFile) && exists(path, skill.File):
		r.file(filepath.Join(path, skill.File), builtins)
	default:
		app, err := apps.LoadDir(path)
		if err == nil {
			return App(app, builtins)
		}
		r.fail(err)
	}
	return r
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// App checks all that loading an app has not.
func App(app *apps.App, builtins []string) Report {
	r := Report{Subject: fmt.Sprintf("app %q", app.Name)}
	faults, warnings := app.Lint()
	r.fail(faults...)
	r.warn(warnings...)

	// With no mcp.json, data is empty, which is a config with no servers.
	if data, err := textfile.ReadFS(app.FS, configFile, textfile.MaxConfig); err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.fail(err)
	} else if servers, ok := r.config(configFile, data, builtins); ok {
		faults, warnings := app.LintServers(servers)
		r.fail(faults...)
		r.warn(warnings...)
	}
	r.skills(app.FS)
	_, err := scenario.LoadAll(app.FS)
	r.fail(err)
	return r
}

// cardLike tells a card from an mcp.json, even when it does not parse.
var cardLike = regexp.MustCompile(`(?i)"(AdaptiveCard|TextBlock)"|"(body|actions)"\s*:\s*\[`)

func (r *Report) file(path string, builtins []string) {
	ext, limit := strings.ToLower(filepath.Ext(path)), int64(card.MaxBytes)
	if ext == ".md" || ext == ".toml" {
		limit = textfile.MaxConfig
	}
	data, err := textfile.Read(path, limit)
	switch {
	case err != nil:
	case len(bytes.TrimSpace(data)) == 0:
		err = errors.New(path + ": the file is empty")
	case ext == ".md":
		var s skill.Skill
		s, err = skill.Parse(path, data)
		r.Subject = fmt.Sprintf("skill %q", s.Name)
	case ext == ".toml":
		_, err = scenario.Parse(path, data)
		r.Subject = "eval"
	case cardLike.Match(data):
		r.card(path, data)
	case ext != ".json" && ext != ".jsonc":
		err = fmt.Errorf("%s: this is not an app folder, an mcp.json, a card, a SKILL.md or an eval", path)
	default:
		r.Subject = "MCP configuration"
		if _, ok := r.config(path, data, builtins); ok && len(r.Servers) == 0 {
			r.warn(errors.New(path + ": it lists no servers"))
		}
	}
	r.fail(err)
}

func (r *Report) card(path string, data []byte) {
	r.Subject = "card"
	_, warnings, err := card.Mend(data)
	if err != nil {
		r.fail(fmt.Errorf("%s: %w", path, err))
		return
	}
	for _, warning := range warnings {
		r.Warnings = append(r.Warnings, path+": "+warning)
	}
}

// config returns the names of an mcp.json's servers, if it parses.
func (r *Report) config(file string, data []byte, builtins []string) (names []string, ok bool) {
	config, err := mcpx.ParseConfig(file, data)
	if err != nil {
		r.fail(err)
		return nil, false
	}
	r.Warnings = append(r.Warnings, config.Warnings()...)
	for _, s := range config.Servers {
		line := s.Name + ": " + s.Target()
		if s.Builtin != "" {
			line += " (built in)"
		}
		if s.Disabled {
			line += " (disabled)"
		} else if s.Builtin != "" && builtins != nil && !slices.Contains(builtins, s.Builtin) {
			r.fail(fmt.Errorf("%s: server %q: there is no built-in server %q; %s", file, s.Name, s.Builtin, tomlfile.Hint(s.Builtin, builtins)))
		}
		names, r.Servers = append(names, s.Name), append(r.Servers, line)
	}
	return names, true
}

func (r *Report) skills(app fs.FS) {
	skills, err := skill.LoadAll(app)
	r.fail(err)
	for _, s := range skills {
		for _, rival := range s.Conflicts {
			if !slices.ContainsFunc(skills, func(t skill.Skill) bool { return strings.EqualFold(t.Name, rival) }) {
				r.warn(fmt.Errorf("skill %q conflicts with %q, which the app does not have", s.Name, rival))
			}
		}
	}
	loose, _ := fs.Glob(app, "skills/*.md") // the pattern is well formed
	for _, file := range loose {
		r.warn(fmt.Errorf("%s is not read; a skill is skills/NAME/%s", file, skill.File))
	}
}
