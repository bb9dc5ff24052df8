package shell

import (
	"context"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"
	"golang.org/x/sys/unix"
)

// native is the part of GTK 3 that Wails leaves out. Wails neither reports a
// minimised window nor passes on the desktop's dark mode, and its file dialog
// replaces a file without asking and keeps the process from ending.
//
// The functions must be called on the main thread.
type native struct {
	connect         func(widget unsafe.Pointer, signal string, handler, data, free uintptr, flags int32) uint64
	newChooser      func(title string, parent unsafe.Pointer, action int32, accept, cancel *byte) uintptr
	confirmReplace  func(chooser uintptr, on int32)
	startIn         func(chooser uintptr, folder string)
	suggestName     func(chooser uintptr, name string)
	runDialog       func(dialog uintptr) int32
	hideDialog      func(dialog uintptr)
	chosenPath      func(chooser uintptr) *byte
	free            func(*byte)
	settings        func() uintptr
	setSetting      func(settings uintptr, name string, value int, origin string)
	release         func(object uintptr)
	stateHandler    uintptr                 // made once, because a callback can never be freed
	onStateOfNewest *atomic.Pointer[func()] // what that handler calls
}

// GtkFileChooserAction and GTK_RESPONSE_ACCEPT.
const (
	gtkOpen, gtkSave, gtkSelectFolder = 0, 1, 2
	gtkAccept                         = -3
)

func loadNative() native {
	n := native{onStateOfNewest: new(atomic.Pointer[func()])}
	webKit, _ := purego.Dlopen(webKitLibrary, purego.RTLD_LAZY) // CheckDisplay has loaded it, and GTK with it
	for name, f := range map[string]any{
		"g_signal_connect_data":                          &n.connect,
		"gtk_file_chooser_native_new":                    &n.newChooser,
		"gtk_file_chooser_set_do_overwrite_confirmation": &n.confirmReplace,
		"gtk_file_chooser_set_current_name":              &n.suggestName,
		"gtk_file_chooser_set_current_folder":            &n.startIn,
		"gtk_native_dialog_run":                          &n.runDialog,
		"gtk_native_dialog_hide":                         &n.hideDialog,
		"gtk_file_chooser_get_filename":                  &n.chosenPath,
		"gtk_settings_get_default":                       &n.settings,
		"gtk_settings_set_long_property":                 &n.setSetting,
		"g_free":                                         &n.free,
		"g_object_unref":                                 &n.release,
	} {
		purego.RegisterLibFunc(f, webKit, name)
	}
	n.stateHandler = purego.NewCallback(func(_, _, _ uintptr) uintptr {
		go (*n.onStateOfNewest.Load())()
		return 0
	})
	return n
}

// followTheme gives GTK, and through it the page, the desktop's dark mode.
// GTK 3 knows only of themes, and GNOME no longer changes the theme.
func (d *wails) followTheme() {
	prefer := func(dark int) {
		application.InvokeSync(func() { d.setSetting(d.settings(), "gtk-application-prefer-dark-theme", dark, programName) })
	}
	d.app.Event.OnApplicationEvent(events.Linux.SystemThemeChanged, func(e *application.ApplicationEvent) {
		prefer(map[bool]int{true: 1}[e.Context().IsDarkMode()])
	})
	if d.app.Env.IsDarkMode() { // otherwise GTK's own settings stand
		prefer(1)
	}
}

func (d *wails) watchMinimise(w *wailsWindow, minimised func()) {
	d.onStateOfNewest.Store(new(func() {
		// On the main thread, the window cannot be destroyed between the two questions.
		if application.InvokeSyncWithResult(func() bool { return !w.destroyed.Load() && w.view.IsMinimised() }) {
			minimised()
		}
	}))
	application.InvokeSync(func() { d.connect(w.view.NativeWindow(), "window-state-event", d.stateHandler, 0, 0, 0) })
}

func (d *wails) PickPath(ctx context.Context, mode pickMode, title, fileName string) (string, error) {
	action := map[pickMode]int32{pickFile: gtkOpen, pickSave: gtkSave, pickFolder: gtkSelectFolder}[mode]
	return application.InvokeSyncWithResult(func() string {
		var parent unsafe.Pointer
		for _, w := range d.app.Window.GetAll() {
			parent = w.NativeWindow()
		}
		chooser, open := d.newChooser(title, parent, action, nil, nil), true
		defer d.release(chooser)
		// It would start in Recent, which is often empty and accepts no typed folder.
		if home, err := os.UserHomeDir(); err == nil {
			d.startIn(chooser, home)
		}
		if mode == pickSave {
			d.confirmReplace(chooser, 1)
			d.suggestName(chooser, fileName)
		}
		// The dialog runs the event loop itself, so this still gets its turn.
		defer context.AfterFunc(ctx, func() {
			application.InvokeAsync(func() {
				if open {
					d.hideDialog(chooser)
				}
			})
		})()
		response := d.runDialog(chooser)
		if open = false; response != gtkAccept {
			return ""
		}
		path := d.chosenPath(chooser)
		defer d.free(path)
		return unix.BytePtrToString(path)
	}), ctx.Err()
}
