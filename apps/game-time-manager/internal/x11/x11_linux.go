// Package x11 lists a desktop's windows, as its window manager does. Wayland shows
// one program nothing of another, so there it has only those that run through XWayland.
package x11

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// A Window is a top-level one.
type Window struct {
	ID           uint32
	PID          int
	Class, Title string
	Hidden       bool // minimised, or on another workspace
	Front        bool
}

// A Display connects when it is first needed, and again if there was none. It is for one goroutine.
type Display struct {
	x     *xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
	known map[uint32]Window // what never changes of each
	retry time.Time
}

func (d *Display) connect() bool {
	if d.x == nil && time.Now().After(d.retry) {
		xgb.Logger.SetOutput(io.Discard) // it complains on stderr of a display that needs no password
		d.retry, d.atoms = time.Now().Add(time.Minute), map[string]xproto.Atom{}
		if d.x, _ = xgb.NewConn(); d.x != nil {
			d.root = xproto.Setup(d.x).DefaultScreen(d.x).Root
		}
	}
	return d.x != nil
}

// Close disconnects.
func (d *Display) Close() {
	if d.x != nil {
		d.x.Close()
	}
	*d = Display{}
}

// Windows returns them all. The questions are all sent before the first answer is awaited, which saves most of the cost.
func (d *Display) Windows() (all []Window) {
	if !d.connect() {
		return nil
	}
	list, active := d.ask(d.root, "_NET_CLIENT_LIST"), d.ask(d.root, "_NET_ACTIVE_WINDOW")
	ids, front, known := numbers(list()), numbers(active()), map[uint32]Window{}
	var titles, states []func() []byte
	for _, id := range ids {
		titles, states = append(titles, d.ask(xproto.Window(id), "_NET_WM_NAME")), append(states, d.ask(xproto.Window(id), "WM_STATE"))
	}
	for i, id := range ids {
		w, ok := d.known[id]
		if !ok {
			_, class, _ := strings.Cut(strings.TrimRight(string(d.ask(xproto.Window(id), "WM_CLASS")()), "\x00"), "\x00")
			w = Window{ID: id, Class: class, PID: int(cmp.Or(numbers(d.ask(xproto.Window(id), "_NET_WM_PID")())...))}
		}
		const iconic = 3
		known[id], w.Title, w.Front = w, string(titles[i]()), slices.Contains(front, id)
		w.Hidden = cmp.Or(numbers(states[i]())...) == iconic
		all = append(all, w)
	}
	d.known = known
	return all
}

// Minimise asks the window manager to put a window away.
func (d *Display) Minimise(id uint32) error {
	const iconic = 3
	wish := xproto.ClientMessageEvent{
		Format: 32, Window: xproto.Window(id), Type: d.atom("WM_CHANGE_STATE"), Data: xproto.ClientMessageDataUnionData32New([]uint32{iconic, 0, 0, 0, 0}),
	}
	return xproto.SendEventChecked(d.x, false, d.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(wish.Bytes())).Check()
}

func (d *Display) atom(name string) xproto.Atom {
	if d.atoms[name] == xproto.AtomNone {
		if atom, err := xproto.InternAtom(d.x, false, uint16(len(name)), name).Reply(); err == nil && atom != nil {
			d.atoms[name] = atom.Atom
		}
	}
	return d.atoms[name]
}

// ask returns a way to wait for a property, which is empty for a window that has just closed.
func (d *Display) ask(window xproto.Window, name string) func() []byte {
	asked := xproto.GetProperty(d.x, false, window, d.atom(name), xproto.GetPropertyTypeAny, 0, 1024)
	return func() []byte {
		if got, err := asked.Reply(); err == nil && got != nil {
			return got.Value
		}
		return nil
	}
}

func numbers(data []byte) (all []uint32) {
	for ; len(data) >= 4; data = data[4:] {
		all = append(all, xgb.Get32(data))
	}
	return all
}
