package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/mcpx/contract"
)

const guardTimeout = 10 * time.Second

// guard is an MCP client of the guard that connects again after a failure.
type guard struct {
	dial  func(context.Context) (net.Conn, error)
	news  chan struct{} // holds a value when the next report should not wait
	token string        // the parent's, in the self-test alone

	mu     sync.Mutex
	client *client.Client
}

// call runs one of the guard's tools. A tool's error is the guard's own words.
func (g *guard) call(ctx context.Context, language, tool string, args, result any) error {
	req := mcp.CallToolRequest{Params: mcp.CallToolParams{
		Name: tool, Arguments: args,
		Meta: &mcp.Meta{AdditionalFields: map[string]any{contract.LanguageKey: language, contract.TokenKey: g.token}},
	}}
	g.mu.Lock()
	defer g.mu.Unlock()
	wasConnected := g.client != nil
	res, err := g.sendLocked(ctx, req)
	if err != nil && wasConnected && ctx.Err() == nil {
		res, err = g.sendLocked(ctx, req) // the guard has restarted since the last call
	}
	if err != nil {
		return fmt.Errorf("asking the guard: %w", err)
	}
	if res.IsError && len(res.Content) > 0 {
		return errors.New(mcp.GetTextFromContent(res.Content[0]))
	}
	data, err := json.Marshal(res.StructuredContent)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// farewell makes a last call, unless that would mean starting a guard.
func (g *guard) farewell(ctx context.Context, tool string, args any) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.client != nil {
		_, _ = g.sendLocked(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	}
}

func (g *guard) sendLocked(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if g.client == nil {
		if err := g.connectLocked(ctx); err != nil {
			return nil, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, guardTimeout)
	defer cancel()
	res, err := g.client.CallTool(limited, req)
	if err != nil && ctx.Err() == nil {
		g.closeLocked()
	}
	return res, err
}

func (g *guard) connectLocked(ctx context.Context) error {
	conn, err := g.dial(ctx)
	if err != nil {
		return err
	}
	stream := transport.NewIO(conn, conn, nil)
	transport.WithCommandLogger(slog.New(slog.DiscardHandler))(stream) // it would print our own Close as an error
	g.client = client.NewClient(stream, client.WithProtocolVersion("2025-11-25"))
	g.client.OnNotification(func(mcp.JSONRPCNotification) { g.stir() })
	if err = g.client.Start(context.WithoutCancel(ctx)); err == nil {
		ctx, cancel := context.WithTimeout(ctx, guardTimeout)
		defer cancel()
		_, err = g.client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ClientInfo: mcp.Implementation{Name: "desktop", Version: "1"},
		}})
	}
	if err != nil {
		g.closeLocked()
	}
	return err
}

func (g *guard) stir() {
	select {
	case g.news <- struct{}{}:
	default:
	}
}

func (g *guard) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closeLocked()
}

func (g *guard) closeLocked() {
	if g.client != nil {
		g.client.Close()
		g.client = nil
	}
}
