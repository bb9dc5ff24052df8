package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

const workspaceKey = "workspace"

func (a *Agent) roots() []string {
	if dir := a.State().Workspace; dir != "" {
		return []string{dir}
	}
	return nil
}

// loadWorkspace takes the folder that the command names, or else the one last chosen in the window.
func (a *Agent) loadWorkspace(ctx context.Context) (err error) {
	if a.config.Workspace != "" {
		a.workspace, err = folder(a.config.Workspace)
		return err
	}
	chosen, err := a.store.Choice(ctx, workspaceKey)
	if chosen != "" {
		a.workspace, _ = folder(chosen) // one that has gone is asked for again
	}
	return err
}

// SetWorkspace chooses the folder that the servers may work in.
func (a *Agent) SetWorkspace(ctx context.Context, dir string) error {
	dir, err := folder(dir)
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.workspace = dir
	a.mu.Unlock()
	a.publish()
	a.kit.Load().servers.hub.RootsChanged()
	return a.store.Choose(ctx, workspaceKey, dir)
}

func folder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; choose one that exists", abs)
	}
	return filepath.EvalSymlinks(abs)
}
