package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"agentforge/agent/event"
	"agentforge/internal/words"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// embeddableTool is how a server with no MCP App gives the address of its page.
const embeddableTool = "get_embeddable_url"

// maxPanelResult is the largest result that is kept for a view to be restored with.
const maxPanelResult = 4 << 20

var webAddress = regexp.MustCompile(`https?://[^\s"'<>]+`)

// panelsOf returns the panels that a result opens or updates.
func (a *Agent) panelsOf(k *kit, c call, entry event.Call, r Result) (panels []event.Panel) {
	t := c.tool
	if t.View != "" && r.raw != nil && c.caller != contract.View {
		p := event.Panel{Server: t.Server, Title: k.translate(phrase(t.Server)), Resource: t.View, Call: &entry, Text: words.Clip(r.Text, previewResult)}
		if p.Result = r.raw; len(r.raw) > maxPanelResult {
			p.Result = textResult(p.Text, r.Outcome != event.OK)
		}
		panels = append(panels, p)
	}
	web := r.screen.Webview
	if web == nil && t.Name == embeddableTool && r.Outcome == event.OK {
		web = &contract.Webview{URL: webAddress.FindString(r.Text)}
		_ = json.Unmarshal(r.Structured, web) // it may give a title and a mode as well
	}
	if web == nil {
		return panels
	}
	origin, err := originOf(web.URL)
	if err != nil {
		a.log.Warn("a server's page cannot be shown", "tool", t.id(), "error", err)
		return panels
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.origins[origin] = t.Server
	p := webPanel(t.Server, *web)
	if t.Name == embeddableTool {
		p.Call = &entry
	}
	return append(panels, p)
}

func webPanel(server string, web contract.Webview) event.Panel {
	p := event.Panel{Server: server, Title: cmp.Or(web.Title, phrase(server)), URL: web.URL}
	if isMode(web.Mode) {
		p.Mode = web.Mode
	}
	return p
}

func isMode(mode string) bool {
	return slices.Contains([]string{"normal", "compact", "mini", "fullscreen"}, mode)
}

func originOf(address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		return "", fmt.Errorf("%q is not an http or https address", words.Clip(address, 200))
	}
	return u.Scheme + "://" + u.Host, nil
}

// withPanels opens panels. One for the same view, or the same server's page of
// the same title or address, takes that one's place and keeps its mode.
func withPanels(open []event.Panel, opened ...event.Panel) []event.Panel {
	open = slices.Clone(open)
	for _, p := range opened {
		i := slices.IndexFunc(open, func(o event.Panel) bool {
			return o.Server == p.Server && o.Resource == p.Resource && (o.URL == p.URL || o.Title == p.Title)
		})
		if i < 0 {
			p.ID, p.Mode = rand.Text(), cmp.Or(p.Mode, "normal")
			open = append(open, p)
		} else {
			p.ID, p.Mode = open[i].ID, open[i].Mode
			open[i] = p
		}
	}
	return open
}

// embed opens a server's own page after the first use of one of its tools,
// unless it has an MCP App to show instead.
func (a *Agent) embed(ctx context.Context, k *kit, s seat, used tool) {
	conv, seen := s.conversation, true
	conv.try(func() { seen, conv.embedded[used.Server] = conv.embedded[used.Server], true })
	if seen || used.Server == "" || used.Name == embeddableTool || !a.config.Interactive {
		return
	}
	tools, _ := k.servers.hub.Tools(ctx)
	has := func(test func(mcpx.Tool) bool) bool {
		return slices.ContainsFunc(tools, func(t mcpx.Tool) bool { return t.Server == used.Server && test(t) })
	}
	if !has(func(t mcpx.Tool) bool { return t.Name == embeddableTool }) || has(func(t mcpx.Tool) bool { return t.View != "" }) {
		return
	}
	c := call{tool: a.find(ctx, k, used.Server+"/"+embeddableTool), caller: contract.Host, role: s.role, conversation: conv.now().id}
	shown := a.screen(k, c, c.entry(rand.Text()), a.gate(ctx, k, c))
	a.warn("open a panel", conv.do(func() error { return conv.record(0, shown(&conv.scene)...) }))
}

// renewAddresses asks again where restored pages are: a server's port lasts only as long as it does.
func (a *Agent) renewAddresses(ctx context.Context, k *kit, s seat) {
	for _, p := range s.conversation.now().panels {
		if p.URL != "" && p.Call != nil {
			a.fetch(ctx, k, s, call{tool: a.find(ctx, k, p.Call.Tool), args: p.Call.Args}, func(*scene) bool { return true })
		}
	}
}

func (a *Agent) panel(ctx context.Context, id string) (seat, event.Panel, error) {
	s := a.seated()
	if s.conversation != nil {
		for _, p := range s.conversation.now().panels {
			if p.ID == id {
				return s, p, ctx.Err()
			}
		}
	}
	return s, event.Panel{}, a.fail("That panel is no longer open.", nil)
}

// SetPanelMode changes how much room a panel has.
func (a *Agent) SetPanelMode(ctx context.Context, id, mode string) error {
	if !isMode(mode) {
		return fmt.Errorf("no panel mode is named %q", mode)
	}
	return a.editPanel(ctx, id, func(p event.Panel) []event.Panel { p.Mode = mode; return []event.Panel{p} })
}

// ClosePanel closes a panel.
func (a *Agent) ClosePanel(ctx context.Context, id string) error {
	return a.editPanel(ctx, id, func(event.Panel) []event.Panel { return nil })
}

func (a *Agent) editPanel(ctx context.Context, id string, edit func(event.Panel) []event.Panel) error {
	s, _, err := a.panel(ctx, id)
	if err != nil {
		return err
	}
	c := s.conversation
	return c.do(func() error {
		i := slices.IndexFunc(c.scene.panels, func(p event.Panel) bool { return p.ID == id })
		if i < 0 {
			return errors.New("that panel is no longer open")
		}
		panels := slices.Replace(slices.Clone(c.scene.panels), i, i+1, edit(c.scene.panels[i])...)
		return c.record(0, event.Event{Kind: event.KindPanels, Panels: panels})
	})
}
