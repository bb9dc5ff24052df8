package studio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// The tools that a team works with, in the order of a run.

// begin drops what an earlier run left, and returns the brief. Its first
// paragraph goes to every member, the rest to the planner.
func (s *studio) begin(context.Context, request, struct{}) (reply, error) {
	p, err := s.edit(func(p *project) error { p.Draft, p.Checked = nil, nil; return p.save() })
	if err != nil {
		return reply{}, err
	}
	b := p.Blueprint
	var brief strings.Builder
	fmt.Fprintf(&brief, "Project: %s (%s). %s\nLanguage of all text: %s\nDesign: %s\n\n", b.Brief.ProjectTitle,
		map[blueprint.Kind]string{blueprint.WebSite: "a web site", blueprint.App: "an AgentForge app"}[b.Brief.Kind],
		b.Brief.Summary, b.Brief.Language, b.Experience.DesignIntent)
	for _, role := range b.Brief.Roles {
		fmt.Fprintf(&brief, "For %s, who wants: %s. They will: %s.\n", role.RoleName, strings.Join(role.Goals, "; "), strings.Join(role.CoreActions, "; "))
	}
	for _, page := range b.Site.Pages {
		fmt.Fprintf(&brief, "Page %s (#/%s):\n", page.Title, page.Slug)
		for _, section := range page.Sections {
			if brief.WriteString("- "); b.Brief.Kind == blueprint.WebSite {
				brief.WriteString(site.Component(section) + ": ")
			}
			fmt.Fprintf(&brief, "%s. %s\n", section.Title, section.Intent)
		}
	}
	fmt.Fprintf(&brief, "Files that exist: %v", slices.Sorted(maps.Keys(p.with())))
	return reply{text: brief.String()}, nil
}

func (s *studio) read(_ context.Context, _ request, args struct{ Path string }) (reply, error) {
	p, err := s.current()
	if err != nil {
		return reply{}, err
	}
	content, ok := p.with(p.Draft)[args.Path]
	if !ok {
		return reply{}, fmt.Errorf("the project has no file %s", args.Path)
	}
	return reply{content, map[string]string{"content": content}}, nil
}

func (s *studio) write(_ context.Context, _ request, args struct{ Path, Content string }) (reply, error) {
	_, err := s.edit(func(p *project) error { return p.write(args.Path, args.Content) })
	return reply{text: "Written to the draft."}, err
}

// check applies the hard rules to the named files, set among the work that has
// passed them. Another coder's unfinished draft cannot fail it.
func (s *studio) check(ctx context.Context, r request, args struct{ Files []string }) (reply, error) {
	p, err := s.current()
	if err != nil {
		return reply{}, err
	}
	trial := maps.Clone(p.Draft)
	maps.DeleteFunc(trial, func(path, _ string) bool { return !slices.Contains(args.Files, path) })
	findings, err := r.inspect(ctx, version{p.Blueprint, p.with(p.Checked, trial)}, args.Files)
	if err != nil {
		return reply{}, err
	}
	if p, err = s.edit(func(p *project) error { p.Checked = merged(p.Checked, trial); return p.save() }); err != nil {
		return reply{}, err
	}
	panel, err := s.panel(r.language, p)
	if panel != nil {
		findings += "\nTo try it, open " + panel.URL
	}
	return reply{findings, contract.Screen{Webview: panel}}, err
}

// next is what publishing would make of a project.
func (p *project) next() (version, error) {
	v := version{p.Blueprint, p.with(p.Checked)}
	if missing := site.Missing(v.Blueprint, v.Files); v.Blueprint.Brief.Kind == blueprint.WebSite && len(missing) > 0 {
		return v, fmt.Errorf("the last good build is kept, because these sections were not built: %s", strings.Join(missing, ", "))
	}
	return v, nil
}

func (s *studio) previewPublish(_ context.Context, r request, _ struct{}) (reply, error) {
	p, err := s.current()
	if err != nil {
		return reply{}, err
	}
	v, err := p.next()
	preview := contract.Preview{
		Summary: r.say("Keep this as the new version of ${title}?", deck.Vars{"title": v.Blueprint.Brief.ProjectTitle}),
		Paths:   []string{filepath.Join(p.dir, buildFile)},
	}
	old := p.with()
	for _, path := range slices.Sorted(maps.Keys(v.Files)) {
		preview.Diff += udiff.Unified(path, path, old[path], v.Files[path])
	}
	return reply{preview.Summary, preview}, err
}

// publish makes the checked work the last good build, if it holds up as a whole.
func (s *studio) publish(ctx context.Context, r request, _ struct{}) (reply, error) {
	p, err := s.edit(func(p *project) error {
		v, err := p.next()
		if err != nil {
			return err
		}
		if _, err := r.inspect(ctx, v, nil); err != nil {
			return errors.Join(errors.New("the last good build is kept, because the whole fails a check:"), err)
		}
		if err := p.replace(buildFile, v); err != nil {
			return err
		}
		p.built, p.Draft, p.Checked = &v, nil, nil
		return p.save()
	})
	if err != nil {
		return reply{}, err
	}
	screen, err := r.projectScreen(p)
	return reply{"The new version is kept, and the user can see it.", screen}, err
}
