package guard

import (
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
)

// The guard's own reasons, for when there are no child's rules to go by.
const (
	noPlayer rules.Reason = "no_player"
	noRules  rules.Reason = "set_up_lost"
)

const (
	// A second grace this soon after the last would make a minute earned, or a
	// question left unanswered, worth a grace every time.
	graceRest = 5 * time.Minute
	// longestQuestion is the most that "Who is playing?" waits for an answer.
	longestQuestion = 30 * time.Second
)

// excused reports whether the parent has lifted the rules from an account for now.
func (g *Guard) excused(account string) bool {
	return g.pausedOn(account) || g.parentPlaysOn(account)
}

// verdict judges a game for whoever is at an account.
func (g *Guard) verdict(account, game string) rules.Verdict {
	child := g.player(account)
	switch {
	case g.state.Lost:
		return rules.Verdict{Reason: noRules}
	case g.excused(account) || len(g.childrenOn(account)) == 0:
		return rules.Verdict{Left: rules.Forever, Total: rules.Forever}
	case child == nil:
		return rules.Verdict{Reason: noPlayer}
	}
	return rules.Decide(child.Rules, child.Usage, game, g.now())
}

// enforce carries out the referee's call on one game.
func (g *Guard) enforce(s *sighting) {
	seat, v := g.seat(s.account), g.verdict(s.account, s.game)
	if v.Reason == noPlayer && seat.away && !s.run.Ending() {
		return // nobody is there to be asked
	}
	wasEnding := s.run.Ending()
	call := s.run.Judge(v, g.timing(s, v), g.now())
	if wasEnding != s.run.Ending() || call == referee.Close {
		g.changed()
	}
	words, game := g.voice(seat.language), g.gameName(s.game)
	switch call {
	case referee.PlayOn:
	case referee.Warn:
		seat.tell(g.now(), words.warning(game, v))
	case referee.Grace:
		seat.tell(g.now(), words.grace(game, v, s.run.CloseAt.Sub(g.now())))
		if v.Reason == noPlayer {
			seat.raise()
		}
	case referee.Close:
		g.askToClose(s, v)
	case referee.Stuck:
		g.alert(ledger.Entry{Kind: ledger.Stuck, Child: g.playerID(s.account), Game: s.game})
		fallthrough
	case referee.Force:
		g.force(s)
	}
}

// timing gives a run that is about to end its grace, if one is due.
func (g *Guard) timing(s *sighting, v rules.Verdict) referee.Timing {
	r, last := rules.Default(), &g.seat(s.account).askedAt
	if children := g.childrenOn(s.account); len(children) > 0 {
		r = children[0].Rules
	}
	if child := g.player(s.account); child != nil {
		r, last = child.Rules, &child.GraceAt
	}
	t := referee.Timing{Grace: time.Duration(r.GraceSeconds) * time.Second, Close: time.Duration(r.CloseSeconds) * time.Second}
	if !v.Blocked() || s.run.Ending() || !slices.Contains([]rules.Reason{rules.DaySpent, rules.WeekSpent, noPlayer}, v.Reason) {
		return t
	}
	// Games that end in the same tick share one grace.
	if since := g.now().Sub(*last); since > 0 && since < t.Grace+graceRest {
		t.Grace = 0
		return t
	}
	if v.Reason == noPlayer {
		t.Grace, s.run.Admitted = min(t.Grace, longestQuestion), true
	}
	if s.run.Admitted {
		*last = g.now()
	}
	return t
}

func (g *Guard) askToClose(s *sighting, v rules.Verdict) {
	seat, kind := g.seat(s.account), ledger.Refused
	if s.run.Admitted {
		kind = ledger.Closed
	}
	g.noteOnce(ledger.Entry{Kind: kind, Child: g.playerID(s.account), Game: s.game, Text: string(v.Reason)})
	words := g.voice(seat.language)
	title := words.say("Please close ${game}", vars{"game": g.gameName(s.game)})
	if s.closable() {
		title = words.say("${game} was closed", vars{"game": g.gameName(s.game)})
		seat.closed = closing{s.game, g.playerID(s.account), v, g.now()}
		seat.raise()
	}
	seat.tell(g.now(), link.Notice{Title: title, Body: words.reason(v), Urgent: true})
	for _, p := range s.processes {
		g.ask(seat, p)
	}
	seat.closeTab(s)
}

// ask finds someone who can close a process politely. A Windows service cannot
// reach a user's windows. Their desktop server can, unless the game outranks it.
func (g *Guard) ask(s *seat, p games.Process) {
	err := g.computer.Ask(p)
	if err == nil {
		return
	}
	reporting := g.now().Sub(s.reportedAt) <= link.MaxAge
	if g.config.Service && (p.Elevated || !reporting) {
		if err = g.computer.AskInSession(p); err == nil {
			return
		}
	}
	if !reporting {
		g.config.Log.Warn("cannot ask a game to close", "game", p.Game, "err", err)
		return
	}
	s.ask = append(s.ask[max(0, len(s.ask)-63):], p)
}

func (g *Guard) force(s *sighting) {
	for _, p := range s.processes {
		if err := g.computer.Kill(p); err != nil && !s.run.Stuck {
			g.config.Log.Warn("cannot end a game", "game", s.game, "err", err)
		}
	}
	g.seat(s.account).closeTab(s)
}
