package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/internal/browser"
	"agentforge/internal/words"
	"agentforge/mcpx/serverkit"
)

const skipped = "Skipped, because no Chrome, Edge or Chromium is installed: rendering, console errors, the phone width and the page's controls."

// inspect applies the hard rules to v, and returns what a reviewer should see
// of the changed files. With none named, it takes the whole.
func (s *studio) inspect(ctx context.Context, c serverkit.Call, v version, changed []string) (findings string, err error) {
	if v.Blueprint.Brief.Kind == blueprint.App {
		return s.onFolder(ctx, v.Files, "check")
	}
	if _, err := site.Build(v.Blueprint, v.Files); err != nil {
		return "", fmt.Errorf("it does not compile:\n%w", err)
	}
	b := narrowed(v.Blueprint, changed)
	static, err := site.Build(b, v.Files)
	if err != nil {
		return "", err
	}
	defer c.KeepAlive(ctx)() // checks queue for the browser
	findings, err = s.render(ctx, b, static)
	if errors.Is(err, browser.ErrNotFound) {
		return "It compiles. " + skipped, nil
	}
	return "It compiles, and renders with no console error at desktop and phone widths.\n" + findings, err
}

// narrowed keeps only the sections that the changed files belong to, if they all belong to one.
func narrowed(b blueprint.Blueprint, changed []string) blueprint.Blueprint {
	stems := make(map[string]bool)
	for _, file := range changed {
		stems[strings.TrimSuffix(file, path.Ext(file))+".tsx"] = true
	}
	var pages []blueprint.Page
	kept := 0
	for _, page := range b.Site.Pages {
		page.Sections = slices.DeleteFunc(slices.Clone(page.Sections), func(s blueprint.Section) bool { return !stems[site.Component(s)] })
		if kept += len(page.Sections); len(page.Sections) > 0 {
			pages = append(pages, page)
		}
	}
	if kept > 0 && kept == len(stems) {
		b.Site.Pages = pages
	}
	return b
}

// maxSkeleton is how much of one page a reviewer is shown.
const maxSkeleton = 6000

// render loads each page at both widths, in a browser that can reach nothing but the site.
func (s *studio) render(ctx context.Context, b blueprint.Blueprint, static site.Files) (string, error) {
	address, withdraw, err := s.preview.offer(func() (site.Files, error) { return static, nil })
	if err != nil {
		return "", err
	}
	defer withdraw()
	served, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	s.checking.Lock()
	defer s.checking.Unlock()
	chrome, err := browser.Start(browser.Only(served.Host))
	if err != nil {
		return "", err
	}
	defer chrome.Close()

	var findings []string
	for _, page := range b.Site.Pages {
		var seen []string
		for _, width := range []int{browser.Desktop, browser.Phone} {
			p, err := chrome.Open(ctx, address+"#/"+page.Slug, width)
			if err == nil && len(p.Errors) > 0 {
				err = errors.New(strings.Join(p.Errors, "\n"))
			} else if err == nil && p.Overflow > 1 {
				err = fmt.Errorf("it is %d px wider than the window", p.Overflow)
			}
			if err != nil {
				return "", fmt.Errorf("the page %s fails at %d px: %w", page.Title, width, err)
			}
			if !slices.Contains(seen, p.Skeleton) {
				seen = append(seen, p.Skeleton)
				findings = append(findings, fmt.Sprintf("Page #/%s at %d px:\n%s", page.Slug, width, words.Clip(p.Skeleton, maxSkeleton)))
			}
		}
	}
	return strings.Join(findings, "\n"), nil
}

// onFolder runs one of AgentForge's commands on an app's files.
func (s *studio) onFolder(ctx context.Context, files site.Files, command string) (string, error) {
	dir, err := os.MkdirTemp("", "agentforge-studio-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := unpack(dir, files); err != nil {
		return "", err
	}
	out, err := exec.CommandContext(ctx, s.program, command, dir).CombinedOutput()
	said := strings.TrimSpace(strings.NewReplacer(dir+string(os.PathSeparator), "", dir, "the app").Replace(string(out)))
	if err != nil {
		return "", fmt.Errorf("agentforge %s fails:\n%s", command, cmp.Or(said, err.Error()))
	}
	return said, nil
}
