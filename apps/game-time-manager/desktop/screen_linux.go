package desktop

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentforge/internal/notify"
)

// screen reads windows from X11. Wayland shows one program nothing of another,
// so there it sees only what runs through XWayland.
type screen struct {
	x      *xgb.Conn
	atoms  map[string]xproto.Atom
	bus    *dbus.Conn
	savers []string  // the desktops whose screen saver may answer
	retry  time.Time // when to look again for a missing display, bus or screen saver
}

func (s *screen) look(ctx context.Context) (v view) {
	s.connect(ctx)
	v.notePresence(ctx)
	if s.bus != nil {
		s.noteScreenSaver(ctx, &v)
	}
	if s.x != nil {
		s.noteWindows(&v)
	}
	return v
}

func (s *screen) connect(ctx context.Context) {
	if time.Now().Before(s.retry) {
		return
	}
	s.retry = time.Now().Add(time.Minute)
	s.savers = []string{"freedesktop", "gnome", "cinnamon", "mate", "xfce"}
	if s.x == nil {
		xgb.Logger.SetOutput(io.Discard) // it complains on stderr of a display that needs no password
		s.x, _ = xgb.NewConn()           // nil with no display
		s.atoms = map[string]xproto.Atom{}
	}
	if s.bus == nil || !s.bus.Connected() {
		s.bus, _ = notify.SessionBus(ctx) // nil with no bus
	}
}

func (s *screen) close() {
	if s.x != nil {
		s.x.Close()
	}
	if s.bus != nil {
		s.bus.Close()
	}
}

// noteScreenSaver covers the desktops that lock without telling logind.
func (s *screen) noteScreenSaver(ctx context.Context, v *view) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for ; len(s.savers) > 0; s.savers = s.savers[1:] {
		name := "org." + s.savers[0] + ".ScreenSaver"
		saver := s.bus.Object(name, dbus.ObjectPath("/"+strings.ReplaceAll(name, ".", "/")))
		var active bool
		if saver.CallWithContext(ctx, name+".GetActive", dbus.FlagNoAutoStart).Store(&active) == nil {
			v.away, v.seesLock = v.away || active, true
			return
		}
	}
}

func (s *screen) noteWindows(v *view) {
	root := xproto.Setup(s.x).DefaultScreen(s.x).Root
	active := s.numbers(root, "_NET_ACTIVE_WINDOW")
	v.seesTitles = len(active) > 0 && os.Getenv("WAYLAND_DISPLAY") == ""
	for _, id := range s.numbers(root, "_NET_CLIENT_LIST") {
		window := xproto.Window(id)
		for _, pid := range s.numbers(window, "_NET_WM_PID") {
			v.windows = append(v.windows, pid)
			if slices.Contains(active, id) {
				v.front, v.title = pid, string(s.property(window, "_NET_WM_NAME"))
			}
		}
	}
}

// property is empty for a window that has just closed.
func (s *screen) property(window xproto.Window, name string) []byte {
	if s.atoms[name] == xproto.AtomNone {
		atom, err := xproto.InternAtom(s.x, false, uint16(len(name)), name).Reply()
		if err != nil || atom == nil {
			return nil
		}
		s.atoms[name] = atom.Atom
	}
	got, err := xproto.GetProperty(s.x, false, window, s.atoms[name], xproto.GetPropertyTypeAny, 0, 1024).Reply()
	if err != nil || got == nil {
		return nil
	}
	return got.Value
}

func (s *screen) numbers(window xproto.Window, name string) []int {
	var numbers []int
	for data := s.property(window, name); len(data) >= 4; data = data[4:] {
		numbers = append(numbers, int(xgb.Get32(data)))
	}
	return numbers
}
