package contract

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Updated tells subscribers that a resource has changed. It never blocks. The
// server must have been made with server.WithResourceCapabilities(true, false).
func Updated(s *server.MCPServer, uri string) {
	s.SendNotificationToAllClients(mcp.MethodNotificationResourceUpdated, map[string]any{"uri": uri})
}

// Progress reports how far a tool's handler has come, which also restarts the
// call's deadline. A total of 0 means unknown.
func Progress(ctx context.Context, req mcp.CallToolRequest, done, total float64, message string) {
	s := server.ServerFromContext(ctx)
	if s == nil || req.Params.Meta == nil {
		return
	}
	// A report that finds the queue full is dropped; the next one replaces it.
	_ = s.SendProgressNotificationToClient(ctx, mcp.NewProgressNotification(req.Params.Meta.ProgressToken, done, &total, &message))
}

// Roots returns, inside a handler, the folders that the user has chosen.
func Roots(ctx context.Context) ([]string, error) {
	s := server.ServerFromContext(ctx)
	if s == nil {
		return nil, server.ErrNoClientSession
	}
	res, err := s.RequestRoots(ctx, mcp.ListRootsRequest{})
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, root := range res.Roots {
		if u, err := url.Parse(root.URI); err == nil && u.Scheme == "file" {
			dirs = append(dirs, pathOf(u))
		}
	}
	return dirs, nil
}

func pathOf(u *url.URL) string {
	path := u.Path
	if u.Host != "" && u.Host != "localhost" {
		path = "//" + u.Host + path
	} else if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	return filepath.FromSlash(path)
}
