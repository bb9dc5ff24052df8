package guard

import (
	"cmp"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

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
	if g.pausedOn(account) {
		return w.pauseEnds(g.state.PausedUntil)
	}
	return ""
}

func (w voice) pauseEnds(at time.Time) string {
	return w.say("Limits are paused until ${when}", vars{"when": w.when(at)})
}

// playing names the games that a child is running.
func (g *Guard) playing(child *ledger.Child) []string {
	names := []string{}
	for _, r := range g.state.Runs {
		if r.Account == child.Account && g.player(r.Account) == child && !g.parentPlaysOn(r.Account) {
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
	if c.caller == contract.Model && !c.isParent && child != c.player(c.from.account) {
		return statusReply{}, refuse("You can see only your own figures.", nil)
	}
	now, today := c.now(), rules.DateOf(c.now())
	v := rules.Decide(child.Rules, child.Usage, "", now)
	used := child.Usage.Days[today].Used
	s := statusReply{
		Child: child.Name, Used: seconds(used), UsedWeek: seconds(usedInWeek(child, today)), Remaining: seconds(v.Total),
		Playing: c.playing(child), Paused: c.pausedFor(child) || c.parentPlaysOn(child.Account), Alerts: len(c.state.Inbox),
	}
	if v.Total == rules.Forever {
		s.Unlimited, s.Remaining = true, seconds(today.At(rules.Midnight, c.zone).Sub(now))
	}
	parts := []string{c.say("${name}: ${standing}. Played today: ${used}.", vars{"name": child.Name, "standing": c.standing(v), "used": c.length(used)})}
	if s.Paused {
		parts = append(parts, c.say("${sentence}.", vars{"sentence": cmp.Or(c.excuse(child.Account, c.voice), c.pauseEnds(c.state.PausedUntil))}))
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
