package studio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/internal/deck"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

// home lists the projects.
func (s *studio) home(_ context.Context, c toolset.Call, _ struct{}) (toolset.Reply, error) {
	all, damaged := projects(s.root())
	var rows []deck.Vars
	lines := []string{"Projects, the current one first:"}
	for _, p := range all {
		brief := p.Blueprint.Brief
		rows = append(rows, deck.Vars{"id": p.id(), "title": brief.ProjectTitle, "summary": brief.Summary, "app": brief.Kind == blueprint.App, "built": p.built != nil})
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", p.id(), brief.ProjectTitle, brief.Kind))
	}
	screen, err := c.Global("home", deck.Vars{"projects": rows, "damaged": strings.TrimPrefix(fmt.Sprint(damaged), "<nil>")})
	if err == nil && len(all) > 0 { // a preview left open has a new address after a restart
		screen.Webview, err = s.panel(c, all[0])
	}
	return toolset.Reply{Text: strings.Join(lines, "\n"), Data: screen}, err
}

// open makes a project the current one.
func (s *studio) open(_ context.Context, c toolset.Call, args struct{ ID string }) (toolset.Reply, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	all, err := projects(s.root())
	i := slices.IndexFunc(all, func(p *project) bool { return p.id() == args.ID })
	if i < 0 {
		return toolset.Reply{}, errors.Join(fmt.Errorf("there is no project %q", args.ID), err)
	}
	if err := all[i].save(); err != nil {
		return toolset.Reply{}, err
	}
	screen, err := s.projectScreen(c, all[i])
	return toolset.Reply{Text: outline(all[i].Blueprint), Data: screen}, err
}

func showBlueprint(c toolset.Call, p *project, message string) (toolset.Reply, error) {
	screen, err := c.Global("blueprint", p.card())
	screen.Message = message
	return toolset.Reply{Text: outline(p.Blueprint) + "\nThe user sees it as a card.", Data: parsed{p.Blueprint, append([]string{}, p.Repairs...), screen}}, err
}

// projectScreen is a project's blueprint until it is built, and then the build.
func (s *studio) projectScreen(c toolset.Call, p *project) (contract.Screen, error) {
	name := "blueprint"
	if p.built != nil {
		name = "built"
	}
	screen, err := c.Global(name, p.card())
	if err == nil {
		screen.Webview, err = s.panel(c, p)
	}
	return screen, err
}

func (p *project) card() deck.Vars {
	b := p.Blueprint
	var lines []string
	var roles []deck.Vars
	for _, page := range b.Site.Pages {
		lines = append(lines, pageLine(page))
	}
	for _, role := range b.Brief.Roles {
		roles = append(roles, deck.Vars{"name": role.RoleName, "goals": strings.Join(role.Goals, "; ")})
	}
	return deck.Vars{
		"brief": b.Brief, "design": b.Experience.DesignIntent, "pages": b.Site.Pages, "roles": roles, "app": b.Brief.Kind == blueprint.App,
		"outline": strings.Join(lines, "\n"), "repairs": p.Repairs, "files": strings.Join(slices.Sorted(maps.Keys(p.with())), " · "),
	}
}
