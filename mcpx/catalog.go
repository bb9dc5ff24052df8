package mcpx

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// A catalog is what a server offers. It never changes once made.
type catalog struct {
	Key     string   `json:"key"` // see [server.catalogKey]
	Tools   []Tool   `json:"tools"`
	Prompts []Prompt `json:"prompts"`
}

// errJustFailed marks the failure of a start that was waited for, so that the
// same caller does not wait for another.
var errJustFailed = errors.New("just failed")

type justFailed struct{ error }

func (e justFailed) Unwrap() []error { return []error{e.error, errJustFailed} }

// catalogs joins what servers offer, asking them all at once.
func catalogs(ctx context.Context, servers []*server, get func(*server, context.Context) (*catalog, error)) (catalog, error) {
	each, errs := make([]*catalog, len(servers)), make([]error, len(servers))
	var asking sync.WaitGroup
	for i, s := range servers {
		asking.Go(func() { each[i], errs[i] = get(s, ctx) })
	}
	asking.Wait()
	var all catalog
	for _, c := range each {
		if c != nil {
			all.Tools, all.Prompts = append(all.Tools, c.Tools...), append(all.Prompts, c.Prompts...)
		}
	}
	return all, errors.Join(errs...)
}

// offered returns the catalog with as little waiting as gives a true answer.
// Only a server's first start is waited for: one that hangs must not hold up
// every later turn.
func (s *server) offered(ctx context.Context) (*catalog, error) {
	c := s.current()
	state, why := c.state()
	if state == Ready {
		c.catchUp(ctx)
	}
	if known := s.known(); known != nil {
		return known, nil
	}
	if state == Failed && !needsUser(why) {
		defer s.ensure()
	}
	if last := s.lastFailure.Load(); last != nil {
		return nil, last
	}
	return s.live(ctx)
}

// live returns the catalog of the running server.
func (s *server) live(ctx context.Context) (*catalog, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return nil, justFailed{err}
	}
	c.catchUp(ctx)
	return s.known(), nil
}

// known returns the latest catalog from this or an earlier run of the app, or nil.
func (s *server) known() *catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.catalog == nil && s.cachePath() != "" {
		var saved catalog
		if data, err := os.ReadFile(s.cachePath()); err == nil && json.Unmarshal(data, &saved) == nil && saved.Key == s.catalogKey() {
			s.catalog = &saved
		}
	}
	return s.catalog
}

// cachePath is empty for a built-in server, whose tools change with the binary.
func (s *server) cachePath() string {
	if s.config.Transport == InProcess || s.config.Disabled || s.hub.opts.DataDir == "" {
		return ""
	}
	return filepath.Join(s.hub.opts.DataDir, ".tools", fileName(s.config.Name)+".json")
}

// catalogKey changes with anything the host can see that may change the catalog.
func (s *server) catalogKey() string {
	sum := sha256.New()
	fmt.Fprintln(sum, s.expander().server(s.config), s.hub.names(), s.hub.opts.Language, string(s.hub.opts.Settings))
	for _, path := range s.files() {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (h *Hub) names() []string {
	names := make([]string, len(h.servers))
	for i, s := range h.servers {
		names[i] = s.config.Name
	}
	return names
}

// remember keeps a new catalog. A cache that is lost or torn only costs a start.
func (s *server) remember(c *catalog) {
	s.mu.Lock()
	s.catalog = c
	s.mu.Unlock()
	path := s.cachePath()
	if path == "" {
		return
	}
	data, err := json.Marshal(c)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		s.log.note("its tools could not be remembered: " + err.Error())
	}
}

// catchUp reads the lists again if the server has announced a change. If that
// fails, the old ones serve.
func (c *conn) catchUp(ctx context.Context) {
	if !wait(ctx, c.settled) || c.ctx.Err() != nil {
		return
	}
	before := c.server.known()
	k := c.begin(ctx, nil)
	err := c.refresh(k.ctx)
	k.finish()
	switch {
	case err != nil && ctx.Err() != nil:
		c.stale.Store(true) // the caller gave up, so the next one must ask
	case err != nil:
		c.server.log.note("its tools could not be listed: " + plain(err).Error())
	case c.server.known() != before:
		c.server.hub.changed()
	}
}

func (c *conn) refresh(ctx context.Context) error {
	select {
	case c.listing <- struct{}{}:
		defer func() { <-c.listing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !c.stale.Swap(false) {
		return nil
	}
	fresh := &catalog{Key: c.key}
	var err error
	if fresh.Tools, err = c.listTools(ctx); err != nil {
		return err
	}
	if fresh.Prompts, err = c.listPrompts(ctx); err != nil {
		c.server.log.note("its prompts could not be listed: " + plain(err).Error())
	}
	c.server.remember(fresh)
	return nil
}

const maxPages = 1000

func (c *conn) listTools(ctx context.Context) ([]Tool, error) {
	var (
		tools   []Tool
		req     mcp.ListToolsRequest
		cursors []mcp.Cursor
	)
	seen, servers := map[string]bool{}, c.server.hub.names()
	for {
		page, err := verbatim(ctx, c.client.ListToolsByPage, req)
		if answered(err) && c.client.GetServerCapabilities().Tools == nil {
			return nil, nil // some servers have tools without declaring them, so all are asked
		} else if err != nil {
			return nil, err
		}
		for _, raw := range field[[]json.RawMessage](page, "tools") {
			t := parseTool(c.server.config.Name, raw)
			if t.Name == "" || seen[t.Name] {
				c.server.log.note(fmt.Sprintf("a tool with no name of its own is left out: %.200s", raw))
				continue
			}
			seen[t.Name], t.WireName = true, wireName(t.Server, t.Name, servers)
			tools = append(tools, t)
		}
		req.Params.Cursor = field[mcp.Cursor](page, "nextCursor")
		if req.Params.Cursor == "" || slices.Contains(cursors, req.Params.Cursor) || len(cursors) == maxPages {
			return tools, nil
		}
		cursors = append(cursors, req.Params.Cursor)
	}
}

// Files returns, by server, the local files that it runs from: its command and
// those of its arguments that are files. A change to one calls for a restart.
func (h *Hub) Files() map[string][]string {
	files := map[string][]string{}
	for _, s := range h.enabled() {
		if paths := s.files(); len(paths) > 0 {
			files[s.config.Name] = paths
		}
	}
	return files
}

// scriptTypes tells a server's program from the data it is given, which it may
// write to all the time.
var scriptTypes = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb", ".php", ".sh", ".ps1", ".go", ".jar", ".dll", ".lua", ".pl"}

func (s *server) files() (paths []string) {
	if s.config.Transport != Stdio {
		return nil
	}
	c := s.expander().server(s.config)
	add := func(dir, name string) {
		path := resolve(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	cwd := resolve(s.hub.opts.Dir, c.Cwd)
	add(s.hub.opts.Dir, c.Command)
	add(cwd, c.Command)
	add(s.hub.opts.Dir, c.EnvFile)
	for _, arg := range c.Args {
		if slices.Contains(scriptTypes, filepath.Ext(arg)) {
			add(cwd, arg)
		}
	}
	return paths
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
