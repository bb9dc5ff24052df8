package desktop

import (
	"context"
	"os/exec"

	"agentforge/apps/game-time-manager/internal/link"
)

// notify goes through AppleScript, because the notification API serves only
// signed bundles. The words are arguments, never part of the script.
func notify(ctx context.Context, n link.Notice) error {
	return exec.CommandContext(ctx, "/usr/bin/osascript", "-e", "on run argv",
		"-e", "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)",
		"-e", "end run", appName, n.Title, n.Body).Run()
}

func play(ctx context.Context, file string) error {
	return exec.CommandContext(ctx, "/usr/bin/afplay", file).Run()
}
