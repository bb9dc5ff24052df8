package studio

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentforge/internal/atomicfile"
	"agentforge/mcpx/serverkit"
)

// A desk is what one conversation is working on. Callers outside any
// conversation, such as scripts, have none, and get the project last used.
type desk struct {
	Project string `json:"project"`
	// Building is the project of the team's latest run, which may go on after another has been opened.
	Building  string `json:"building,omitempty"`
	Previewed bool   `json:"previewed,omitempty"` // it has had a panel, which needs a new address after a restart
}

func (s *studio) deskFile(conversation string) string {
	return filepath.Join(s.dataDir, "conversations", fmt.Sprintf("%.10x.json", sha256.Sum256([]byte(conversation))))
}

func (s *studio) desk(conversation string) (d desk, err error) {
	return d, readJSON(s.deskFile(conversation), &d)
}

// arrange changes the caller's desk. The caller holds s.changing.
func (s *studio) arrange(c serverkit.Call, change func(*desk)) error {
	if c.Host.Conversation == "" {
		return nil
	}
	d, err := s.desk(c.Host.Conversation)
	if err != nil {
		return err
	}
	change(&d)
	return atomicfile.WriteJSON(s.deskFile(c.Host.Conversation), d)
}

// A finder picks the project that a call is about.
type finder func(serverkit.Call) (*project, error)

// named finds the project that a card or a script names or, with no id, the caller's own.
func (s *studio) named(id string) finder {
	if id == "" {
		return s.own
	}
	return func(serverkit.Call) (*project, error) {
		all, damaged := projects(s.root())
		if i := slices.IndexFunc(all, func(p *project) bool { return p.id() == id }); i >= 0 {
			return all[i], nil
		}
		return nil, errors.Join(fmt.Errorf("there is no project %q\n%s", id, listing(all)), damaged)
	}
}

// own finds the conversation's project. One that has none is never given a guess among several.
func (s *studio) own(c serverkit.Call) (*project, error) {
	d, err := s.desk(c.Host.Conversation)
	if err != nil {
		return nil, err
	}
	if d.Project != "" {
		return s.named(d.Project)(c)
	}
	switch all, damaged := projects(s.root()); {
	case len(all) == 0:
		return nil, errors.Join(errNoProject, damaged)
	case len(all) == 1 && damaged == nil, c.Host.Conversation == "":
		return all[0], nil
	default:
		return nil, say("This conversation has no project yet. Open one of these first:\n${projects}", "projects", listing(all))
	}
}

// underway finds the project that the conversation's team is working on.
func (s *studio) underway(c serverkit.Call) (*project, error) {
	d, err := s.desk(c.Host.Conversation)
	if err != nil {
		return nil, err
	}
	p, err := s.named(d.Building)(c)
	if err != nil {
		return nil, err
	}
	if d.Building != "" && p.Builder != c.Host.Conversation {
		return nil, say("${title} has changed since this work began, so it cannot go on. Ask for it again.", "title", p.name)
	}
	s.live.follow(c.Host.Conversation, p.id())
	return p, nil
}

// edit changes a project, with nothing else changing it meanwhile, and makes it the conversation's own.
func (s *studio) edit(c serverkit.Call, find finder, change func(*project) error) (*project, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	p, err := find(c)
	if err != nil {
		return nil, err
	}
	if err := change(p); err != nil {
		return nil, err
	}
	return p, s.store(c, p)
}

// store saves a project as the conversation's own, and names it anew. The caller holds s.changing.
func (s *studio) store(c serverkit.Call, p *project) error {
	if err := p.save(); err != nil {
		return err
	}
	saved, err := s.named(p.id())(c)
	if err != nil {
		return err
	}
	*p = *saved
	return s.arrange(c, func(d *desk) { d.Project, d.Previewed = p.id(), d.Previewed || p.hasSite() })
}

// listing is projects with their ids, for a model or a script.
func listing(all []*project) string {
	var lines []string
	for _, p := range all {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", p.id(), p.name, p.kept().Blueprint.Brief.Kind))
	}
	return strings.Join(lines, "\n")
}
