package studio

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/internal/atomicfile"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

// The tools that a team works with, in the order of a run.

// begin drops what an earlier run left, and returns the brief. Its first
// paragraph goes to every member, the rest to the planner.
func (s *studio) begin(_ context.Context, c serverkit.Call, _ serverkit.None) (serverkit.Reply, error) {
	p, err := s.edit(c, s.own, func(p *project) error {
		p.dropDraft()
		p.Builder = c.Host.Conversation
		return s.arrange(c, func(d *desk) { d.Building = p.id() })
	})
	if err != nil {
		return serverkit.Reply{}, err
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
	return serverkit.Reply{Text: brief.String()}, nil
}

type readArgs struct {
	Path string `json:"path" is:"required"`
}

func (s *studio) read(_ context.Context, c serverkit.Call, args readArgs) (serverkit.Reply, error) {
	p, err := s.underway(c)
	if err != nil {
		return serverkit.Reply{}, err
	}
	content, ok := p.with(p.Draft)[args.Path]
	if !ok {
		return serverkit.Reply{}, fmt.Errorf("the project has no file %s", args.Path)
	}
	return serverkit.Reply{Text: content, Data: map[string]string{"content": content}}, nil
}

type writeArgs struct {
	Path    string `json:"path" is:"required"`
	Content string `json:"content" is:"required"`
}

func (s *studio) write(_ context.Context, c serverkit.Call, args writeArgs) (serverkit.Reply, error) {
	_, err := s.edit(c, s.underway, func(p *project) error { return p.write(args.Path, args.Content) })
	return serverkit.Reply{Text: "Written to the draft."}, err
}

type checkArgs struct {
	Files []string `json:"files" is:"required"`
}

// check applies the hard rules to the named files, set among the work that has
// passed them. Another coder's unfinished draft cannot fail it.
func (s *studio) check(ctx context.Context, c serverkit.Call, args checkArgs) (serverkit.Reply, error) {
	p, err := s.underway(c)
	if err != nil {
		return serverkit.Reply{}, err
	}
	trial := maps.Clone(p.Draft)
	maps.DeleteFunc(trial, func(path, _ string) bool { return !slices.Contains(args.Files, path) })
	findings, err := s.inspect(ctx, c, version{p.Blueprint, p.with(p.Checked, trial)}, args.Files)
	if err != nil {
		return serverkit.Reply{}, err
	}
	if p, err = s.edit(c, s.underway, func(p *project) error { p.Checked = merged(p.Checked, trial); return nil }); err != nil {
		return serverkit.Reply{}, err
	}
	panel, err := s.panel(c, p)
	if panel != nil {
		findings += "\nTo try it, open " + panel.URL
	}
	return serverkit.Reply{Text: findings, Data: contract.Screen{Webview: panel}}, err
}

// next is what publishing would make of a project.
func (p *project) next() (version, error) {
	v := version{p.Blueprint, p.with(p.Checked)}
	if missing := site.Missing(v.Blueprint, v.Files); v.Blueprint.Brief.Kind == blueprint.WebSite && len(missing) > 0 {
		return v, fmt.Errorf("the last good build is kept, because these sections were not built: %s", strings.Join(missing, ", "))
	}
	return v, nil
}

// publish makes the checked work the last good build, if it holds up as a whole.
func (s *studio) publish(ctx context.Context, c serverkit.Call, _ serverkit.None) (serverkit.Plan, error) {
	p, err := s.underway(c)
	if err != nil {
		return serverkit.Plan{}, err
	}
	v, err := p.next()
	plan := serverkit.Plan{
		Summary: say("Keep this as the new version of ${title}?", "title", p.name),
		Diff:    p.blueprintDiff(c),
		Place:   p.name,
		Paths:   []string{filepath.Join(p.dir, buildFile)},
		Apply:   func() (serverkit.Reply, error) { return s.keep(ctx, c, p, v) },
	}
	old := p.with()
	for _, path := range slices.Sorted(maps.Keys(v.Files)) {
		plan.Diff += udiff.Unified(path, path, old[path], v.Files[path])
	}
	return plan, err
}

func (s *studio) keep(ctx context.Context, c serverkit.Call, p *project, v version) (serverkit.Reply, error) {
	findings, err := s.inspect(ctx, c, v, nil)
	if err != nil {
		return serverkit.Reply{}, fmt.Errorf("the last good build is kept, because the whole fails a check: %w", err)
	}
	if err := atomicfile.WriteJSON(filepath.Join(p.dir, buildFile), v); err != nil {
		return serverkit.Reply{}, err
	}
	p.built = &v
	p.dropDraft()
	s.live.follow(c.Host.Conversation, "")
	if err := s.store(c, p); err != nil {
		return serverkit.Reply{}, err
	}
	screen, err := s.projectScreen(c, p)
	report := "The new version is kept, and the user can see it."
	if strings.HasSuffix(findings, skipped) { // the user is told even if the model forgets to
		report, screen.Message = report+" "+skipped, c.Say(skipped)
	}
	return serverkit.Reply{Text: report, Data: screen}, err
}

type setAsideArgs struct {
	Reason string `json:"reason" one_of:"refused failed stopped"`
}

// setAside ends a run that kept nothing, and shows the version that is kept again.
// What was refused is gone. What was only stopped waits, unseen, for Continue.
func (s *studio) setAside(ctx context.Context, c serverkit.Call, args setAsideArgs) (serverkit.Reply, error) {
	defer s.live.follow(c.Host.Conversation, "")
	if args.Reason == "refused" {
		if _, err := s.edit(c, s.underway, func(p *project) error { p.dropChange(); return nil }); err != nil {
			return serverkit.Reply{}, err
		}
	}
	return s.overview(ctx, c, serverkit.None{})
}
