// Package files is the MCP server that works in one folder, which the user picks.
package files

import (
	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

var say = phrase.New

// New makes the server.
func New(env contract.Env) (s *server.MCPServer, stop func() error, err error) {
	return serverkit.New("files", env.Language, tools()), nil, nil
}
