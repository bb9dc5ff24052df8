package server

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/changes"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/screens"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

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
	// NextPlay is the first moment that all the rules allow play, while it is blocked.
	NextPlay time.Time `json:"next_play,omitzero"`
	Saved    int       `json:"bank_seconds,omitempty"`
	// Owed is what was overspent and is still to be taken, and Repaid what was taken from this day or week.
	Owed   int      `json:"owed_seconds,omitempty"`
	Repaid int      `json:"repaid_seconds,omitempty"`
	Chores []string `json:"chores,omitempty"` // that can be claimed
	Paused bool     `json:"paused,omitempty"`
	Alerts int      `json:"alerts"` // how many things await the parent
}

type statusArgs struct {
	changes.OneChild
	changes.Under
}

func (c *call) status(args statusArgs) (statusReply, error) {
	child, err := c.visible(args.Child)
	if err != nil {
		return statusReply{}, err
	}
	s := c.statusOf(child, args.Which())
	if c.host.Caller == contract.Model { // the question may not have named the budget that the model did
		s.Message = c.About(args.Budget, s.Message)
		// Whoever asks how long is left often means until when.
		if s.Rule != rules.Bedtime {
			s.Message = c.Sentences(s.Message, c.Bedtime(child.Under(args.Which()).Rules))
		}
	}
	return s, nil
}

// visible finds a child whose figures the caller may be told.
func (c *call) visible(name string) (*household.Child, error) {
	child, err := c.Whose(c.Actor, name)
	if err == nil && c.host.Caller == contract.Model && !c.Parent && child != c.Player(c.Account) {
		return nil, phrase.New("You can see only your own figures.")
	}
	return child, err
}

func (c *call) statusOf(child *household.Child, b rules.Budget) statusReply {
	a, v, today := child.Under(b), c.StandingIn(child, b), c.Today()
	used := a.Usage.Days[today].Used
	s := statusReply{
		Child: child.Name, Used: screens.Seconds(used), UsedWeek: screens.Seconds(a.UsedInWeek(today)), Remaining: screens.Seconds(v.Total),
		Playing: c.Playing(child, b), Paused: c.PausedFor(child) || c.ParentPlaysOn(child.Account), Alerts: len(c.Family.Inbox),
	}
	s.Owed, s.Repaid = screens.Seconds(a.Usage.Debts.Owed()), screens.Seconds(a.Usage.Debts.RepaidOn(today))
	for _, other := range c.Others() {
		s.Playing = append(s.Playing, c.PlayingOn(other.ID, child, b)...)
	}
	if v.Total == rules.Forever {
		s.Unlimited, s.Remaining = true, screens.Seconds(today.At(rules.Midnight, c.Now.Location()).Sub(c.Now))
	}
	parts := []string{c.Say("${name}: ${standing}. Played today: ${used}.", "name", child.Name, "standing", c.TimeLeft(v), "used", c.Length(used))}
	if s.Paused {
		pause := c.Hold(household.Hold{What: household.Pause, Until: c.Family.PausedUntil})
		parts = append(parts, c.Say("${sentence}.", "sentence", cmp.Or(c.Excuse(child.Account), pause)))
	} else if v.Blocked() {
		s.Reason, s.Rule, s.NextPlay = c.Reason(v), codeOf(v.Reason, a.Rules), v.Until.Add(time.Second-1).Truncate(time.Second)
		parts = append(parts, c.Outlook(v))
	}
	if len(s.Playing) > 0 {
		parts = append(parts, c.Say("Playing now: ${games}.", "games", c.List(s.Playing)))
	}
	s.Message = c.Sentences(append(parts, c.Debt(a))...)
	s.text, s.Saved = s.Message+"\n"+c.Rules(a.Rules), screens.Seconds(a.Rules.Saved(a.Usage, today))
	for _, duty := range child.Duties {
		if duty.Open() {
			s.Chores, s.text = append(s.Chores, duty.Name), s.text+"\n"+c.Change([]family.Draft{{Body: family.ChoreSet{Chore: duty.Chore}}})
		}
	}
	return s
}

// codeOf names, for a day that has no play, the limit that is 0.
func codeOf(why rules.Reason, r rules.Rules) rules.Reason {
	switch {
	case why != rules.DayOff:
		return why
	case r.Weekly != nil && *r.Weekly == 0:
		return rules.WeekSpent
	}
	return rules.DaySpent
}

type overviewReply struct {
	reply
	Children   []childOverview `json:"children"`
	Games      []string        `json:"games"`
	Inbox      []screens.Item  `json:"inbox"`
	Protection []screens.Check `json:"protection"`
	Zone       string          `json:"time_zone"`
	Computers  []computer      `json:"computers,omitempty"` // the others
	Phones     []string        `json:"phones,omitempty"`
}

type computer struct {
	Name  string    `json:"name"`
	Near  bool      `json:"in_touch"`
	Heard time.Time `json:"last_heard,omitzero"`
}

type childOverview struct {
	Status  statusReply                  `json:"status"`
	Rules   rules.Rules                  `json:"rules"`
	Budgets map[rules.Budget]rules.Rules `json:"budgets"` // of video and the screen
}

// overview is all the pages at once, for a model or a script.
func (c *call) overview(serverkit.None) (overviewReply, error) {
	o := overviewReply{Games: []string{}, Inbox: c.Inbox(), Protection: c.Checks(), Zone: c.Family.Zone}
	lines := []string{"Now: " + c.Now.Format("Monday 2006-01-02 15:04")}
	var said []string
	for _, child := range c.Children {
		s := c.statusOf(child, rules.Games)
		said = append(said, s.Message)
		others := map[rules.Budget]rules.Rules{}
		o.Children, lines = append(o.Children, childOverview{s, child.Rules, others}), append(lines, s.text)
		for _, b := range rules.Budgets()[1:] {
			if others[b] = child.Under(b).Rules; others[b].Limits() {
				under := c.statusOf(child, b)
				lines, said = append(lines, c.Budget(b)+": "+under.text), append(said, c.About(b, under.Message))
			}
		}
		for _, e := range child.Rules.Exceptions {
			lines = append(lines, c.Exception(e))
		}
	}
	for _, game := range c.FamilyGames() {
		o.Games, lines = append(o.Games, game.Name), append(lines, fmt.Sprintf("Game %q: %s", game.Name, c.GameRules(game.ID)))
	}
	for _, other := range c.Others() {
		_, near := c.Near[other.ID]
		o.Computers, lines = append(o.Computers, computer{other.Name, near, c.Device.Peers[other.ID].Heard}), append(lines, fmt.Sprintf("Computer %q: %s", other.Name, c.Heard(other.ID)))
	}
	for _, paired := range c.Family.Phones {
		o.Phones = append(o.Phones, paired.Name)
	}
	for _, it := range o.Inbox {
		line := []string{fmt.Sprintf("Inbox item %d: %s", it.ID, it.Text)}
		for _, option := range it.Options {
			line = append(line, fmt.Sprintf("[%s: %s]", option.Answer, option.Title))
		}
		lines, said = append(lines, strings.Join(line, " ")), append(said, it.Text)
	}
	o.text, o.Message = strings.Join(lines, "\n"), c.inChat(strings.Join(said, "\n"))
	return o, nil
}
