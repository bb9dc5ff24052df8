package guard

import (
	"cmp"
	"slices"
	"time"

	"agentforge/apps/game-time-manager/internal/ledger"
)

// A hold sets the usual rules aside: the family's pause, a parent's turn, or one
// child's stop. Each has an end, so none can be left on by mistake.
type hold struct {
	What  string `json:"what"` // the tool that began it
	Child string `json:"child"`
	Text  string `json:"text"`
	ended string
	end   func()
}

// holds lists those that are in force, as seen from the caller's account.
func (c *call) holds() (list []hold) {
	now := c.now()
	if s := c.seat(c.from.account); now.Before(s.parentUntil) {
		list = append(list, hold{
			What: "parent_plays", Text: c.excuse(c.from.account, c.voice),
			ended: c.say("The parent's turn is over.", nil), end: func() { s.parentUntil = time.Time{} },
		})
	}
	if until := &c.state.PausedUntil; now.Before(*until) {
		list = append(list, hold{
			What: "pause", Text: c.pauseEnds(*until),
			ended: c.say("The limits are no longer paused.", nil), end: func() { *until = time.Time{} },
		})
	}
	for _, child := range c.state.Family.Children {
		if until := &child.Rules.StoppedUntil; now.Before(*until) && !c.pausedFor(child) {
			v := vars{"name": child.Name, "when": c.when(*until)}
			list = append(list, hold{
				What: "stop_play", Child: child.ID, Text: c.say("${name} cannot play until ${when}", v),
				ended: c.say("${name}'s play is no longer stopped.", v), end: func() { *until = time.Time{} },
			})
		}
	}
	return list
}

func (g *Guard) parentPlaysOn(account string) bool {
	return g.now().Before(g.seat(account).parentUntil)
}

// pausedFor reports whether the family's pause covers a child.
func (g *Guard) pausedFor(child *ledger.Child) bool {
	return g.now().Before(g.state.PausedUntil) && (!child.StoppedInPause || !g.now().Before(child.Rules.StoppedUntil))
}

// pausedOn reports whether the pause covers whoever may be at an account. So a
// child who was stopped gains nothing by not saying who is playing.
func (g *Guard) pausedOn(account string) bool {
	if child := g.player(account); child != nil {
		return g.pausedFor(child)
	}
	return g.now().Before(g.state.PausedUntil) && !slices.ContainsFunc(g.childrenOn(account), func(c *ledger.Child) bool { return !g.pausedFor(c) })
}

func (c *call) pause(args struct{ Minutes int }) (change, error) {
	if err := checkMinutes(args.Minutes); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("Nothing is counted or closed for any child until ${when}.", vars{"when": c.when(until)})
	return change{summary: summary, apply: func() {
		c.state.PausedUntil = until
		for _, child := range c.state.Family.Children {
			child.StoppedInPause = false
		}
	}}, nil
}

func (c *call) parentPlays(args struct{ Minutes int }) (change, error) {
	if err := checkMinutes(args.Minutes); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("Games on this account are yours until ${when}, or until the screen locks.", vars{"when": c.when(until)})
	return change{summary: summary, apply: func() {
		s := c.seat(c.from.account)
		s.parentUntil, s.chosen, s.askedAt = until, "", time.Time{}
	}}, nil
}

func (c *call) stopPlay(args childMinutes) (change, error) {
	child, err := c.whose(args.Child)
	if err := cmp.Or(err, checkMinutes(args.Minutes)); err != nil {
		return change{}, err
	}
	until := c.now().Add(minutes(args.Minutes))
	summary := c.say("${name} gets time to save, and then cannot play until ${when}.", vars{"name": child.Name, "when": c.when(until)})
	return change{summary: summary, apply: func() {
		child.Rules.StoppedUntil, child.StoppedInPause = until, c.now().Before(c.state.PausedUntil)
	}}, nil
}

// resume ends the holds that it names, or with no name all of them, on every account.
func (c *call) resume(args struct{ What, Child string }) (change, error) {
	if args.What == "" && args.Child == "" {
		return change{summary: c.say("The usual rules apply again.", nil), apply: c.endEveryHold}, nil
	}
	if args.Child != "" {
		child, err := c.whose(args.Child)
		if err != nil {
			return change{}, err
		}
		args.Child = child.ID
	}
	named := slices.DeleteFunc(c.holds(), func(h hold) bool {
		return h.What != cmp.Or(args.What, h.What) || h.Child != cmp.Or(args.Child, h.Child)
	})
	if len(named) == 0 {
		return change{}, refuse("That is not in force, so there is nothing to end.", nil)
	}
	var summary string
	for _, h := range named {
		summary = c.sentences(summary, h.ended)
	}
	return change{summary: summary, apply: func() {
		for _, h := range named {
			h.end()
		}
	}}, nil
}

func (g *Guard) endEveryHold() {
	g.state.PausedUntil = time.Time{}
	for _, s := range g.seats {
		s.parentUntil = time.Time{}
	}
	for _, child := range g.state.Family.Children {
		child.Rules.StoppedUntil = time.Time{}
	}
}
