package shell

import (
	"errors"
	"html"
	"log/slog"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"

	"agentforge/assets"
)

// The page's layout is not made for less than this.
const minWidth, minHeight = 480, 400

// wails is the desktop, and only its files import the library.
type wails struct {
	app      *application.App
	id       string
	tray     *application.SystemTray // nil where there can be none
	menu     *application.Menu
	items    []menuItem // what menu was made from
	quitting func()
	ending   atomic.Bool
	native   // what Wails lacks on this OS
}

// newWails prepares a desktop whose windows get everything from pages. The id
// is unique to the app and home.
func newWails(id, name, cacheDir string, pages http.Handler, log *slog.Logger) *wails {
	d := &wails{id: id, native: loadNative()}
	d.app = application.New(application.Options{
		Name: name,
		Icon: assets.AppIcon,
		Assets: application.AssetOptions{
			// Wails' own routes would let any frame drive the window, the
			// clipboard and the dialogs. No request is ever passed on to them.
			Middleware:     func(http.Handler) http.Handler { return pages },
			DisableLogging: true,
		},
		// Its debug log would hold the window's address, and so the secret.
		Logger:                      slog.New(slog.DiscardHandler),
		ErrorHandler:                func(err error) { log.Warn("window", "error", err) },
		DisableDefaultSignalHandler: true,
		ShouldQuit:                  d.shouldQuit,
		Linux: application.LinuxOptions{
			DisableQuitOnLastWindowClosed: true,
			ProgramName:                   programName,
			ApplicationID:                 "org.agentforge." + id,
		},
		Windows: application.WindowsOptions{
			DisableQuitOnLastWindowClosed: true,
			WebviewUserDataPath:           cacheDir,
		},
	})
	return d
}

func (d *wails) Run(started, quitting func()) error {
	d.quitting = quitting
	var once sync.Once // a desktop can activate a running GTK application again
	d.app.Event.OnApplicationEvent(events.Common.ApplicationStarted, func(*application.ApplicationEvent) {
		once.Do(func() {
			// Made any earlier, the icon would start in the background, racing with SetTray.
			if trayPossible() {
				d.tray = d.app.SystemTray.New().SetIcon(assets.TrayIcon)
			}
			d.followTheme()
			started()
		})
	})
	return d.app.Run()
}

func (d *wails) shouldQuit() bool {
	if d.ending.Load() {
		return true
	}
	go d.quitting()
	return false
}

func (d *wails) Quit() {
	d.ending.Store(true)
	d.app.Quit()
}

func (d *wails) OpenWindow(f frame) window {
	w := &wailsWindow{}
	keys := map[string]func(application.Window){}
	if f.Devtools {
		keys["F12"] = application.Window.OpenDevTools
	}
	w.view = application.NewWindow(application.WebviewWindowOptions{
		Title:           f.Title,
		URL:             f.URL,
		Width:           f.Width,
		Height:          f.Height,
		MinWidth:        min(f.Width, minWidth),
		MinHeight:       min(f.Height, minHeight),
		DisableResize:   !f.Resizable,
		DevToolsEnabled: f.Devtools,
		KeyBindings:     keys,
		// Cards need no GPU. Without its driver the window starts sooner and is smaller.
		Linux: application.LinuxWindow{WebviewGpuPolicy: application.WebviewGpuPolicyNever},
		// On Linux the default gives any frame the camera without asking.
		Permissions: map[application.PermissionType]application.Permission{
			application.PermissionCamera:        application.PermissionDeny,
			application.PermissionMicrophone:    application.PermissionDeny,
			application.PermissionGeolocation:   application.PermissionDeny,
			application.PermissionNotifications: application.PermissionDeny,
			application.PermissionClipboardRead: application.PermissionDeny,
		},
	})
	w.view.RegisterHook(events.Common.WindowClosing, func(e *application.WindowEvent) {
		if !w.destroyed.Load() {
			e.Cancel()
			f.OnClose()
		}
	})
	w.view.OnWindowEvent(loadEvent(), func(*application.WindowEvent) { f.OnLoad() })
	w.view.OnWindowEvent(events.Common.WindowLostFocus, func(*application.WindowEvent) { go f.OnBlur() })
	d.app.Window.Add(w.view)
	w.view.Run()
	d.watchMinimise(w, f.OnMinimise)
	return w
}

func loadEvent() events.WindowEventType {
	switch runtime.GOOS {
	case "windows":
		return events.Windows.WebViewNavigationCompleted
	case "darwin":
		return events.Mac.WebViewDidCommitNavigation
	}
	return events.Linux.WindowLoadCommitted
}

func (d *wails) SetTray(t tray) {
	if d.tray == nil {
		return
	}
	d.setMenu(t)
	if runtime.GOOS != "linux" {
		d.tray.SetTooltip(strings.TrimSpace(t.Title + "\n" + t.Tooltip))
		return
	}
	// A Linux tooltip is markup, and trays read it again when the title is announced.
	d.tray.SetTooltip(html.EscapeString(t.Tooltip))
	d.tray.SetLabel(t.Title)
}

// setMenu only rewrites the lines of text when it can. A new menu for each
// change of status would shut one that is open, and Wails never frees the old.
func (d *wails) setMenu(t tray) {
	if d.menu == nil || !sameChoices(d.items, t.Menu) {
		d.menu, d.items = d.app.NewMenu(), t.Menu
		fillMenu(d.menu, t.Menu)
		d.tray.OnClick(t.OnClick).SetMenu(d.menu)
		return
	}
	for i, item := range t.Menu {
		if item.isText() {
			application.InvokeSync(func() { d.menu.ItemAt(i).SetLabel(menuLabel(item.Label, runtime.GOOS)) })
		}
	}
}

func sameChoices(a, b []menuItem) bool {
	return slices.EqualFunc(a, b, func(a, b menuItem) bool {
		return a.isText() && b.isText() || a.Label == b.Label && sameChoices(a.Items, b.Items)
	})
}

func fillMenu(menu *application.Menu, items []menuItem) {
	for _, item := range items {
		label := menuLabel(item.Label, runtime.GOOS)
		switch {
		case label == "":
			menu.AddSeparator()
		case item.Items != nil:
			fillMenu(menu.AddSubmenu(label), item.Items)
		case item.isText():
			menu.Add(label).SetEnabled(false)
		default:
			menu.Add(label).OnClick(func(*application.Context) { item.OnClick() })
		}
	}
}

// menuLabel doubles the character that the OS would take for a shortcut mark.
func menuLabel(text, goos string) string {
	switch goos {
	case "windows":
		return strings.ReplaceAll(text, "&", "&&")
	case "linux":
		return strings.ReplaceAll(text, "_", "__")
	}
	return text
}

func (d *wails) TrayShown() bool { return d.tray != nil && trayWatched() }

func (d *wails) Copy(text string) error {
	if !d.app.Clipboard.SetText(text) {
		return errors.New("the clipboard is busy; try again")
	}
	return nil
}

func (d *wails) OpenURL(url string) error { return d.app.Browser.OpenURL(url) }

func (d *wails) StartAtLogin(on bool, args []string) error {
	if on {
		return d.app.Autostart.EnableWithOptions(application.AutostartOptions{Identifier: d.id, Arguments: args})
	}
	// Wails keeps one entry for the program, which may be another app's.
	status, err := d.app.Autostart.Status()
	if err != nil || !strings.HasPrefix(filepath.Base(status.Path), d.id) {
		return err
	}
	return d.app.Autostart.Disable()
}

type wailsWindow struct {
	view      *application.WebviewWindow
	destroyed atomic.Bool
}

func (w *wailsWindow) Raise() {
	w.view.UnMinimise()
	w.view.Focus()
}

func (w *wailsWindow) Focused() bool { return w.view.IsFocused() }

func (w *wailsWindow) Load(url string) { w.view.SetURL(url) }

func (w *wailsWindow) Destroy() {
	w.destroyed.Store(true)
	w.view.Close()
}
