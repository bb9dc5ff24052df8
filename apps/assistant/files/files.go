// Package files is the MCP server that works in one folder, which the user picks.
package files

import (
	"embed"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/assistant/internal/folder"
	"agentforge/internal/toolset"
	"agentforge/mcpx/contract"
)

//go:embed tools.json locales
var embedded embed.FS

var say = toolset.Say

// New makes the server.
func New(env contract.Env) (s *server.MCPServer, stop func() error, err error) {
	var changing folder.Lock
	reading := new(sync.RWMutex).RLocker() // reads never wait
	s, err = toolset.NewServer("files", embedded, env.Language, map[string]toolset.Tool{
		"list_files":   toolset.Run(list),
		"read_file":    toolset.Change(reading, read),
		"search_files": toolset.Run(search),
		"write_file":   toolset.Change(&changing, write),
		"edit_file":    toolset.Change(&changing, edit),
		"move_file":    toolset.Change(&changing, move),
		"delete_file":  toolset.Change(&changing, remove),
	})
	return s, nil, err
}
