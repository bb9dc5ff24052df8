package gametime

import (
	"os"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// Policy is Game Time as the guardian of the other apps: a [contract.AccessPolicy].
type Policy struct{}

// Guardian names this app and the parent's role once a family has set it up. From
// then on the other apps ask the guard who is there. It starts nothing.
func (Policy) Guardian(h home.Home) (app, role string) {
	if _, err := os.Stat(spareFile(h)); err == nil || service.Machine().Installed() {
		return appID, "parent"
	}
	return "", ""
}

// ScratchVars names the variables that keep a trial run away from the
// computer's real games and its real service.
func (Policy) ScratchVars() []string { return []string{games.ScopeVar, service.DirVar} }

// Command is "agentforge guard".
func (Policy) Command() contract.Subcommand {
	return contract.Subcommand{
		Name: "guard", About: "Run the guard in the foreground, or install it as a service", Run: run,
		Switches: []contract.Subcommand{{Name: "service", About: "run as the system service; the OS passes this", Run: runService}},
		Commands: []contract.Subcommand{
			{Name: "install", About: "Install the guard as a system service (needs an administrator)", Done: "The guard is installed as a system service.", Run: install},
			{Name: "uninstall", About: "Remove the system service (needs an administrator)", Done: "The guard's system service is removed.", Run: uninstall},
			{Name: "stand-in", Run: standIn},
		},
	}
}
