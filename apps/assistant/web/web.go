// Package web is the MCP server for research: it searches, reads pages, uses
// them in a browser, and saves a report whose citations it has checked.
package web

import (
	"embed"
	"path/filepath"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/deck"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

//go:embed summarize.md cards
var embedded embed.FS

var (
	cards = deck.Embedded(embedded)
	say   = phrase.New
)

type web struct {
	env   contract.Env
	pages library
	tab   tab

	configuring sync.Mutex // held from reading the user's settings to saving them
}

// New makes the server.
func New(env contract.Env) (s *server.MCPServer, stop func() error, err error) {
	w := &web{env: env, pages: library(filepath.Join(env.DataDir, "pages"))}
	w.pages.prune()
	s = serverkit.New("web", env.Language, w.tools())
	s.EnableSampling()
	return s, func() error { w.tab.close(); return nil }, nil
}
