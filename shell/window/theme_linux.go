package window

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"agentforge/internal/notify"
)

const (
	portalSettings = "org.freedesktop.portal.Settings"
	appearance     = "org.freedesktop.appearance"
	colourScheme   = "color-scheme"
)

// followDarkMode gives GTK, and through it the page, the desktop's dark mode.
// GTK 3 knows only of themes, and GNOME no longer changes the theme.
func followDarkMode(l *loop) {
	bus, err := notify.SessionBus(context.Background())
	if err != nil {
		return // GTK's own settings stand
	}
	prefer := func(dark bool) {
		c.SetSetting(c.Settings(), "gtk-application-prefer-dark-theme", map[bool]int{true: 1}[dark], "agentforge")
	}
	changes := make(chan *dbus.Signal, 8)
	bus.Signal(changes)
	_ = bus.AddMatchSignal(dbus.WithMatchInterface(portalSettings), dbus.WithMatchMember("SettingChanged")) // otherwise it follows at the next start

	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a broken portal must not hold the window up
	defer cancel()
	portal := bus.Object("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
	if now := portal.CallWithContext(ctx, portalSettings+".Read", 0, appearance, colourScheme); len(now.Body) == 1 && isDark(now.Body[0]) {
		prefer(true)
	}
	go func() {
		for change := range changes {
			if body := change.Body; len(body) == 3 && body[0] == appearance && body[1] == colourScheme {
				l.do(func() { prefer(isDark(body[2])) })
			}
		}
	}()
}

// isDark unwraps a setting, which the portal's Read wraps twice.
func isDark(setting any) bool {
	if wrapped, ok := setting.(dbus.Variant); ok {
		return isDark(wrapped.Value())
	}
	return setting == uint32(1)
}
