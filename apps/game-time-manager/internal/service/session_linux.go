package service

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"
)

// Accounts returns the accounts that people sign in to.
func Accounts() []string {
	passwd, _ := os.ReadFile("/etc/passwd")
	return peopleInPasswd(string(passwd))
}

const logind = "org.freedesktop.login1"

// PresenceOf asks logind. For the caller's own account it also asks the screen saver, as some desktops lock without telling logind.
func PresenceOf(ctx context.Context, account string) Presence {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	found := presence(slices.Collect(maps.Values(sessionsOf(ctx, account))))
	if account != Self() || found == Away {
		return found
	}
	var locked bool
	switch err := saver.call(ctx, "GetActive", &locked); {
	case err != nil:
		return found
	case locked:
		return Away
	}
	return Present
}

// Lock has logind tell an account's desktops to lock.
func Lock(ctx context.Context, account string) error {
	bus, err := dbus.SystemBus()
	if err != nil {
		return err
	}
	for path := range sessionsOf(ctx, account) {
		err = errors.Join(err, bus.Object(logind, path).CallWithContext(ctx, logind+".Session.Lock", 0).Err)
	}
	return err
}

// sessionsOf returns none if any cannot be read.
func sessionsOf(ctx context.Context, account string) map[dbus.ObjectPath]session {
	bus, err := dbus.SystemBus() // shared, and kept open
	if err != nil {
		return nil
	}
	var listed []struct {
		ID         string
		UID        uint32
		User, Seat string
		Path       dbus.ObjectPath
	}
	if bus.Object(logind, "/org/freedesktop/login1").CallWithContext(ctx, logind+".Manager.ListSessions", 0).Store(&listed) != nil {
		return nil
	}
	sessions := map[dbus.ObjectPath]session{}
	for _, s := range listed {
		if strconv.Itoa(int(s.UID)) != account {
			continue
		}
		var props map[string]any
		if bus.Object(logind, s.Path).CallWithContext(ctx, "org.freedesktop.DBus.Properties.GetAll", 0, logind+".Session").Store(&props) != nil {
			return nil
		}
		// A desktop started by hand from a console keeps the type "tty".
		if s.Seat != "" || props["Type"] == "x11" || props["Type"] == "wayland" {
			sessions[s.Path] = session{active: props["Active"] == true, locked: props["LockedHint"] == true}
		}
	}
	return sessions
}
