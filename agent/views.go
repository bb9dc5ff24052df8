package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"agentforge/agent/event"
	"agentforge/internal/words"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// What an MCP App in a panel can ask of the host. Each request names the panel,
// and the panel decides the server: a view never reaches another.

// declinedKey, in a result's _meta, tells a view that the user said no. There is then nothing to show.
const declinedKey = "agentforge/declined"

// view returns an open MCP App and the servers.
func (a *Agent) view(ctx context.Context, id string) (seat, event.Panel, *mcpx.Hub, error) {
	s, p, err := a.panel(ctx, id)
	if err == nil && p.Resource == "" {
		err = a.fail("That panel is no longer open.", nil)
	}
	if err != nil {
		return s, p, nil, err
	}
	hub, err := a.hub(a.kit.Load())
	return s, p, hub, err
}

// View returns the document of a panel's MCP App.
func (a *Agent) View(ctx context.Context, panel string) (mcpx.View, error) {
	_, p, hub, err := a.view(ctx, panel)
	if err != nil {
		return mcpx.View{}, err
	}
	return hub.View(ctx, p.Server, p.Resource)
}

// ViewRead reads a resource of the panel's server.
func (a *Agent) ViewRead(ctx context.Context, panel, uri string) (json.RawMessage, error) {
	_, p, hub, err := a.view(ctx, panel)
	if err != nil {
		return nil, err
	}
	return hub.Read(ctx, p.Server, uri)
}

// ViewCall calls a tool of the panel's server and returns the MCP result. A
// view may call often, so only the cards in the result enter the log.
func (a *Agent) ViewCall(ctx context.Context, panel, name string, args json.RawMessage) (raw json.RawMessage, err error) {
	s, p, _, err := a.view(ctx, panel)
	if err != nil {
		return nil, err
	}
	k, conv := a.kit.Load(), s.conversation
	err = conv.perform(ctx, func(ctx context.Context) error {
		c := call{tool: a.find(ctx, k, p.Server+"/"+name), args: args, caller: contract.View, role: s.role, owner: conv.owner.id, task: rand.Text()}
		if c.tool.missing == nil && c.tool.Server != p.Server {
			c.objection = "A view can call only its own server's tools."
		}
		result := a.gate(ctx, k, c)
		if raw = result.raw; result.declined {
			raw = encode(map[string]any{"isError": true, "content": []any{}, "_meta": map[string]bool{declinedKey: true}})
		} else if raw == nil {
			raw = textResult(result.Text, true)
		}
		shown := a.screen(k, c, c.entry(rand.Text()), result)
		return conv.do(func() error { return conv.record(0, shown(&conv.scene)...) })
	})
	return raw, err
}

func textResult(text string, failed bool) json.RawMessage {
	return encode(map[string]any{"isError": failed, "content": []any{map[string]string{"type": "text", "text": text}}})
}

// ViewContext sets what the model is told of a panel at the next turn. The latest wins.
func (a *Agent) ViewContext(ctx context.Context, panel, text string) error {
	s, p, _, err := a.view(ctx, panel)
	if err != nil {
		return err
	}
	c := s.conversation
	return c.do(func() error {
		c.viewContext[p.ID] = "The " + p.Title + " panel shows: " + words.Clip(text, maxResult)
		return nil
	})
}

// ViewLink opens a page in the browser if the user agrees. A view's script can
// ask with no click, and the address could carry out whatever the view has seen.
func (a *Agent) ViewLink(ctx context.Context, panel, url string) error {
	_, p, _, err := a.view(ctx, panel)
	if err != nil {
		return err
	}
	return a.openURL(ctx, p.Server, url)
}

// ViewMessage starts a turn with words from a panel.
func (a *Agent) ViewMessage(ctx context.Context, panel, text string) error {
	s, _, _, err := a.view(ctx, panel)
	if err != nil {
		return err
	}
	return a.tell(s, event.Event{Kind: event.KindUser, Source: event.View, Text: text})
}
