// Package studio is the MCP server that keeps projects: their blueprints, their
// sources, the hard rules that those must pass, and the last good build.
package studio

import (
	"embed"
	"os"
	"path/filepath"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/deck"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

//go:embed cards
var files embed.FS

type studio struct {
	dataDir string
	// program is AgentForge itself, which checks, installs and opens an app for
	// this server as it would for anyone's.
	program string
	preview preview
	live    live

	changing sync.Mutex // held from reading a project to saving it
	checking sync.Mutex // one browser at a time is all that a small machine wants
}

// New makes the server.
func New(env contract.Env) (m *server.MCPServer, stop func() error, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	s := &studio{dataDir: env.DataDir, program: program, live: live{addresses: map[string]string{}, drafting: map[string]string{}}}
	m = serverkit.New("studio", env.Language, s.tools())
	m.EnableSampling()
	return m, s.preview.close, nil
}

var (
	cards = deck.Embedded(files)
	say   = phrase.New
)

func (s *studio) root() string { return filepath.Join(s.dataDir, "projects") }
