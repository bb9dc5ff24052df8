// Package toolset joins the tools that a server describes in tools.json to
// their code, and puts what they say into the user's language.
package toolset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// A Phrase is an English sentence that can be translated, and an error.
type Phrase struct {
	English string
	Vars    deck.Vars
}

// Say makes a phrase. Each placeholder's name is followed by its value.
func Say(english string, pairs ...any) Phrase {
	p := Phrase{english, deck.Vars{}}
	for i := 0; i+1 < len(pairs); i += 2 {
		p.Vars[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return p
}

func (p Phrase) Error() string { return new(deck.Deck).Say("en", p.English, p.Vars) }

// A Call is what a tool's code knows besides its arguments.
type Call struct {
	Language     string
	Conversation string // see [contract.ConversationKey]
	Aside        string // see [contract.AsideKey]
	seal         string
	deck         *deck.Deck
	request      mcp.CallToolRequest
}

// Previewed reports whether the host was shown this call's plan, and so could ask about it.
func (c Call) Previewed() bool { return c.seal != "" }

// Tell puts an error, or a phrase, into the user's language.
func (c Call) Tell(err error) string {
	if p, ok := errors.AsType[Phrase](err); ok {
		return c.deck.Say(c.Language, p.English, p.Vars)
	}
	return err.Error()
}

// Global is a screen with the named card in the panel.
func (c Call) Global(name string, data any) (contract.Screen, error) {
	card, err := c.deck.Card(c.Language, name, data)
	return contract.Screen{Cards: &contract.Cards{Global: card}}, err
}

// Progress restarts the call's deadline. A total of 0 means unknown.
func (c Call) Progress(ctx context.Context, done, total int) {
	contract.Progress(ctx, c.request, float64(done), float64(total), "")
}

// KeepAlive reports progress until it is stopped, for work that has a deadline of its own.
func (c Call) KeepAlive(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for beat := 1; ; beat++ {
			select {
			case <-time.After(5 * time.Second):
				c.Progress(ctx, beat, 0)
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// A Reply is text for the model, and data for scripts and the screen. Text from
// outside must follow a line of the server's own: a host reads a result that is
// all JSON as the server's cards, and one that is all SVG as its picture.
type Reply struct {
	Text string
	Data any
}

// A Tool is the code of one entry in tools.json.
type Tool struct{ run, preview handler }

type handler func(context.Context, Call) (Reply, error)

// Run is a tool with no preview. Its reply's data is kept even if it fails.
func Run[Args any](run func(context.Context, Call, Args) (Reply, error)) Tool {
	return Tool{run: func(ctx context.Context, c Call) (Reply, error) {
		var args Args
		if err := c.request.BindArguments(&args); err != nil {
			return Reply{}, fmt.Errorf("the arguments do not fit the tool: %w", err)
		}
		return run(ctx, c, args)
	}}
}

// NewServer serves the tools of tools.json in fsys, which is also a deck.
func NewServer(name string, fsys fs.FS, language string, code map[string]Tool) (*server.MCPServer, error) {
	wording, err := deck.Load(fsys)
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(fsys, "tools.json")
	if err != nil {
		return nil, err
	}
	var tools []mcp.Tool
	if err := json.Unmarshal(data, &tools); err != nil {
		return nil, fmt.Errorf("tools.json: %w", err)
	}
	s := server.NewMCPServer(name, "1.0.0", server.WithRecovery())
	add := func(tool mcp.Tool, h handler) {
		s.AddTool(tool, func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			ctx, cancel := context.WithCancel(ctx) // frees what the code has tied to the call
			defer cancel()
			host := contract.CallOf(req)
			c := Call{Language: cmp.Or(host.Language, language), Conversation: host.Conversation, Aside: host.Aside, seal: host.Seal, deck: wording, request: req}
			reply, err := h(ctx, c)
			if err != nil {
				reply.Text = c.Tell(err)
			}
			result := mcp.NewToolResultStructured(reply.Data, reply.Text)
			result.IsError = err != nil
			return result, nil
		})
	}
	for _, tool := range tools {
		if preview := code[tool.Name].preview; preview != nil {
			twin := previewOf(tool)
			tool.Meta = mcp.NewMetaFromMap(map[string]any{contract.PreviewKey: twin.Name})
			add(twin, preview)
		}
		add(tool, code[tool.Name].run)
	}
	return s, nil
}

func previewOf(tool mcp.Tool) mcp.Tool {
	tool.Description = "Say what " + tool.Name + " would do, and do nothing."
	tool.Name = "preview_" + tool.Name
	tool.Annotations = mcp.ToolAnnotation{ReadOnlyHint: new(true)}
	tool.Meta = mcp.NewMetaFromMap(map[string]any{"ui": map[string]any{"visibility": []string{"app"}}})
	return tool
}
