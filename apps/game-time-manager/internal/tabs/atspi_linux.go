package tabs

import (
	"cmp"
	"context"
	"time"

	"github.com/godbus/dbus/v5"
)

// The numbers of AT-SPI's roles and states.
const (
	pageTab, documentWeb                          = 37, 95
	active, defunct, iconified, selected, showing = 1, 6, 15, 23, 25
)

// An element is a node of AT-SPI's.
type element struct {
	bus   *dbus.Conn
	owner string
	path  dbus.ObjectPath
}

// ask does not wait long for a browser that has hung.
func ask[T any](e element, method string, args ...any) (answer T, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err = e.bus.Object(e.owner, e.path).CallWithContext(ctx, method, 0, args...).Store(&answer)
	return answer, err
}

func get[T any](e element, method string) T {
	answer, _ := ask[T](e, "org.a11y.atspi."+method) // zero if it has gone
	return answer
}

func (e element) id() string { return e.owner + string(e.path) }

func (e element) name() string {
	name, _ := ask[string](e, "org.freedesktop.DBus.Properties.Get", "org.a11y.atspi.Accessible", "Name") // as in get
	return name
}

func (e element) role() role {
	return map[uint32]role{pageTab: tab, documentWeb: document}[get[uint32](e, "Accessible.GetRole")]
}

func (e element) elements() (all []element) {
	for _, child := range get[[]struct {
		Owner string
		Path  dbus.ObjectPath
	}](e, "Accessible.GetChildren") {
		all = append(all, element{e.bus, child.Owner, child.Path})
	}
	return all
}

func (e element) children() (all []node) {
	for _, child := range e.elements() {
		all = append(all, child)
	}
	return all
}

func (e element) state() uint32 {
	if bits := get[[]uint32](e, "Accessible.GetState"); len(bits) > 0 && bits[0]&(1<<defunct) == 0 {
		return bits[0]
	}
	return 0
}

func (e element) showing() bool { return e.state()&(1<<showing) != 0 }

func (e element) selected() bool { return e.state()&(1<<selected) != 0 }

func (e element) marks() string {
	attributes := get[map[string]string](e, "Accessible.GetAttributes")
	return attributes["class"] + " " + attributes["id"]
}

func (e element) address() string {
	attributes := get[map[string]string](e, "Document.GetAttributes")
	return cmp.Or(attributes["URI"], attributes["DocURL"]) // Chromium's, and Firefox's
}

func (e element) press() error {
	_, err := ask[bool](e, "org.a11y.atspi.Action.DoAction", int32(0))
	return err
}

// waking is a window's own element. Chromium leaves that empty until someone asks what a screen reader would.
type waking struct{ element }

func (w waking) children() []node {
	w.marks()
	get[[]any](w.element, "Accessible.GetRelationSet")
	return w.element.children()
}
