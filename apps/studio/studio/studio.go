// Package studio is the MCP server that keeps projects: their blueprints, their
// sources, the hard rules that those must pass, and the last good build.
package studio

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

//go:embed cards locales tools *.md live.js
var files embed.FS

func text(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

type studio struct {
	env  contract.Env
	deck *deck.Deck
	// program is AgentForge itself, which checks, installs and opens an app for
	// this server as it would for anyone's.
	program string
	preview preview
	live    live

	changing sync.Mutex // held from reading a project to saving it
	checking sync.Mutex // one browser at a time is all that a small machine wants
}

// New makes the server.
func New(env contract.Env) (s *server.MCPServer, stop func() error, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	words, err := deck.Load(files)
	if err != nil {
		return nil, nil, err
	}
	st := &studio{env: env, deck: words, program: program}
	return st.server(), st.preview.close, nil
}

func (s *studio) server() *server.MCPServer {
	m := server.NewMCPServer("studio", "1.0.0", server.WithRecovery())
	m.EnableSampling()
	for name, handler := range map[string]server.ToolHandlerFunc{
		"home":                        handle(s, s.home),
		"open_project":                handle(s, s.open),
		"parse_blueprint":             handle(s, s.parse),
		"analyze_project_requirement": handle(s, s.analyze),
		"amend_blueprint":             handle(s, s.amend),
		"begin":                       handle(s, s.begin),
		"read_file":                   handle(s, s.read),
		"write_file":                  handle(s, s.write),
		"check":                       handle(s, s.check),
		"preview_publish":             handle(s, s.previewPublish),
		"publish":                     handle(s, s.publish),
		"export":                      handle(s, s.export),
		"install_app":                 handle(s, s.install),
	} {
		tool := mcp.Tool{Name: name}
		if err := json.Unmarshal([]byte(text("tools/"+name+".json")), &tool); err != nil {
			panic(err)
		}
		m.AddTool(tool, handler)
	}
	return m
}

// A request is what a handler knows of its call besides the arguments.
type request struct {
	*studio
	language string
	alive    func() // restarts the call's deadline
}

func (r request) say(english string, vars deck.Vars) string {
	return r.deck.Say(r.language, english, vars)
}

// A reply is text for the model, and data for scripts and the screen.
type reply struct {
	text string
	data any
}

func handle[Args any](s *studio, run func(context.Context, request, Args) (reply, error)) server.ToolHandlerFunc {
	return mcp.NewTypedToolHandler(func(ctx context.Context, req mcp.CallToolRequest, args Args) (*mcp.CallToolResult, error) {
		beats := 0.0
		r, err := run(ctx, request{s, cmp.Or(contract.CallOf(req).Language, s.env.Language), func() {
			beats++
			contract.Progress(ctx, req, beats, 0, "")
		}}, args)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultStructured(r.data, r.text), nil
	})
}

func (s *studio) root() string { return filepath.Join(s.env.DataDir, "projects") }

func (s *studio) current() (*project, error) {
	all, err := projects(s.root())
	if len(all) == 0 {
		return nil, errors.Join(errNoProject, err)
	}
	return all[0], nil
}

// edit changes the current project, with nothing else changing it meanwhile.
func (s *studio) edit(change func(*project) error) (*project, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	p, err := s.current()
	if err != nil {
		return nil, err
	}
	return p, change(p)
}
