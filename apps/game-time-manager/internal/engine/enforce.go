package engine

import (
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/referee"
	"agentforge/apps/game-time-manager/internal/rules"
)

const (
	// A second grace this soon after the last would make a minute earned, or a
	// question left unanswered, worth a grace every time.
	graceRest = 5 * time.Minute
	// longestQuestion is the most that "Who is playing?" waits for an answer.
	longestQuestion = 30 * time.Second
)

// enforce carries out the referee's call on one game.
func (e *Engine) enforce(s *sighting) {
	seat, v := e.seat(s.account), e.house.Verdict(s.account, s.game)
	if v.Reason == household.NoPlayer && seat.away && !s.run.Ending() {
		return // nobody is there to be asked
	}
	wasEnding := s.run.Ending()
	call := s.run.Judge(v, e.timing(s, v), e.house.Now)
	if wasEnding != s.run.Ending() || call == referee.Close {
		e.changed()
	}
	notice := household.Notice{Call: call, Game: e.house.GameName(s.game), Verdict: v, Left: s.run.CloseAt.Sub(e.house.Now)}
	notice.Budget, _ = e.house.Library.BudgetOf(s.game)
	switch call {
	case referee.PlayOn:
	case referee.Warn:
		seat.tell(e.house.Now, notice)
	case referee.Grace:
		seat.tell(e.house.Now, notice)
		if v.Reason == household.NoPlayer {
			seat.raise()
		}
	case referee.Close:
		seat.tell(e.house.Now, notice)
		e.askToClose(s, v)
	case referee.Stuck:
		e.alert(e.house.PlayerID(s.account), family.Event{Kind: family.Stuck, Game: s.game})
		fallthrough
	case referee.Force:
		e.force(s)
	}
}

// timing gives a run that is about to end its grace, if one is due.
func (e *Engine) timing(s *sighting, v rules.Verdict) referee.Timing {
	r, last := rules.Default(), &e.seat(s.account).askedAt
	if children := e.house.ChildrenOn(s.account); len(children) > 0 {
		r = children[0].Rules
	}
	if child := e.house.Player(s.account); child != nil {
		budget, _ := e.house.Library.BudgetOf(s.game)
		r, last = child.Under(budget).Rules, &e.house.Device.Players[child.ID].GraceAt
	}
	t := referee.Timing{Grace: time.Duration(r.GraceSeconds) * time.Second, Close: time.Duration(r.CloseSeconds) * time.Second}
	if !v.Blocked() || s.run.Ending() || !slices.Contains([]rules.Reason{rules.DaySpent, rules.WeekSpent, rules.DayOff, household.NoPlayer}, v.Reason) {
		return t
	}
	// Games that end in the same tick share one grace. A wait that is paid for can be had any number of times.
	if since := e.house.Now.Sub(*last); since > 0 && since < t.Grace+graceRest && e.hostOf(s) == nil {
		t.Grace = 0
		return t
	}
	mayPlay := func(c *household.Child) bool { return !e.house.Standing(c).Blocked() }
	if v.Reason == household.NoPlayer && (s.tab || slices.ContainsFunc(e.house.ChildrenOn(s.account), mayPlay)) {
		t.Grace, s.run.Admitted = min(t.Grace, longestQuestion), true
	}
	if s.run.Admitted {
		*last = e.house.Now
	}
	return t
}

func (e *Engine) askToClose(s *sighting, v rules.Verdict) {
	seat, kind := e.seat(s.account), family.Refused
	if s.run.Admitted {
		kind = family.Closed
	}
	e.noteOnce(e.house.PlayerID(s.account), family.Event{Kind: kind, Game: s.game, Text: string(v.Reason)})
	seat.Closed = household.Closing{Game: s.game, Child: e.house.PlayerID(s.account), Verdict: v, At: e.house.Now}
	if len(s.processes) > 0 { // the window would come between a child and the homework in their next tab
		seat.raise()
	}
	for _, p := range s.processes {
		e.ask(seat, p)
	}
	seat.closeTab(s)
}

// ask finds someone who can close a process politely. A Windows service cannot
// reach a user's windows. Their desktop server can, unless the game outranks it.
func (e *Engine) ask(s *seat, p games.Process) {
	err := e.computer.Ask(p)
	if err == nil {
		return
	}
	reporting := e.house.Now.Sub(s.ReportedAt) <= link.MaxAge
	if e.config.Service && (p.Elevated || !reporting) {
		if err = e.computer.AskInSession(p); err == nil {
			return
		}
	}
	if !reporting {
		e.config.Log.Warn("cannot ask a game to close", "game", p.Game, "err", err)
		return
	}
	s.ask = append(s.ask[max(0, len(s.ask)-63):], p)
}

func (e *Engine) force(s *sighting) {
	for _, p := range s.processes {
		if err := e.computer.Kill(p); err != nil && !s.run.Stuck {
			e.config.Log.Warn("cannot end a game", "game", s.game, "err", err)
		}
	}
	e.seat(s.account).closeTab(s)
}
