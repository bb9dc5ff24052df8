package contract

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// Elicit asks the client's user.
func (p *peer) Elicit(ctx context.Context, req mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	offered := p.session.GetClientCapabilities().Elicitation != nil
	return ask[mcp.ElicitationResult](ctx, p, offered, mcp.MethodElicitationCreate, req.Params)
}

// ListRoots asks for the client's folders.
func (p *peer) ListRoots(ctx context.Context, _ mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	offered := p.session.GetClientCapabilities().Roots != nil
	return ask[mcp.ListRootsResult](ctx, p, offered, mcp.MethodListRoots, struct{}{})
}

// CreateMessage asks the client's model.
func (p *peer) CreateMessage(ctx context.Context, req mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	offered := p.session.GetClientCapabilities().Sampling != nil
	res, err := ask[mcp.CreateMessageResult](ctx, p, offered, mcp.MethodSamplingCreateMessage, req.CreateMessageParams)
	if err != nil {
		return nil, err
	}
	res.Content, err = mcp.ParseSamplingContent(res.Content)
	return res, err
}

func ask[T any](ctx context.Context, p *peer, offered bool, method mcp.MCPMethod, params any) (*T, error) {
	if !offered {
		return nil, fmt.Errorf("the host does not offer %s: %w", method, errors.ErrUnsupported)
	}
	id, reply := mcp.NewRequestId(rand.Text()), make(chan message, 1)
	p.mu.Lock()
	p.pending[id.String()] = reply
	p.mu.Unlock()
	defer p.answered(message{ID: id})

	p.send(ctx, map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "method": method, "params": params})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.gone:
		return nil, errors.New("the host has gone")
	case m := <-reply:
		if m.Error != nil {
			return nil, m.Error.AsError()
		}
		res := new(T)
		return res, json.Unmarshal(m.Result, res)
	}
}

// answered hands a response to the request that waits for it, at most once.
func (p *peer) answered(m message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if reply, ok := p.pending[m.ID.String()]; ok {
		delete(p.pending, m.ID.String())
		reply <- m
	}
}
