package guard

import (
	"slices"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
)

// sync takes a desktop server's report. Any program in the child's account can
// send one, so it is believed only as far as checkPresence and watchForGaps say.
func (c *call) sync(report link.Report) (link.Orders, error) {
	s, now := c.seat(c.from.account), c.now()
	unknown := func(id string) bool { _, ok := c.game(id); return !ok }
	report.Tabs = slices.DeleteFunc(report.Tabs[:min(len(report.Tabs), len(c.library.all))], unknown)
	if unknown(report.Titled) {
		report.Titled = ""
	}
	if !report.Leaving {
		s.report, s.reportedAt = report, now
	}
	if report.Away || report.Slept {
		c.vacate(c.from.account)
	}
	for _, id := range append(slices.Clip(report.Tabs), report.Titled) {
		if game, ok := c.game(id); ok && len(c.childrenOn(c.from.account)) > 0 {
			c.introduce(game, true)
		}
	}
	// A game may have been given more time while its order waited.
	s.ask = slices.DeleteFunc(s.ask, func(p games.Process) bool { return !c.verdict(c.from.account, p.Game).Blocked() })
	orders := link.Orders{Notices: s.notices, CloseTabs: s.closeTabs, Ask: s.ask, Edition: c.library.edition}
	if now.Sub(s.noticedAt) > noticeLife {
		orders.Notices, orders.CloseTabs = nil, nil
	}
	s.notices, s.closeTabs, s.ask = nil, nil, nil
	orders.Open, s.open = s.open, ""
	orders.Calm = c.calm(c.from.account) && len(report.Tabs) == 0 && report.Titled == ""
	s.resting = orders.Calm
	if report.Edition != orders.Edition {
		orders.Web = slices.DeleteFunc(slices.Clone(c.library.all), func(g games.Game) bool { return len(g.Sites)+len(g.Titles) == 0 })
	}
	return orders, nil
}

// inSight leaves out the unknown programs that have no window, since nobody plays those.
func (g *Guard) inSight(processes []games.Process) []games.Process {
	return slices.DeleteFunc(processes, func(p games.Process) bool {
		report := g.seat(p.Account).sees(g.now())
		return p.Game == "" && (p.Background || report.AllWindows) && !slices.Contains(report.Windows, p.PID)
	})
}

// calm reports whether nothing at an account depends on a prompt report: no
// order waits, no game runs, and no parent's turn would end with a lock.
func (g *Guard) calm(account string) bool {
	s := g.seat(account)
	for v := range g.visitors {
		if v.account == account && v.token != "" {
			return false
		}
	}
	return len(s.notices)+len(s.closeTabs)+len(s.ask) == 0 && s.open == "" && !g.now().Before(s.parentUntil) &&
		!slices.ContainsFunc(g.state.Runs, func(r *ledger.Run) bool { return r.Account == account })
}

func (g *Guard) summon() {
	for account, s := range g.seats {
		if s.resting && !g.calm(account) {
			s.resting = false
			g.server.SendNotificationToAllClients(link.Summons, nil)
		}
	}
}

func (c *call) permit(wish link.Wish) (link.Permit, error) {
	game, err := c.findGame(wish.Game)
	if err != nil {
		return link.Permit{}, err
	}
	if v := c.verdict(c.from.account, game.ID); v.Blocked() {
		c.noteOnce(ledger.Entry{Kind: ledger.Refused, Child: c.playerID(c.from.account), Game: game.ID, Text: string(v.Reason)})
		return link.Permit{}, refuse("${reason}", vars{"reason": c.reason(v)})
	}
	return link.Permit{Game: game}, nil
}
