package service

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"agentforge/internal/notify"
)

// saver is the screen saver of the caller's own desktop.
var saver screenSaver

type screenSaver struct {
	mu      sync.Mutex
	bus     *dbus.Conn
	address string
	names   []string  // the desktops whose screen saver may answer
	retry   time.Time // when to look again for a missing bus or screen saver
}

var errNoSaver = errors.New("no screen saver answers")

// LockScreenSaver locks the caller's own desktop.
func LockScreenSaver(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return saver.call(ctx, "Lock")
}

func (s *screenSaver) call(ctx context.Context, method string, results ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); time.Now().After(s.retry) || address != s.address {
		if s.bus == nil || !s.bus.Connected() || address != s.address {
			s.bus, _ = notify.SessionBus(context.WithoutCancel(ctx)) // nil with no bus
		}
		s.address, s.retry, s.names = address, time.Now().Add(15*time.Second), []string{"freedesktop", "gnome", "cinnamon", "mate", "xfce"}
	}
	for ; s.bus != nil && len(s.names) > 0; s.names = s.names[1:] {
		name := "org." + s.names[0] + ".ScreenSaver"
		object := s.bus.Object(name, dbus.ObjectPath("/"+strings.ReplaceAll(name, ".", "/")))
		if object.CallWithContext(ctx, name+"."+method, dbus.FlagNoAutoStart).Store(results...) == nil {
			return nil
		}
	}
	return errNoSaver
}
