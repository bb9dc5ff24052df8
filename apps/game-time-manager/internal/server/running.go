package server

import (
	"slices"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/mcpx/serverkit"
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
func (c *call) running(serverkit.None) (runningReply, error) {
	r := runningReply{Games: []runningGame{}, Programs: []program{}}
	for _, run := range c.Device.Runs {
		game := runningGame{Name: c.GameName(run.Game), Account: service.AccountName(run.Account)}
		if child := c.Child(run.Child); child != nil {
			game.Child = child.Name
		}
		r.Games = append(r.Games, game)
	}
	processes, err := c.otherPrograms()
	for _, p := range processes {
		r.Programs = append(r.Programs, program{p.Name(), p.Path})
	}
	return r, err
}

func (c *call) otherPrograms() ([]games.Process, error) {
	accounts := c.Accounts()
	if !slices.Contains(accounts, c.Account) {
		accounts = append(accounts, c.Account)
	}
	return c.engine.Running(accounts...)
}
