package desktop

import (
	"context"
	"os/exec"
	"runtime"
	"strings"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

// launch starts a game if the guard permits it. The caller gives only a name;
// the command or address comes from the guard.
func (d *desktop) launch(ctx context.Context, c serverkit.Call, wish gameArgs) (serverkit.Reply, error) {
	var permit link.Permit
	if err := d.guard.call(ctx, c.Tag(), link.PermitTool, wish, &permit); err != nil {
		return serverkit.Reply{}, err
	}
	game := permit.Game
	var err error
	switch {
	case !game.Startable():
		return serverkit.Reply{}, phrase.New("Start ${game} the way you usually do. Its time is counted all the same.", "game", game.Name)
	case game.Start.Page == "":
		err = start(game.Start)
	case d.browser.program == "":
		return serverkit.Reply{}, phrase.New("${game} needs Chrome, Edge or Chromium. Ask a parent to install one, then open this app again.", "game", game.Name)
	default:
		err = d.browser.open(ctx, game.Start.Page)
		d.guard.stir() // only a report tells it of a tab
	}
	if err != nil {
		note("cannot start a game", err)
		return serverkit.Reply{}, phrase.New("${game} did not start. If it has moved, ask a parent to add it again.", "game", game.Name)
	}
	return reply(c.Say("Starting ${game}. Have fun!", "game", game.Name), game.Name), nil
}

func start(how games.Start) error {
	command := launchCommand(runtime.GOOS, how)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = how.Dir
	return link.Detach(cmd)
}

// launchCommand hands a launcher's address to the OS through a program, never
// a shell or an API call, so that the game gets a cleaned environment.
func launchCommand(goos string, start games.Start) []string {
	switch {
	case start.URI == "":
		return start.Command
	case goos == "windows" && strings.HasPrefix(start.URI, "shell:"):
		return []string{"explorer.exe", start.URI}
	case goos == "windows":
		return []string{"rundll32.exe", "url.dll,FileProtocolHandler", start.URI}
	case goos == "darwin":
		return []string{"/usr/bin/open", start.URI}
	}
	return []string{"xdg-open", start.URI}
}
