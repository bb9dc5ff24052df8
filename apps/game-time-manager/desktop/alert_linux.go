package desktop

import (
	"context"
	"errors"
	"os/exec"
)

// play tries the player of each sound system, since Linux has no one API for it.
func play(ctx context.Context, file string) error {
	for _, player := range []string{"paplay", "pw-play", "aplay"} {
		if exec.CommandContext(ctx, player, file).Run() == nil {
			return nil
		}
	}
	return errors.New("none of paplay, pw-play and aplay could play it; install pulseaudio-utils or alsa-utils")
}

func hideConsole(*exec.Cmd) {}
