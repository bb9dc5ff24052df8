package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"

	"github.com/BurntSushi/toml"

	"agentforge/apps"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

type installArgs struct {
	Project string `json:"project" about:"A project's id; by default, this conversation's own"`
}

// install installs the app that is kept. It replaces only this project's own
// earlier copy, and asks first if someone has edited that.
func (s *studio) install(ctx context.Context, c serverkit.Call, args installArgs) (serverkit.Plan, error) {
	p, err := s.builtProject(c, args.Project)
	if err != nil {
		return serverkit.Plan{}, err
	}
	var manifest struct{ Name string }
	if _, err := toml.Decode(p.built.Files[apps.ManifestFile], &manifest); err != nil || manifest.Name == "" {
		return serverkit.Plan{}, errors.New("this project is not an app; export it instead")
	}
	name, id := manifest.Name, apps.Slug(manifest.Name)
	dir, taken, err := s.installedAt(ctx, id)
	if err != nil {
		return serverkit.Plan{}, err
	}
	if taken && p.Installed != id {
		return serverkit.Plan{}, say("Another app is already called ${name}. Ask for this one to be renamed.", "name", id)
	}
	plan := serverkit.Plan{
		Summary: say("Install ${name} and open it?", "name", name),
		Apply:   func() (serverkit.Reply, error) { return s.installAndOpen(ctx, c, p, name) },
	}
	if taken && !holds(dir, p.built.Files) && (p.InstalledFiles == nil || !holds(dir, p.InstalledFiles)) {
		plan.Summary = say("The installed ${name} may have been edited outside Studio. Replace it, and lose those edits?", "name", name)
		plan.Verb, plan.Confirm, plan.Permanent = say("Replace it"), true, true
	}
	return plan, nil
}

// installAndOpen opens the app in a process of its own.
func (s *studio) installAndOpen(ctx context.Context, c serverkit.Call, p *project, name string) (serverkit.Reply, error) {
	if _, err := s.onFolder(ctx, p.built.Files, "install"); err != nil {
		return serverkit.Reply{}, err
	}
	p.Installed, p.InstalledFiles = apps.Slug(name), p.built.Files
	if err := s.store(c, p); err != nil {
		return serverkit.Reply{}, err
	}
	window := exec.Command(s.program, "run", p.Installed) // it outlives this call, and the studio
	if err := window.Start(); err != nil {
		return serverkit.Reply{}, err
	}
	go window.Wait() //nolint:errcheck // only to reap it
	said := c.Say("${name} is installed, and is opening.", "name", name)
	return serverkit.Reply{Text: said, Data: contract.Screen{Message: said}}, nil
}

// installedAt reports whether an app has this id, and its folder.
func (s *studio) installedAt(ctx context.Context, id string) (dir string, found bool, err error) {
	list, err := exec.CommandContext(ctx, s.program, "list", "--json").Output()
	if len(list) == 0 { // a broken app fails the command, and the rest are still listed
		return "", false, err
	}
	for line := range bytes.Lines(list) {
		var app struct{ ID, Dir string }
		if err := json.Unmarshal(line, &app); err != nil || app.ID == id {
			return app.Dir, err == nil, err
		}
	}
	return "", false, nil
}
