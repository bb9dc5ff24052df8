package guard

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

const statusURI = "gametime://status"

// A glance is what a visitor's tray and card depend on. They are refreshed
// when it changes, and so not at all while nothing happens.
type glance struct {
	revision int
	session  string
	excused  bool
	day      rules.Date
	reason   rules.Reason // of a block
	minutes  int          // left
	used     int          // minutes today, by all children, in a parent's view
}

func (g *Guard) glance(v *visitor) glance {
	verdict, today := g.verdict(v.account, ""), rules.DateOf(g.now())
	now := glance{revision: g.revision, session: v.session, excused: g.excused(v.account), day: today, minutes: wholeMinutes(verdict.Total)}
	if verdict.Blocked() {
		now.reason = verdict.Reason
	}
	for _, child := range g.state.Family.Children {
		if v.token != "" {
			now.used += wholeMinutes(child.Usage.Days[today].Used)
		}
	}
	return now
}

func (g *Guard) publish() {
	stale := false
	for v := range g.visitors {
		if now := g.glance(v); now != v.shown {
			v.shown, stale = now, true
		}
	}
	g.summon()
	if stale {
		contract.Updated(g.server, statusURI)
	}
}

func (g *Guard) readStatus(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	v, _ := ctx.Value(visitorKey{}).(*visitor)
	g.mu.Lock()
	defer g.mu.Unlock()
	status := contract.Status{
		Text:         g.trayText(v.account, g.voice("en")),
		Translations: map[string]string{"zh": g.trayText(v.account, g.voice("zh"))},
		Attention:    g.seat(v.account).attention,
		Access:       contract.Access{Session: v.session, Unguarded: !g.ready()},
		Autostart:    g.state.Family.Autostart,
	}
	g.identify(v.account, &status)
	v.shown = g.glance(v)
	text, err := json.Marshal(struct {
		contract.Status
		Revision string `json:"revision"` // differs whenever the card may
	}{status, fmt.Sprint(v.shown.revision, v.shown.day, v.shown.used)})
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: statusURI, MIMEType: "application/json", Text: string(text)}}, err
}

func (g *Guard) trayText(account string, w voice) string {
	child, v := g.player(account), g.verdict(account, "")
	switch {
	case !g.ready():
		return w.say("Not set up yet", nil)
	case g.excused(account):
		return g.excuse(account, w)
	case v.Reason == noPlayer:
		return w.say("Who is playing?", nil)
	case child == nil:
		return w.say("Games are not counted on this account", nil)
	}
	return w.say("${name}: ${standing}", vars{"name": child.Name, "standing": w.standing(v)})
}
