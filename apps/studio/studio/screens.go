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
	"agentforge/mcpx/contract"
)

// home lists the projects.
func (s *studio) home(_ context.Context, r request, _ struct{}) (reply, error) {
	all, damaged := projects(s.root())
	var rows []deck.Vars
	lines := []string{"Projects, the current one first:"}
	for _, p := range all {
		brief := p.Blueprint.Brief
		rows = append(rows, deck.Vars{"id": p.id(), "title": brief.ProjectTitle, "summary": brief.Summary, "app": brief.Kind == blueprint.App, "built": p.built != nil})
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", p.id(), brief.ProjectTitle, brief.Kind))
	}
	card, err := s.deck.Card(r.language, "home", deck.Vars{"projects": rows, "damaged": strings.TrimPrefix(fmt.Sprint(damaged), "<nil>")})
	screen := contract.Screen{Cards: &contract.Cards{Global: card}}
	if err == nil && len(all) > 0 { // a preview left open has a new address after a restart
		screen.Webview, err = s.panel(r.language, all[0])
	}
	return reply{strings.Join(lines, "\n"), screen}, err
}

// open makes a project the current one.
func (s *studio) open(_ context.Context, r request, args struct{ ID string }) (reply, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	all, err := projects(s.root())
	i := slices.IndexFunc(all, func(p *project) bool { return p.id() == args.ID })
	if i < 0 {
		return reply{}, errors.Join(fmt.Errorf("there is no project %q", args.ID), err)
	}
	if err := all[i].save(); err != nil {
		return reply{}, err
	}
	screen, err := r.projectScreen(all[i])
	return reply{outline(all[i].Blueprint), screen}, err
}

func (r request) showBlueprint(p *project, message string) (reply, error) {
	card, err := r.deck.Card(r.language, "blueprint", p.card())
	screen := contract.Screen{Message: message, Cards: &contract.Cards{Global: card}}
	return reply{outline(p.Blueprint) + "\nThe user sees it as a card.", parsed{p.Blueprint, append([]string{}, p.Repairs...), screen}}, err
}

// projectScreen is a project's blueprint until it is built, and then the build.
func (r request) projectScreen(p *project) (contract.Screen, error) {
	name := "blueprint"
	if p.built != nil {
		name = "built"
	}
	card, err := r.deck.Card(r.language, name, p.card())
	panel, panelErr := r.panel(r.language, p)
	return contract.Screen{Cards: &contract.Cards{Global: card}, Webview: panel}, errors.Join(err, panelErr)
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
