package notify

import (
	"context"
	"os/exec"
)

// Show goes through AppleScript, because the notification API serves only
// signed bundles. The words are arguments, never part of the script.
func (n Note) Show(ctx context.Context) error {
	return exec.CommandContext(ctx, "/usr/bin/osascript", "-e", "on run argv",
		"-e", "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)",
		"-e", "end run", n.From, n.Title, n.Body).Run()
}
