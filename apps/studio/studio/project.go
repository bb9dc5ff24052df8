package studio

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
)

// A project is kept in two files, each replaced whole. The team's work changes
// only work.json; build.json, the last good build, changes only at publish.
type project struct {
	dir string
	work
	built *version // nil until the first publish
}

type work struct {
	Format    int                 `json:"format"`
	Blueprint blueprint.Blueprint `json:"blueprint"`
	Repairs   []string            `json:"repairs,omitempty"`
	Draft     site.Files          `json:"draft,omitempty"`     // as the coders wrote them
	Checked   site.Files          `json:"checked,omitempty"`   // as they last passed the hard rules
	Installed string              `json:"installed,omitempty"` // the id that its app was installed as
	Opened    time.Time           `json:"opened"`
}

// A version is all the sources of a project at one time.
type version struct {
	Blueprint blueprint.Blueprint `json:"blueprint"`
	Files     site.Files          `json:"files"`
}

const (
	format    = 1
	workFile  = "work.json"
	buildFile = "build.json"
	maxSource = 256 << 10
	maxFiles  = 200
)

var errNoProject = errors.New("there is no project yet; call analyze_project_requirement first")

func newProject(root string) *project {
	return &project{dir: filepath.Join(root, strings.ToLower(rand.Text()[:10]))}
}

// projects returns those that can be read, the current one first.
func projects(root string) (all []*project, err error) {
	entries, _ := os.ReadDir(root) // there are none until the folder exists
	for _, entry := range entries {
		p := &project{dir: filepath.Join(root, entry.Name())}
		if fault := p.load(); fault != nil {
			err = errors.Join(err, fault)
		} else if p.Format > 0 {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b *project) int { return b.Opened.Compare(a.Opened) })
	return all, err
}

func (p *project) id() string { return filepath.Base(p.dir) }

func (p *project) load() error {
	for name, into := range map[string]any{workFile: &p.work, buildFile: &p.built} {
		data, err := os.ReadFile(filepath.Join(p.dir, name))
		if err == nil {
			err = json.Unmarshal(data, into)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w", filepath.Join(p.dir, name), err)
		}
	}
	if p.Format > format {
		return fmt.Errorf("%s was written by a newer AgentForge; install that release to open it", p.dir)
	}
	return nil
}

// save stores the work, and makes this the current project.
func (p *project) save() error {
	p.Format, p.Opened = format, time.Now()
	return p.replace(workFile, p.work)
}

// replace writes a file whole or not at all.
func (p *project) replace(name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	path := filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(p.dir, 0o700), os.WriteFile(path+".new", data, 0o600)); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// with returns the last good build's files, with each layer laid over them.
func (p *project) with(layers ...site.Files) site.Files {
	files := site.Files{}
	if p.built != nil && p.built.Blueprint.Brief.Kind == p.Blueprint.Brief.Kind {
		maps.Copy(files, p.built.Files)
	}
	for _, layer := range layers {
		maps.Copy(files, layer)
	}
	return files
}

// shown is what the preview shows: the work that has passed its checks, or else the last good build.
func (p *project) shown() *version {
	if len(p.Checked) > 0 {
		return &version{p.Blueprint, p.with(p.Checked)}
	}
	return p.built
}

// An app may hold no mcp.json: generated code runs only in a sandbox.
var sourcePaths = map[blueprint.Kind]*regexp.Regexp{
	blueprint.WebSite: regexp.MustCompile(`^src/([\w-]+/)*[\w-]+\.(tsx|ts|css)$`),
	blueprint.App:     regexp.MustCompile(`^(app\.toml|prompt\.md|evals/[\w-]+\.toml|skills/[\w-]+/SKILL\.md)$`),
}

func (p *project) write(path, text string) error {
	kind, files := p.Blueprint.Brief.Kind, p.with(p.Draft)
	twin := slices.ContainsFunc(append(slices.Collect(maps.Keys(files)), site.Entry, site.Base), func(other string) bool {
		return strings.EqualFold(other, path) && (other != path || path == site.Entry || path == site.Base)
	})
	switch _, exists := files[path]; {
	case !sourcePaths[kind].MatchString(path):
		return fmt.Errorf("%s is not a file that this %s may have; the paths are %s", path, kind, sourcePaths[kind])
	case twin:
		return fmt.Errorf("%s is written by the studio, or differs from another file only in case", path)
	case len(text) > maxSource || !exists && len(files) >= maxFiles:
		return fmt.Errorf("a project holds at most %d files of %d KiB each", maxFiles, maxSource>>10)
	}
	p.Draft = merged(p.Draft, site.Files{path: text})
	return p.save()
}

func merged(under, over site.Files) site.Files {
	all := site.Files{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// unpack writes files under dir.
func unpack(dir string, files site.Files) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
