package kit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"

	"agentforge/internal/phrase"
	"agentforge/internal/textfile"
	"agentforge/mcpx"
)

const serversFile = "mcp.json"

// ErrServersOff is the error of a call before the user has agreed to the app's servers.
var ErrServersOff = phrase.New("This app's servers are off, because you have not agreed to run them. Start one on the Servers screen to be asked again.")

// Servers are an app's MCP servers, and whether the user has agreed to run them.
type Servers struct {
	Hub    *mcpx.Hub
	Config *mcpx.Config
	Digest string // of mcp.json: what the user agrees to
	Agreed atomic.Bool
	// Life ends when they are closed, and Launched is for what starts with them.
	Life     context.Context
	Launched sync.Once

	given string // what the servers are given besides
	end   context.CancelFunc
}

func (k *Kit) newServers(old *Servers) (*Servers, error) {
	data, err := textfile.ReadFS(k.App.FS, serversFile, textfile.MaxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("{}")
	} else if err != nil {
		return nil, err
	}
	s := &Servers{Digest: fmt.Sprintf("%x", sha256.Sum256(data)), given: fmt.Sprint(string(k.App.Settings), k.Settings.MCP)}
	if old != nil && old.Digest == s.Digest && old.given == s.given {
		return old, nil
	}
	if s.Config, err = mcpx.ParseConfig(filepath.Join(k.App.Dir, serversFile), data); err != nil {
		return nil, err
	}
	s.Hub = mcpx.New(s.Config, mcpx.Options{
		Dir: k.App.Dir, DataDir: k.DataDir, Settings: k.App.Settings, Language: k.Tag(),
		Builtins: k.Builtins, Timeout: k.Settings.MCP.Timeout, MaxTime: k.Settings.MCP.MaxTime, Concurrency: k.Settings.MCP.Concurrency,
		LookupEnv: k.Settings.LookupEnv,
		Log:       k.Log, Host: k.Host,
	})
	// On the command line, naming the app is the agreement.
	s.Agreed.Store(k.App.Builtin || !k.Interactive || len(s.Config.Servers) == 0)
	s.Life, s.end = context.WithCancel(k.Life)
	return s, nil
}

// Close ends the servers.
func (s *Servers) Close() {
	s.end()
	s.Hub.Close()
}

// Hub returns the servers, once the user has agreed to them.
func (k *Kit) Hub() (*mcpx.Hub, error) {
	if !k.Servers.Agreed.Load() {
		return nil, ErrServersOff
	}
	return k.Servers.Hub, nil
}

// Tools lists the servers' tools. The error names servers that failed; the others' tools still come.
func (k *Kit) Tools(ctx context.Context) ([]mcpx.Tool, error) {
	hub, err := k.Hub()
	if err != nil {
		return nil, err
	}
	return hub.Tools(ctx)
}

// Prompts lists the servers' prompts, which the user can type as slash commands.
func (k *Kit) Prompts(ctx context.Context) ([]mcpx.Prompt, error) {
	hub, err := k.Hub()
	if err != nil {
		return nil, err
	}
	return hub.Prompts(ctx)
}

// States returns the state of each server.
func (k *Kit) States() []mcpx.ServerStatus { return k.Servers.Hub.Servers(k.Language) }
