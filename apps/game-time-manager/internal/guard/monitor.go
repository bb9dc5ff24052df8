package guard

import (
	"slices"

	"agentforge/apps/game-time-manager/internal/service"
)

type runningReply struct {
	Games    []runningGame `json:"games"`
	Programs []program     `json:"programs"` // that could be added as games
}

type runningGame struct {
	Name    string `json:"name"`
	Account string `json:"account"`
	Child   string `json:"child,omitempty"` // who is being charged, if anyone
}

type program struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// running is the system monitor: what runs on the children's accounts and the caller's.
func (c *call) running(none) (runningReply, error) {
	r := runningReply{Games: []runningGame{}, Programs: []program{}}
	for _, run := range c.state.Runs {
		game := runningGame{Name: c.gameName(run.Game), Account: service.AccountName(run.Account)}
		if child := c.child(run.Child); child != nil {
			game.Child = child.Name
		}
		r.Games = append(r.Games, game)
	}
	accounts := c.accounts()
	if !slices.Contains(accounts, c.from.account) {
		accounts = append(accounts, c.from.account)
	}
	for _, account := range accounts {
		processes, err := c.computer.Running(account)
		if err != nil {
			return r, err
		}
		for _, p := range processes {
			r.Programs = append(r.Programs, program{p.Name(), p.Path})
		}
	}
	return r, nil
}
