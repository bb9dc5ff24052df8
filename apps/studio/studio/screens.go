package studio

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

// home lists the projects.
func (s *studio) home(_ context.Context, c serverkit.Call, _ serverkit.None) (serverkit.Reply, error) {
	all, damaged := projects(s.root())
	var rows []deck.Vars
	for _, p := range all {
		brief := p.kept().Blueprint.Brief
		rows = append(rows, deck.Vars{"id": p.id(), "title": p.name, "summary": brief.Summary, "app": brief.Kind == blueprint.App, "built": p.built != nil})
	}
	vars := deck.Vars{"projects": rows, "damaged": ""}
	if damaged != nil {
		vars["damaged"] = damaged.Error()
	}
	screen, err := c.Global(cards(), "home", vars)
	return serverkit.Reply{Text: "Projects, the one last used first:\n" + listing(all), Data: screen}, err
}

// overview shows the conversation's project as it is stored or, if it has none, the list.
func (s *studio) overview(ctx context.Context, c serverkit.Call, _ serverkit.None) (serverkit.Reply, error) {
	if d, err := s.desk(c.Host.Conversation); err == nil && c.Host.Conversation != "" {
		if p, err := s.named(d.Project)(c); err == nil {
			return s.show(c, p)
		}
	}
	return s.home(ctx, c, serverkit.None{})
}

type openArgs struct {
	ID string `json:"id" is:"required"`
}

// open makes a project the conversation's own.
func (s *studio) open(_ context.Context, c serverkit.Call, args openArgs) (serverkit.Reply, error) {
	p, err := s.edit(c, s.named(args.ID), func(*project) error { return nil })
	if err != nil {
		return serverkit.Reply{}, err
	}
	return s.show(c, p)
}

func (s *studio) show(c serverkit.Call, p *project) (serverkit.Reply, error) {
	screen, err := s.projectScreen(c, p)
	return serverkit.Reply{Text: outline(p.Blueprint), Data: screen}, err
}

func (s *studio) showBlueprint(c serverkit.Call, p *project, message string) (serverkit.Reply, error) {
	screen, err := s.projectScreen(c, p)
	screen.Message, screen.Webview = message, nil // the preview follows by itself, and must not cover the card
	return serverkit.Reply{Text: outline(p.Blueprint) + "\nThe user sees it as a card.", Data: parsed{p.Blueprint, append([]string{}, p.Repairs...), screen}}, err
}

// projectScreen is a project's blueprint until it is built, and then the version that is kept.
func (s *studio) projectScreen(c serverkit.Call, p *project) (contract.Screen, error) {
	name := "blueprint"
	if p.built != nil {
		name = "built"
	}
	screen, err := c.Global(cards(), name, p.card())
	if err == nil {
		screen.Webview, err = s.panel(c, p)
	}
	return screen, err
}

func (p *project) card() deck.Vars {
	b, kept := p.Blueprint, p.kept()
	var lines []string
	var roles []deck.Vars
	for _, page := range b.Site.Pages {
		lines = append(lines, pageLine(page))
	}
	for _, role := range b.Brief.Roles {
		roles = append(roles, deck.Vars{"name": role.RoleName, "goals": strings.Join(role.Goals, "; ")})
	}
	return deck.Vars{
		"project": p.id(), "name": p.name, "summary": kept.Blueprint.Brief.Summary, "app": kept.Blueprint.Brief.Kind == blueprint.App,
		"files": strings.Join(slices.Sorted(maps.Keys(kept.Files)), " · "), "amended": p.amended(),
		"brief": b.Brief, "design": b.Experience.DesignIntent, "pages": b.Site.Pages, "roles": roles,
		"outline": strings.Join(lines, "\n"), "lines": lines, "repairs": p.Repairs,
	}
}
