package tabs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/x11"
	"agentforge/internal/notify"
)

// system joins what AT-SPI says is in a window to what X11 says of it. Under Wayland there is only the first.
type system struct {
	bus       *dbus.Conn // the accessibility bus, which is apart from the session's
	retry     time.Time
	apps      map[string]app // by their names on the bus
	isBrowser func(program string) bool
	display   x11.Display
}

type app struct {
	pid     int
	browser string // "" if it is none
}

func (s *system) windows(ctx context.Context) []window {
	if s.isBrowser == nil {
		s.isBrowser = games.Browsers()
	}
	found := s.frames(ctx)
	for _, x := range s.display.Windows() {
		name := games.Process{Path: games.ProgramOf(x.PID)}.Name()
		if !s.isBrowser(name) && !s.isBrowser(x.Class) { // a sandbox gives its windows another process id
			continue
		}
		i := frameOf(found, x)
		if i < 0 {
			i, found = len(found), append(found, window{id: fmt.Sprint(x.ID), pid: x.PID, browser: cmp.Or(x.Class, name)})
		}
		w := &found[i]
		w.title, w.hidden, w.front, w.putAway = x.Title, x.Hidden, x.Front, func() error { return s.display.Minimise(x.ID) }
	}
	return found
}

// frameOf goes by the title, to which a browser adds more for a screen reader.
func frameOf(frames []window, x x11.Window) int {
	page := x.Title[:max(0, strings.LastIndex(x.Title, " - "), strings.LastIndex(x.Title, " — "))]
	for _, same := range []func(window) bool{
		func(w window) bool { return w.title == x.Title },
		func(w window) bool { return page != "" && strings.HasPrefix(w.title, page) },
		func(w window) bool { // the two titles do not change at the same moment
			return w.pid == x.PID && !slices.ContainsFunc(frames, func(o window) bool { return o.pid == w.pid && o.id != w.id })
		},
	} {
		if i := slices.IndexFunc(frames, func(w window) bool { return w.root != nil && w.putAway == nil && same(w) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (s *system) frames(ctx context.Context) (found []window) {
	if s.connect(ctx); s.bus == nil {
		return nil
	}
	apps := map[string]app{}
	for _, child := range (element{s.bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}).elements() {
		a, known := s.apps[child.owner]
		if !known {
			a = s.identify(child)
		}
		if apps[child.owner] = a; a.browser == "" {
			continue
		}
		for _, frame := range child.elements() {
			if title := frame.name(); title != "" { // one with none is a pop-up
				state := frame.state()
				found = append(found, window{
					id: frame.id(), pid: a.pid, browser: a.browser, title: title, root: waking{frame},
					hidden: state&(1<<iconified) != 0, front: state&(1<<active) != 0,
				})
			}
		}
	}
	s.apps = apps
	return found
}

func (s *system) identify(e element) (a app) {
	var pid uint32
	_ = s.bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, e.owner).Store(&pid) // it may have gone
	a.pid = int(pid)
	if name := e.name(); s.isBrowser(name) || s.isBrowser(games.ProgramOf(a.pid)) {
		a.browser = cmp.Or(name, games.Process{Path: games.ProgramOf(a.pid)}.Name())
	}
	return a
}

// connect also switches accessibility on for the session. Chromium reads that only as it starts.
func (s *system) connect(ctx context.Context) {
	if s.bus != nil && s.bus.Connected() || time.Now().Before(s.retry) {
		return
	}
	s.bus, s.retry = nil, time.Now().Add(20*time.Second)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	session, err := notify.SessionBus(ctx)
	if err != nil {
		return
	}
	defer session.Close()
	launcher := session.Object("org.a11y.Bus", "/org/a11y/bus")
	var address string
	if launcher.Call("org.a11y.Bus.GetAddress", 0).Store(&address) == nil && launcher.SetProperty("org.a11y.Status.IsEnabled", dbus.MakeVariant(true)) == nil {
		s.bus, _ = dbus.Connect(address) // nil if that fails
	}
}

func (s *system) close() {
	if s.display.Close(); s.bus != nil {
		s.bus.Close()
	}
}
