package guard

import (
	"context"
	"time"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/service"
)

// A Computer is what the guard can see and do outside itself.
type Computer interface {
	Watch([]games.Game)
	Scan() ([]games.Process, error)
	Running(account string) ([]games.Process, error)
	Ask(games.Process) error
	AskInSession(games.Process) error
	Kill(games.Process) error
	StartApp(account string) error
	Installed(account string) ([]games.Game, error)
	Presence(ctx context.Context, account string) service.Presence
}

// ThisComputer returns the real [Computer].
func ThisComputer(scope string) Computer { return thisComputer{games.NewScanner(scope), scope != ""} }

type thisComputer struct {
	*games.Scanner
	scoped bool // kept away from the machine's real games, running or installed
}

func (thisComputer) Ask(p games.Process) error  { return games.Ask(p) }
func (thisComputer) Kill(p games.Process) error { return games.Kill(p) }

func (thisComputer) AskInSession(p games.Process) error { return games.AskInSession(p) }

func (thisComputer) StartApp(account string) error {
	return service.StartApp(account, "run", "game-time-manager", "--hidden")
}

func (c thisComputer) Installed(account string) ([]games.Game, error) {
	if c.scoped {
		return nil, nil
	}
	return games.PlacesOf(account).Installed()
}

func (thisComputer) Presence(ctx context.Context, account string) service.Presence {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return service.PresenceOf(ctx, account)
}
