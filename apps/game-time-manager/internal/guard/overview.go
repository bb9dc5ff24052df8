package guard

import (
	"fmt"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
)

type overviewReply struct {
	reply
	Children   []childOverview `json:"children"`
	Games      []string        `json:"games"`
	Inbox      []item          `json:"inbox"`
	Protection []check         `json:"protection"`
	Zone       string          `json:"time_zone"`
}

type childOverview struct {
	Status statusReply `json:"status"`
	Rules  rules.Rules `json:"rules"`
}

// overview is all the pages at once, for a model or a script.
func (c *call) overview(none) (overviewReply, error) {
	o := overviewReply{Games: []string{}, Inbox: c.inbox(), Protection: c.protection(), Zone: c.state.Family.Zone}
	lines := []string{"Now: " + c.now().Format("Monday 2006-01-02 15:04")}
	for _, child := range c.state.Family.Children {
		s, err := c.status(forChild{child.ID})
		if err != nil {
			return o, err
		}
		o.Children, lines = append(o.Children, childOverview{s, child.Rules}), append(lines, s.text)
		for _, e := range child.Rules.Exceptions {
			lines = append(lines, c.exception(e))
		}
	}
	for _, game := range c.familyGames() {
		o.Games, lines = append(o.Games, game.Name), append(lines, fmt.Sprintf("Game %q: %s", game.Name, c.gameRules(game.ID)))
	}
	for _, it := range o.Inbox {
		line := []string{fmt.Sprintf("Inbox item %d: %s", it.ID, it.Text)}
		for _, option := range it.Options {
			line = append(line, fmt.Sprintf("[%s: %s]", option.Answer, option.Title))
		}
		lines = append(lines, strings.Join(line, " "))
	}
	o.text = strings.Join(lines, "\n")
	return o, nil
}
