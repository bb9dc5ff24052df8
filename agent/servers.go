package agent

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"agentforge/internal/deck"
	"agentforge/internal/textfile"
	"agentforge/mcpx"
)

const serversFile = "mcp.json"

// servers is an app's MCP servers, and whether the user has agreed to run them.
type servers struct {
	hub    *mcpx.Hub
	config *mcpx.Config
	digest string // of mcp.json: what the user agrees to
	given  string // what the servers are given besides
	agreed atomic.Bool

	life     context.Context
	end      context.CancelFunc
	launched sync.Once
}

func (a *Agent) newServers(k *kit, old *servers) (*servers, error) {
	data, err := textfile.ReadFS(k.app.FS, serversFile, textfile.MaxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("{}")
	} else if err != nil {
		return nil, err
	}
	s := &servers{digest: fmt.Sprintf("%x", sha256.Sum256(data)), given: fmt.Sprint(string(k.app.Settings), k.settings.MCP)}
	if old != nil && old.digest == s.digest && old.given == s.given {
		return old, nil
	}
	if s.config, err = mcpx.ParseConfig(filepath.Join(k.app.Dir, serversFile), data); err != nil {
		return nil, err
	}
	s.hub = mcpx.New(s.config, mcpx.Options{
		Dir: k.app.Dir, DataDir: a.config.Home.AppData(k.app.ID), Settings: k.app.Settings, Language: k.language,
		Builtins: a.config.Builtins, Timeout: k.settings.MCP.Timeout, MaxTime: k.settings.MCP.MaxTime, Concurrency: k.settings.MCP.Concurrency,
		LookupEnv: k.settings.LookupEnv,
		Log:       a.log, Host: a.host(),
	})
	// On the command line, naming the app is the agreement.
	s.agreed.Store(k.app.Builtin || !a.config.Interactive || len(s.config.Servers) == 0)
	s.life, s.end = context.WithCancel(a.life)
	return s, nil
}

func (s *servers) close() {
	s.end()
	s.hub.Close()
}

// hub returns the servers, once the user has agreed to them.
func (a *Agent) hub(k *kit) (*mcpx.Hub, error) {
	if !k.servers.agreed.Load() {
		return nil, a.fail(serversOff, nil)
	}
	return k.servers.hub, nil
}

const serversOff = "This app's servers are off, because you have not agreed to run them. Start one on the Servers screen to be asked again."

// launch gets the user's agreement and starts what must always run.
func (a *Agent) launch(ctx context.Context, k *kit) {
	s := k.servers
	if !s.agreed.Load() && !a.consent(ctx, k) {
		return
	}
	s.agreed.Store(true)
	s.launched.Do(func() {
		if a.config.Interactive {
			s.hub.Autostart(s.life)
		}
		a.follow(ctx, k, a.ownStatus)
	})
}

// consent shows the servers' commands, unless the user has agreed to these very ones.
func (a *Agent) consent(ctx context.Context, k *kit) bool {
	const key = "servers"
	if agreed, err := a.store.Choice(ctx, key); err == nil && agreed == k.servers.digest {
		return true
	}
	q := Question{
		Kind:  AskApproval,
		Title: a.say("Let ${app} run these?", deck.Vars{"app": k.translate(k.app.Name)}),
		Text:  a.say("They can do anything on this computer that you can. Allow them only if you trust whoever made this app.", nil),
	}
	for _, server := range k.servers.config.Servers {
		if !server.Disabled {
			q.Fields = append(q.Fields, Field{Name: server.Name, Title: server.Name, Value: commandLine(server), Literal: true})
		}
	}
	if !a.dialogs.ask(ctx, q).Yes {
		return false
	}
	a.warn("keep the user's agreement", a.store.Choose(ctx, key, k.servers.digest))
	return true
}

// commandLine is what a server runs, with the variables that may change its meaning
// and the headers, which may carry one of the user's keys.
func commandLine(s mcpx.ServerConfig) string {
	var line []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		line = append(line, name+"="+s.Env[name])
	}
	line = append(line, s.Target())
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if value := s.Headers[name]; strings.Contains(value, "${") {
			line = append(line, "["+name+": "+value+"]")
		}
	}
	return strings.Join(line, " ")
}

// warn logs the failure of something that the work can go on without.
func (a *Agent) warn(what string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, errClosed) {
		a.log.Warn("could not "+what, "error", err)
	}
}

// Servers returns the state of each of the app's servers.
func (a *Agent) Servers() []mcpx.ServerStatus { return a.kit.Load().servers.hub.Servers() }

// RestartServer starts a server again, first asking for any agreement that is missing.
func (a *Agent) RestartServer(ctx context.Context, name string) error {
	if _, err := a.current(ctx); err != nil {
		return err
	}
	k := a.kit.Load()
	if a.launch(ctx, k); !k.servers.agreed.Load() {
		return ErrDeclined
	}
	err := k.servers.hub.Restart(ctx, name)
	return errors.Join(err, a.reseat(ctx, k.refreshed, true))
}

// Tools lists the servers' tools. The error names servers that failed; the
// others' tools still come.
func (a *Agent) Tools(ctx context.Context) ([]mcpx.Tool, error) {
	hub, err := a.hub(a.kit.Load())
	if err != nil {
		return nil, err
	}
	return hub.Tools(ctx)
}

// Prompts lists the servers' prompts, which the user can type as slash commands.
func (a *Agent) Prompts(ctx context.Context) ([]mcpx.Prompt, error) {
	hub, err := a.hub(a.kit.Load())
	if err != nil {
		return nil, err
	}
	return hub.Prompts(ctx)
}

// ServerFiles returns, by server, the local files whose change calls for a restart.
func (a *Agent) ServerFiles() map[string][]string { return a.kit.Load().servers.hub.Files() }
