package service

import (
	"context"
	"os"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"
)

// Accounts returns the accounts that people sign in to.
func Accounts() []string {
	passwd, _ := os.ReadFile("/etc/passwd")
	return peopleInPasswd(string(passwd))
}

// PresenceOf asks logind.
func PresenceOf(ctx context.Context, account string) Presence {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	bus, err := dbus.SystemBus() // shared, and kept open
	if err != nil {
		return Unknown
	}
	const logind = "org.freedesktop.login1"
	var listed []struct {
		ID         string
		UID        uint32
		User, Seat string
		Path       dbus.ObjectPath
	}
	if bus.Object(logind, "/org/freedesktop/login1").CallWithContext(ctx, logind+".Manager.ListSessions", 0).Store(&listed) != nil {
		return Unknown
	}
	var sessions []session
	for _, s := range listed {
		if strconv.Itoa(int(s.UID)) != account {
			continue
		}
		var props map[string]any
		if bus.Object(logind, s.Path).CallWithContext(ctx, "org.freedesktop.DBus.Properties.GetAll", 0, logind+".Session").Store(&props) != nil {
			return Unknown
		}
		// A desktop started by hand from a console keeps the type "tty".
		if s.Seat != "" || props["Type"] == "x11" || props["Type"] == "wayland" {
			sessions = append(sessions, session{active: props["Active"] == true, locked: props["LockedHint"] == true})
		}
	}
	return presence(sessions)
}
