// Package studio is the MCP server that keeps projects: their blueprints, their
// sources, the hard rules that those must pass, and the last good build.
package studio

import (
	"embed"
	"os"
	"path/filepath"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

//go:embed cards locales tools.json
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
	m, err = toolset.NewServer("studio", files, env.Language, map[string]toolset.Tool{
		"home":                        toolset.Run(s.home),
		"overview":                    toolset.Run(s.overview),
		"open_project":                toolset.Run(s.open),
		"parse_blueprint":             toolset.Run(parse),
		"analyze_project_requirement": toolset.Run(s.analyze),
		"amend_blueprint":             toolset.Run(s.amend),
		"drop_changes":                toolset.Change(&s.changing, s.drop),
		"begin":                       toolset.Run(s.begin),
		"read_file":                   toolset.Run(s.read),
		"write_file":                  toolset.Run(s.write),
		"check":                       toolset.Run(s.check),
		"publish":                     toolset.Change(&s.changing, s.publish),
		"set_aside":                   toolset.Run(s.setAside),
		"export":                      toolset.Run(s.export),
		"install_app":                 toolset.Change(&s.changing, s.install),
	})
	if err != nil {
		return nil, nil, err
	}
	m.EnableSampling()
	return m, s.preview.close, nil
}

var say = toolset.Say

func (s *studio) root() string { return filepath.Join(s.dataDir, "projects") }
