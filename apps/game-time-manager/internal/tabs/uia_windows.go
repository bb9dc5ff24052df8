package tabs

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
)

// The places of methods in their interfaces, and the ids, as UIAutomationClient.h has them.
const (
	elementFromHandle, controlViewWalker = 6, 14  // IUIAutomation
	firstChild, nextSibling              = 4, 6   // IUIAutomationTreeWalker
	propertyValue, patternAs             = 10, 14 // IUIAutomationElement
	invoke                               = 3      // IUIAutomationInvokePattern

	runtimeID, controlType, automationID, className = 30000, 30003, 30011, 30012
	name, isOffscreen, value, isSelected            = 30005, 30022, 30045, 30079
	tabItem, documentControl, invokePattern         = 50019, 50030, 10000
)

// An object is a reference to a COM object, which is released once nothing holds it.
type object struct{ unknown *ole.IUnknown }

func own(unknown *ole.IUnknown) *object {
	o := &object{unknown}
	runtime.AddCleanup(o, func(u *ole.IUnknown) { u.Release() }, unknown)
	return o
}

//go:uintptrescapes
func (o *object) call(method int, args ...uintptr) error {
	defer runtime.KeepAlive(o)
	methods := unsafe.Slice((*uintptr)(unsafe.Pointer(o.unknown.RawVTable)), method+1)
	if result, _, _ := syscall.SyscallN(methods[method], append([]uintptr{uintptr(unsafe.Pointer(o.unknown))}, args...)...); int32(result) < 0 {
		return ole.NewError(result)
	}
	return nil
}

// fetch calls a method that has at most one argument, and whose result is another object or none.
func (o *object) fetch(method int, arg ...uintptr) *object {
	var result *ole.IUnknown
	var err error
	if len(arg) == 0 {
		err = o.call(method, uintptr(unsafe.Pointer(&result)))
	} else {
		err = o.call(method, arg[0], uintptr(unsafe.Pointer(&result)))
	}
	if err != nil || result == nil {
		return nil
	}
	return own(result)
}

// An element is a node of UI Automation's. Its control type is matched, never its name, which is translated.
type element struct {
	*object
	walker *object
}

func property[T any](e element, id uintptr) (v T, ok bool) {
	var variant ole.VARIANT
	if e.call(propertyValue, id, uintptr(unsafe.Pointer(&variant))) != nil {
		return v, false
	}
	defer variant.Clear() //nolint:errcheck // it only frees memory
	got := variant.Value()
	if array := variant.ToArray(); array != nil {
		got = array.ToValueArray()
	}
	v, ok = got.(T)
	return v, ok
}

func (e element) text(id uintptr) string {
	text, _ := property[string](e, id)
	return text
}

func (e element) id() string {
	id, _ := property[[]any](e, runtimeID)
	return fmt.Sprint(id)
}

func (e element) role() role {
	kind, _ := property[int32](e, controlType)
	return map[int32]role{tabItem: tab, documentControl: document}[kind]
}

func (e element) children() (all []node) {
	for from, step := e.object, firstChild; len(all) < mostNodes; step = nextSibling {
		next := e.walker.fetch(step, uintptr(unsafe.Pointer(from.unknown)))
		if runtime.KeepAlive(from); next == nil {
			break
		}
		from, all = next, append(all, element{next, e.walker})
	}
	return all
}

func (e element) showing() bool {
	offscreen, ok := property[bool](e, isOffscreen)
	return ok && !offscreen
}

func (e element) selected() bool {
	selected, _ := property[bool](e, isSelected)
	return selected
}

func (e element) name() string { return e.text(name) }

func (e element) marks() string { return e.text(className) + " " + e.text(automationID) }

// address is a document's value, in every browser that has one.
func (e element) address() string { return e.text(value) }

func (e element) press() error {
	var pattern *ole.IUnknown
	iface := ole.NewGUID("{FB377FBE-8EA6-46D5-9C73-6499642D3059}")
	if err := e.call(patternAs, invokePattern, uintptr(unsafe.Pointer(iface)), uintptr(unsafe.Pointer(&pattern))); err != nil || pattern == nil {
		return cmp.Or(err, errors.ErrUnsupported)
	}
	return own(pattern).call(invoke)
}
