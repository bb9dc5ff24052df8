// Package web is the MCP server for research: it searches, reads pages, uses
// them in a browser, and saves a report whose citations it has checked.
package web

import (
	"embed"
	"path/filepath"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/assistant/internal/folder"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

//go:embed tools.json summarize.md cards locales
var embedded embed.FS

var say = toolset.Say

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
	fetching := new(sync.RWMutex).RLocker() // one page never waits for another
	s, err = toolset.NewServer("web", embedded, env.Language, map[string]toolset.Tool{
		"web_search":     toolset.Run(w.search),
		"fetch_page":     toolset.Change(fetching, w.planFetch),
		"summarize":      toolset.Run(w.summarize),
		"ask_user":       toolset.Run(askUser),
		"save_report":    toolset.Change(new(folder.Lock), w.saveReport),
		"open_page":      toolset.Change(&w.tab, w.openPage),
		"click":          toolset.Change(&w.tab, w.click),
		"fill":           toolset.Change(&w.tab, w.fill),
		"show_settings":  toolset.Run(w.showSettings),
		"use_searxng":    toolset.Run(w.useSearXNG),
		"use_search_key": toolset.Run(w.useSearchKey),
		"allow_private":  toolset.Run(w.allowPrivate),
	})
	if err != nil {
		return nil, nil, err
	}
	s.EnableSampling()
	return s, func() error { w.tab.close(); return nil }, nil
}
