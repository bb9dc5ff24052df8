package desktop

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentforge/apps/game-time-manager/internal/link"
)

// sessionBus never starts a bus, which nobody else would be on.
func sessionBus(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		bus.Close()
		return nil, err
	}
	return bus, nil
}

func notify(ctx context.Context, n link.Notice) error {
	bus, err := sessionBus(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	urgency := byte(1)
	if n.Urgent {
		urgency = 2 // critical, which desktops show over a full-screen game
	}
	body := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Body) // it is read as markup
	hints := map[string]any{"urgency": urgency, "suppress-sound": true}
	const name = "org.freedesktop.Notifications"
	return bus.Object(name, "/org/freedesktop/Notifications").CallWithContext(ctx, name+".Notify", 0,
		appName, uint32(0), "appointment-soon", n.Title, body, []string{}, hints, int32(12_000)).Err
}

// play tries the player of each sound system, since Linux has no one API for it.
func play(ctx context.Context, file string) error {
	for _, player := range []string{"paplay", "pw-play", "aplay"} {
		if exec.CommandContext(ctx, player, file).Run() == nil {
			return nil
		}
	}
	return errors.New("none of paplay, pw-play and aplay could play it; install pulseaudio-utils or alsa-utils")
}
