package guard

import (
	"context"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
)

// A sighting is one game on one account, in every form it was seen in.
type sighting struct {
	account, game string
	processes     []games.Process
	tab           bool // in the game browser
	run           *ledger.Run
}

// closable is false for a game that is only in another browser's title.
func (s *sighting) closable() bool { return s.tab || len(s.processes) > 0 }

func (g *Guard) look() (seen []*sighting) {
	if !g.ready() && !g.state.Lost {
		return nil
	}
	see := func(account, game string) *sighting {
		i := slices.IndexFunc(seen, func(s *sighting) bool { return s.account == account && s.game == game })
		if i < 0 {
			i, seen = len(seen), append(seen, &sighting{account: account, game: game})
		}
		return seen[i]
	}
	processes, err := g.computer.Scan()
	if err != nil {
		g.config.Log.Error("cannot look for games", "err", err)
	}
	accounts := g.accounts()
	processes = slices.DeleteFunc(processes, func(p games.Process) bool {
		return !slices.Contains(accounts, p.Account) && (!g.state.Lost || !g.config.Service && p.Account != service.Self())
	})
	for _, p := range processes {
		if p.Playing(g.seat(p.Account).sees(g.now()).Windows) {
			s := see(p.Account, p.Game)
			s.processes = append(s.processes, p)
		}
	}
	for _, account := range accounts {
		report := g.seat(account).sees(g.now())
		for _, game := range report.Tabs {
			see(account, game).tab = true
		}
		if report.Titled != "" {
			see(account, report.Titled)
		}
	}
	g.learn(g.inSight(processes))
	return seen
}

// watch charges the last moments to whoever was playing, then judges each game.
func (g *Guard) watch(ctx context.Context, seen []*sighting, length time.Duration, admit bool) {
	before := g.state.Runs
	g.state.Runs = nil
	for _, s := range seen {
		g.checkPresence(ctx, s.account)
		g.follow(s, before, admit)
		g.state.Runs = append(g.state.Runs, s.run)
	}
	if !slices.Equal(before, g.state.Runs) {
		g.changed()
	}
	g.charge(g.state.Runs, length)
	for _, s := range seen {
		g.enforce(s)
		g.watchForGaps(s, length)
	}
}

// follow joins a sighting to its run, and decides who pays for it.
func (g *Guard) follow(s *sighting, runs []*ledger.Run, admit bool) {
	if i := slices.IndexFunc(runs, func(r *ledger.Run) bool { return r.Account == s.account && r.Game == s.game }); i >= 0 {
		s.run = runs[i]
	} else {
		s.run = &ledger.Run{Account: s.account, Game: s.game}
		s.run.Admitted = admit || !g.verdict(s.account, s.game).Blocked()
		// A game that the parent has only just added, or plays themselves, is no child's doing.
		if !admit && !g.parentPlaysOn(s.account) {
			g.childBegins(s.account)
		}
	}
	if len(s.processes) > 0 {
		s.run.PID, s.run.Started = s.processes[0].PID, s.processes[0].Started
	}
	payer := ""
	if child := g.player(s.account); child != nil && !g.excused(s.account) && !g.seat(s.account).away && (s.run.Charged() || !s.closable()) {
		payer = child.ID
	}
	if payer != s.run.Child {
		s.run.Child = payer
		g.changed()
	}
}

// charge bills each child once for the time up to now, however many games they ran.
func (g *Guard) charge(runs []*ledger.Run, length time.Duration) {
	if len(runs) == 0 {
		return
	}
	for _, piece := range rules.Split(g.now().Add(-length), g.now()) {
		for _, child := range g.state.Family.Children {
			var played []string
			for _, r := range runs {
				if r.Child == child.ID {
					played = append(played, r.Game)
					g.extendSpan(r, piece)
				}
			}
			if len(played) > 0 {
				child.Usage.Charge(child.Rules, piece, played)
				g.store.RecordDay(child, piece.Date)
			}
		}
	}
}

func (g *Guard) extendSpan(r *ledger.Run, piece rules.Piece) {
	// The clock's correction for drift leaves a sliver between two ticks.
	if r.Span.Day != piece.Date || r.Span.Child != r.Child || piece.From.Sub(r.Span.To).Abs() > tickEvery/10 {
		r.Span = ledger.Span{Day: piece.Date, Child: r.Child, Game: r.Game, From: piece.From}
	}
	r.Span.To = piece.To
	g.store.RecordSpan(r.Span)
}
