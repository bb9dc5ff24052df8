package studio

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/mcpx/serverkit"
)

// amendArgs is the blueprint's card, as the user edited it. What it leaves out stays as it is.
type amendArgs struct {
	Project  string `json:"project" about:"A project's id; by default, this conversation's own"`
	Title    string `json:"title" is:"required" title:"Title"`
	Language string `json:"language"`
	Design   string `json:"design"`
	Outline  string `json:"outline" is:"required" title:"Pages" about:"A page to a line, as Title: Section, Section"`
}

func (s *studio) amend(_ context.Context, c serverkit.Call, args amendArgs) (serverkit.Reply, error) {
	p, err := s.edit(c, s.named(args.Project), func(p *project) (err error) {
		b := p.Blueprint
		language, known := blueprint.Language(cmp.Or(args.Language, b.Brief.Language))
		if !known {
			return say("“${typed}” is not a language that Studio knows. Give its code, such as en, zh or fr.", "typed", args.Language)
		}
		b.Brief.ProjectTitle, b.Brief.Language, b.Experience.DesignIntent = strings.TrimSpace(args.Title), language, strings.TrimSpace(args.Design)
		if b.Site.Pages = readPages(args.Outline, b.Site.Pages); len(b.Site.Pages) == 0 {
			return say("Give at least one page, such as “Home: Welcome, Prices”.")
		}
		edited, _ := json.Marshal(b)
		p.Blueprint, p.Repairs, err = p.Blueprint.Amend(string(edited))
		return err
	})
	if err != nil {
		return serverkit.Reply{}, err
	}
	return s.showBlueprint(c, p, c.Say("The blueprint is saved."))
}

type dropArgs struct {
	Project string `json:"project" about:"A project's id; by default, this conversation's own"`
}

// drop takes back the changes to a blueprint that have not been built.
func (s *studio) drop(_ context.Context, c serverkit.Call, args dropArgs) (serverkit.Plan, error) {
	p, err := s.builtProject(c, args.Project)
	if err != nil {
		return serverkit.Plan{}, err
	}
	return serverkit.Plan{
		Summary: say("Drop these changes to the blueprint of ${title}?", "title", p.name),
		Verb:    say("Drop the changes"),
		Diff:    p.blueprintDiff(c), Confirm: p.amended(), Permanent: true,
		Apply: func() (serverkit.Reply, error) {
			p.dropChange()
			if err := s.store(c, p); err != nil {
				return serverkit.Reply{}, err
			}
			return s.showBlueprint(c, p, "")
		},
	}, nil
}

// blueprintDiff is how the blueprint differs from the kept version's. No source shows a new title or a section left out.
func (p *project) blueprintDiff(c serverkit.Call) string {
	text := func(b blueprint.Blueprint) string {
		lines := []string{b.Brief.ProjectTitle, b.Brief.Language, b.Experience.DesignIntent}
		for _, page := range b.Site.Pages {
			lines = append(lines, pageLine(page))
		}
		return strings.Join(lines, "\n") + "\n"
	}
	name := c.Say("Blueprint")
	return udiff.Unified(name, name, text(p.kept().Blueprint), text(p.Blueprint))
}

// pageLine is a page as the user edits it: "Title: Section, Section".
func pageLine(p blueprint.Page) string {
	var titles []string
	for _, s := range p.Sections {
		titles = append(titles, unpunctuated(s.Title))
	}
	return unpunctuated(p.Title) + ": " + strings.Join(titles, ", ")
}

func isSeparator(r rune) bool { return strings.ContainsRune(":：,，、;；", r) }

func unpunctuated(title string) string {
	return strings.Join(strings.Fields(strings.Join(strings.FieldsFunc(title, isSeparator), " ")), " ")
}

// readPages reads lines like those of [pageLine]. What keeps its title keeps all else too.
func readPages(lines string, old []blueprint.Page) (pages []blueprint.Page) {
	var unused []blueprint.Section
	for _, p := range old {
		unused = append(unused, p.Sections...)
	}
	for line := range strings.Lines(lines) {
		titles := slices.DeleteFunc(strings.FieldsFunc(line, isSeparator), func(s string) bool { return strings.TrimSpace(s) == "" })
		if len(titles) == 0 {
			continue
		}
		same := func(title, typed string) bool { return strings.EqualFold(unpunctuated(title), unpunctuated(typed)) }
		page := blueprint.Page{Title: titles[0]}
		if i := slices.IndexFunc(old, func(p blueprint.Page) bool { return same(p.Title, titles[0]) }); i >= 0 {
			page.Title, page.Slug = old[i].Title, old[i].Slug
		}
		for _, title := range titles[1:] {
			section := blueprint.Section{Title: title}
			if i := slices.IndexFunc(unused, func(s blueprint.Section) bool { return same(s.Title, title) }); i >= 0 {
				section = unused[i]
				unused = slices.Delete(unused, i, i+1)
			}
			page.Sections = append(page.Sections, section)
		}
		pages = append(pages, page)
	}
	return pages
}
