package agent

import (
	"context"
	"os"
	"path/filepath"

	"agentforge/agent/display"
	"agentforge/internal/phrase"
)

const workspaceKey = "workspace"

// loadWorkspace takes the folder that the command names, or else the one last chosen in the window.
func (a *Agent) loadWorkspace(ctx context.Context) (err error) {
	var dir string
	if a.config.Workspace != "" {
		dir, err = folder(a.config.Workspace)
	} else if dir, err = a.fixtures.Store.Choice(ctx, workspaceKey); dir != "" {
		dir, _ = folder(dir) // one that has gone is asked for again
	}
	a.Change(func(s *display.State) { s.Workspace = dir })
	return err
}

// SetWorkspace chooses the folder that the servers may work in.
func (a *Agent) SetWorkspace(ctx context.Context, dir string) error {
	dir, err := folder(dir)
	if err != nil {
		return err
	}
	a.Change(func(s *display.State) { s.Workspace = dir })
	a.Kit().Servers.Hub.RootsChanged()
	return a.fixtures.Store.Choose(ctx, workspaceKey, dir)
}

func folder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", phrase.Errorf("%s is not a folder; choose one that exists", abs)
	}
	return filepath.EvalSymlinks(abs)
}
