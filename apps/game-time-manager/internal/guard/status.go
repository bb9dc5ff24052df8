package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/game-time-manager/internal/ledger"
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
		Session:      v.session,
		Unguarded:    !g.ready(),
		Autostart:    g.state.Family.Autostart,
		// Until a child is chosen, nobody's permission to chat applies.
		NoChat: len(g.childrenOn(v.account)) > 0,
	}
	if child := g.player(v.account); child != nil {
		status.Person, status.PersonName, status.NoChat = child.ID, child.Name, child.NoChat
	}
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

// standing is the time left, or why there is none.
func (w voice) standing(v rules.Verdict) string {
	switch {
	case v.Blocked():
		return w.cause(v.Reason)
	case v.Total == rules.Forever:
		return w.say("No limit today", nil)
	}
	return w.say("${left} left", vars{"left": w.left(v.Total)})
}

// excuse says why the rules are lifted from an account, if they are.
func (g *Guard) excuse(account string, w voice) string {
	if until := g.seat(account).parentUntil; g.now().Before(until) {
		return w.say("A parent is playing until ${when}", vars{"when": w.when(until)})
	}
	if g.now().Before(g.state.PausedUntil) {
		return w.say("Limits are paused until ${when}", vars{"when": w.when(g.state.PausedUntil)})
	}
	return ""
}

// playing names the games that a child is running.
func (g *Guard) playing(child *ledger.Child) []string {
	names := []string{}
	for _, r := range g.state.Runs {
		if r.Account == child.Account && g.player(r.Account) == child && !g.now().Before(g.seat(r.Account).parentUntil) {
			names = append(names, g.gameName(r.Game))
		}
	}
	return names
}

// spending reports whether a child's time left is going down.
func (g *Guard) spending(child *ledger.Child) bool {
	return slices.ContainsFunc(g.state.Runs, func(r *ledger.Run) bool { return r.Child == child.ID && !child.Rules.Games[r.Game].Free })
}

type forChild struct {
	Child string `json:"child"`
}

type statusReply struct {
	reply
	Child     string   `json:"child"`
	Used      int      `json:"used_seconds_today"`
	UsedWeek  int      `json:"used_seconds_week"`
	Remaining int      `json:"remaining_seconds"` // with no limit, until midnight
	Unlimited bool     `json:"unlimited,omitempty"`
	Playing   []string `json:"playing"`
	// Reason says why play is blocked, and Rule is its code. Both are empty if it is not.
	Reason string       `json:"reason"`
	Rule   rules.Reason `json:"rule,omitempty"`
	Paused bool         `json:"paused,omitempty"`
	Alerts int          `json:"alerts"` // how many things await the parent
}

func (c *call) status(args forChild) (statusReply, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return statusReply{}, err
	}
	now, today := c.now(), rules.DateOf(c.now())
	v := rules.Decide(child.Rules, child.Usage, "", now)
	used := child.Usage.Days[today].Used
	s := statusReply{
		Child: child.Name, Used: seconds(used), UsedWeek: seconds(usedInWeek(child, today)), Remaining: seconds(v.Total),
		Playing: c.playing(child), Paused: c.excused(child.Account), Alerts: len(c.state.Inbox),
	}
	if v.Total == rules.Forever {
		s.Unlimited, s.Remaining = true, seconds(today.At(rules.Midnight, c.zone).Sub(now))
	}
	parts := []string{c.say("${name}: ${standing}. Played today: ${used}.", vars{"name": child.Name, "standing": c.standing(v), "used": c.length(used)})}
	if s.Paused {
		parts = append(parts, c.say("${sentence}.", vars{"sentence": c.excuse(child.Account, c.voice)}))
	} else if v.Blocked() {
		s.Reason, s.Rule = c.reason(v), v.Reason
		parts = append(parts, c.outlook(v))
	}
	if len(s.Playing) > 0 {
		parts = append(parts, c.say("Playing now: ${games}.", vars{"games": c.list(s.Playing)}))
	}
	s.Message = c.sentences(parts...)
	s.text = s.Message + "\n" + c.describeRules(child.Rules)
	return s, nil
}

func usedInWeek(child *ledger.Child, today rules.Date) (sum time.Duration) {
	for d := today.Monday(); d <= today; d = d.Add(1) {
		sum += child.Usage.Days[d].Used
	}
	return sum
}

func seconds(d time.Duration) int { return int(d.Round(time.Second).Seconds()) }
