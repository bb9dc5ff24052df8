package desktop

import (
	"context"
	"os/exec"
)

func play(ctx context.Context, file string) error {
	return exec.CommandContext(ctx, "/usr/bin/afplay", file).Run()
}

func hideConsole(*exec.Cmd) {}
