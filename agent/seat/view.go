package seat

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"

	"agentforge/agent/conversation"
	"agentforge/agent/event"
	"agentforge/agent/internal/jsonval"
	"agentforge/internal/phrase"
	"agentforge/internal/words"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// declinedKey, in a result's _meta, tells a view that the user said no. There is then nothing to show.
const declinedKey = "agentforge/declined"

var errNoPanel = phrase.New("That panel is no longer open.")

// A Panel is one that is open.
type Panel struct {
	event.Panel
	seat Seat
}

// Panel finds an open panel.
func (s Seat) Panel(id string) (Panel, error) {
	if s.Conversation != nil {
		for _, p := range s.Conversation.Now().Panels {
			if p.ID == id {
				return Panel{p, s}, nil
			}
		}
	}
	return Panel{}, errNoPanel
}

// SetMode changes how much room the panel has.
func (p Panel) SetMode(mode string) error {
	if !isMode(mode) {
		return fmt.Errorf("no panel mode is named %q", mode)
	}
	return p.edit(func(now event.Panel) []event.Panel { now.Mode = mode; return []event.Panel{now} })
}

// Close closes the panel.
func (p Panel) Close() error { return p.edit(func(event.Panel) []event.Panel { return nil }) }

func (p Panel) edit(change func(event.Panel) []event.Panel) error {
	return p.seat.Conversation.Record(0, func(now *conversation.Scene) []event.Event {
		i := slices.IndexFunc(now.Panels, func(open event.Panel) bool { return open.ID == p.ID })
		if i < 0 {
			return nil
		}
		return []event.Event{{Kind: event.KindPanels, Panels: slices.Replace(slices.Clone(now.Panels), i, i+1, change(now.Panels[i])...)}}
	})
}

// A View is an MCP App in a panel, and what it can ask of the host. The panel
// decides the server: a view never reaches another.
type View struct {
	panel event.Panel
	seat  Seat
	hub   *mcpx.Hub
}

// View finds an open MCP App.
func (s Seat) View(id string) (View, error) {
	p, err := s.Panel(id)
	if err != nil || p.Resource == "" {
		return View{}, errNoPanel
	}
	hub, err := s.Kit.Hub()
	return View{p.Panel, s, hub}, err
}

// Document returns the view's HTML.
func (v View) Document(ctx context.Context) (mcpx.View, error) {
	return v.hub.View(ctx, v.panel.Server, v.panel.Resource)
}

// Read reads a resource of the view's server.
func (v View) Read(ctx context.Context, uri string) (json.RawMessage, error) {
	return v.hub.Read(ctx, v.panel.Server, uri)
}

// Call calls a tool of the view's server and returns the MCP result. A view may
// call often, so only the cards in the result enter the log.
func (v View) Call(ctx context.Context, name string, args json.RawMessage) (raw json.RawMessage, err error) {
	s := v.seat
	err = s.Conversation.Perform(ctx, func(ctx context.Context) error {
		c := s.NewCall(ctx, contract.View, v.panel.Server+"/"+name, args)
		c.Conversation, c.Task = 0, rand.Text()
		if c.Tool.Missing == nil && c.Tool.Server != v.panel.Server {
			c.Objection = "A view can call only its own server's tools."
		}
		result := s.Gate.Call(ctx, s.Kit, c)
		if raw = result.Raw; result.Declined {
			raw = jsonval.Encode(map[string]any{"isError": true, "content": []any{}, "_meta": map[string]bool{declinedKey: true}})
		} else if raw == nil {
			raw = textResult(result.Text, true)
		}
		return s.Conversation.Record(0, s.screen(c, c.Entry(rand.Text()), result))
	})
	return raw, err
}

func textResult(text string, failed bool) json.RawMessage {
	return jsonval.Encode(map[string]any{"isError": failed, "content": []any{map[string]string{"type": "text", "text": text}}})
}

// Note sets what the model is told of the view at the next turn.
func (v View) Note(text string) {
	v.seat.Conversation.Note(v.panel.ID, "The "+v.panel.Title+" panel shows: "+words.Clip(text, MaxResult))
}

// Link opens a page in the browser if the user agrees. A view's script can ask
// with no click, and the address could carry out whatever the view has seen.
func (v View) Link(ctx context.Context, url string) error {
	return v.seat.Requests.OpenURL(ctx, v.panel.Server, url)
}
