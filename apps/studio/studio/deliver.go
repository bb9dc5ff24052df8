package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"agentforge/apps"
	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

func (s *studio) lastBuild() (version, error) {
	p, err := s.current()
	if err != nil {
		return version{}, err
	}
	if p.built == nil {
		return version{}, say("Nothing has been built yet. Press “Build it” first.")
	}
	return *p.built, nil
}

type exported struct {
	Path string `json:"path"`
	contract.Screen
}

// export writes the last good build into a new folder, so it overwrites nothing.
func (s *studio) export(_ context.Context, c toolset.Call, args struct{ Folder string }) (toolset.Reply, error) {
	v, err := s.lastBuild()
	if err != nil {
		return toolset.Reply{}, err
	}
	if info, err := os.Stat(args.Folder); err != nil || !info.IsDir() || !filepath.IsAbs(args.Folder) {
		return toolset.Reply{}, say("${folder} is not a folder. Give the whole path of one that exists.", "folder", args.Folder)
	}
	dir, err := newFolder(args.Folder, apps.Slug(v.Blueprint.Brief.ProjectTitle))
	if err != nil {
		return toolset.Reply{}, err
	}
	if v.Blueprint.Brief.Kind == blueprint.App {
		err = unpack(dir, v.Files)
	} else {
		static, buildErr := site.Build(v.Blueprint, v.Files)
		project, projectErr := site.Project(v.Blueprint, v.Files)
		err = errors.Join(buildErr, projectErr, unpack(filepath.Join(dir, "site"), static), unpack(filepath.Join(dir, "project"), project))
	}
	said := c.Tell(say("Exported to ${folder}", "folder", dir))
	return toolset.Reply{Text: said, Data: exported{dir, contract.Screen{Message: said}}}, err
}

func newFolder(parent, name string) (string, error) {
	dir := filepath.Join(parent, name)
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		dir = filepath.Join(parent, fmt.Sprint(name, "-", n))
	}
}

// install installs the app that was built, and opens it in a process of its own.
func (s *studio) install(ctx context.Context, c toolset.Call, _ struct{}) (toolset.Reply, error) {
	v, err := s.lastBuild()
	if err != nil {
		return toolset.Reply{}, err
	}
	var manifest struct{ Name string }
	if _, err := toml.Decode(v.Files[apps.ManifestFile], &manifest); err != nil || manifest.Name == "" {
		return toolset.Reply{}, errors.New("this project is not an app; export it instead")
	}
	id := apps.Slug(manifest.Name)
	if err := s.claim(ctx, id); err != nil {
		return toolset.Reply{}, err
	}
	if _, err := s.onFolder(ctx, v.Files, "install"); err != nil {
		return toolset.Reply{}, err
	}
	window := exec.Command(s.program, "run", id) // it outlives this call, and the studio
	if err := window.Start(); err != nil {
		return toolset.Reply{}, err
	}
	go window.Wait() //nolint:errcheck // only to reap it
	said := c.Tell(say("${name} is installed, and is opening.", "name", manifest.Name))
	return toolset.Reply{Text: said, Data: contract.Screen{Message: said}}, nil
}

// claim makes id the current project's, unless another app has it: installing would replace that one.
func (s *studio) claim(ctx context.Context, id string) error {
	_, err := s.edit(func(p *project) error {
		if p.Installed == id {
			return nil
		}
		list, err := exec.CommandContext(ctx, s.program, "list", "--json").Output()
		if len(list) == 0 { // a broken app fails the command, and the rest are still listed
			return err
		}
		for line := range bytes.Lines(list) {
			var app struct{ ID string }
			if err := json.Unmarshal(line, &app); err != nil {
				return err
			}
			if app.ID == id {
				return say("Another app is already called ${name}. Ask for this one to be renamed.", "name", id)
			}
		}
		p.Installed = id
		return p.save()
	})
	return err
}
