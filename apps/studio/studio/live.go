package studio

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"agentforge/apps/studio/internal/blueprint"
	"agentforge/apps/studio/internal/site"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

//go:embed live.js
var reloader string

// live is the preview in the panel. It always shows the current project as it
// is on disk, so it follows the team's work, and an undo as well.
type live struct {
	mu      sync.Mutex
	address string
	version string
	files   site.Files
}

// panel returns what opens the preview, or nil if there is no site to show.
func (s *studio) panel(c toolset.Call, p *project) (*contract.Webview, error) {
	if v := p.shown(); v == nil || v.Blueprint.Brief.Kind != blueprint.WebSite {
		return nil, nil
	}
	s.live.mu.Lock()
	defer s.live.mu.Unlock()
	var err error
	if s.live.address == "" {
		s.live.address, _, err = s.preview.offer(s.liveFiles)
	}
	return &contract.Webview{URL: s.live.address, Title: c.Tell(say("Preview"))}, err
}

func (s *studio) liveFiles() (site.Files, error) {
	p, err := s.current()
	if err != nil {
		return nil, err
	}
	v := p.shown()
	if v == nil {
		v = &version{Blueprint: p.Blueprint}
	}
	s.live.mu.Lock()
	defer s.live.mu.Unlock()
	if id := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, *v))); id != s.live.version {
		files, err := site.Build(v.Blueprint, v.Files)
		if err != nil {
			return nil, err
		}
		// It goes first, so that it runs even if the site's own code throws.
		files["site.js"], files["version"] = strings.ReplaceAll(reloader, "VERSION", id)+files["site.js"], id
		s.live.version, s.live.files = id, files
	}
	return s.live.files, nil
}
