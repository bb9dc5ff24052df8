package studio

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

//go:embed live.js
var liveScript string

// live is the preview in each conversation's panel. It reads the disk each time
// it is asked, so it follows an undo too. It shows the version that is kept,
// except while a team is at work: then it shows their draft, and says so.
type live struct {
	mu        sync.Mutex
	addresses map[string]string // by conversation
	// drafting is the project that each conversation's team is at work on. It is not stored, as no team outlives a crash.
	drafting map[string]string
	version  string // of files, which were built last
	files    site.Files
}

// follow shows a conversation the draft of a project or, for "", what is kept again.
func (l *live) follow(conversation, project string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drafting[conversation] = project
}

// panel returns what opens the preview, or nil if there has been no site to show.
func (s *studio) panel(c serverkit.Call, p *project) (*contract.Webview, error) {
	d, err := s.desk(c.Host.Conversation)
	if err != nil || !d.Previewed && !p.hasSite() {
		return nil, err
	}
	s.live.mu.Lock()
	defer s.live.mu.Unlock()
	if s.live.addresses[c.Host.Conversation] == "" {
		s.live.addresses[c.Host.Conversation], _, err = s.preview.offer(func() (site.Files, error) { return s.liveFiles(c) })
	}
	return &contract.Webview{URL: s.live.addresses[c.Host.Conversation], Title: c.Say("Preview")}, err
}

func (s *studio) liveFiles(c serverkit.Call) (site.Files, error) {
	s.live.mu.Lock()
	defer s.live.mu.Unlock()
	drafting := s.live.drafting[c.Host.Conversation]
	p, err := s.named(drafting)(c)
	if err != nil {
		return nil, err
	}
	v, notice := p.kept(), ""
	switch {
	case drafting != "" && len(p.Checked) > 0:
		v, notice = version{p.Blueprint, p.with(p.Checked)}, c.Say("A draft, which is not kept yet")
	case p.built == nil:
		notice = c.Say("Not built yet")
	}
	if v.Blueprint.Brief.Kind != blueprint.WebSite {
		v.Files, notice = nil, c.Say("An app has no preview. Install it to try it.")
	}
	if id := digest([]any{v, notice}); id != s.live.version {
		built, err := site.Build(v.Blueprint, v.Files)
		if err != nil {
			return nil, err
		}
		given, _ := json.Marshal(map[string]string{"version": id, "notice": notice})
		// It goes first, so that it runs even if the site's own code throws.
		maps.Copy(built, site.Files{"site.js": fmt.Sprintf("{const studio = %s;\n%s}\n%s", given, liveScript, built["site.js"]), "version": id})
		s.live.version, s.live.files = id, built
	}
	return s.live.files, nil
}
