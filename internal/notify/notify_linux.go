package notify

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"
)

// SessionBus connects to the desktop's bus. It never starts one, which nobody else would be on.
func SessionBus(ctx context.Context) (*dbus.Conn, error) {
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

// Show hands the note to the notification daemon.
func (n Note) Show(ctx context.Context) error {
	bus, err := SessionBus(ctx)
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
		n.From, uint32(0), "appointment-soon", n.Title, body, []string{}, hints, int32(12_000)).Err
}
