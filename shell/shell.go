// Package shell shows an agent on the desktop: a window with the page, a tray
// icon, and the Go functions that the page may call.
//
// The window library is behind the desktop interface, in the wails files alone.
package shell

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"agentforge/agent"
	"agentforge/apps"
	"agentforge/internal/home"
	"agentforge/internal/release"
	"agentforge/internal/settings"
)

// programName is what the window manager knows the windows by.
const programName = "agentforge"

// Options says what [Run] shows.
type Options struct {
	// Agent describes the app. Run fills in Interactive and OpenURL.
	Agent agent.Config
	// Hidden starts in the tray, with no window.
	Hidden bool
}

// Run shows an app until the user quits it, ctx ends or the OS ends the
// session. If another process already shows the app, Run raises that one's
// window and returns. It must be called on the main goroutine, and only once.
func Run(ctx context.Context, o Options) error {
	ctx, quit := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer quit()
	if err := CheckDisplay(); err != nil {
		return err
	}
	config := o.Agent
	first, err := claim(ctx, config.Home, config.App.ID, !o.Hidden)
	if errors.Is(err, errAlreadyOpen) {
		config.Log.Info("the app is already open", "app", config.App.ID)
		return nil
	} else if err != nil {
		return err
	}
	defer first.release()

	h := newHost(config, quit)
	h.desktop = newWails(instanceID(h.home, config.App.ID), h.name(), filepath.Join(h.home.AppData(config.App.ID), ".webview"), h, h.log)
	config.Interactive, config.OpenURL = true, h.openLink
	if h.agent, err = agent.Open(ctx, config); err != nil {
		return err
	}
	// On macOS the event loop never returns, so all ending is done from inside it.
	return h.desktop.Run(func() {
		h.serve(ctx, first, o.Hidden)
		h.desktop.Quit()
	}, func() { h.askToQuit(ctx) })
}

// A host is one open app.
type host struct {
	desktop desktop
	agent   *agent.Agent
	home    home.Home
	catalog apps.Catalog
	log     *slog.Logger
	dev     bool
	quit    func()

	app      atomic.Pointer[apps.App]
	settings atomic.Pointer[settings.Settings]
	changing sync.Mutex // held while the two above are replaced
	saved    string     // the text that settings was last read from

	drawing  sync.Mutex // held while the tray is drawn
	showing  sync.Mutex // held while a window opens or closes
	shown    atomic.Pointer[showing]
	quitting atomic.Bool // the user is being asked whether they may quit
}

func newHost(config agent.Config, quit func()) *host {
	h := &host{home: config.Home, catalog: config.Catalog, log: config.Log, dev: config.Dev, quit: quit}
	h.app.Store(config.App)
	h.settings.Store(config.Settings)
	h.saved = h.settingsText()
	return h
}

// serve runs the app until ctx ends, and then closes it.
func (h *host) serve(ctx context.Context, first *instance, hidden bool) {
	var tasks sync.WaitGroup
	tasks.Go(func() { first.answer(ctx, func() { h.show(ctx) }) })
	tasks.Go(func() { h.follow(ctx) })
	tasks.Go(func() { h.watchSettings(ctx) })
	tasks.Go(func() { h.watchCatalog(ctx) })
	var replaced bool
	tasks.Go(func() { replaced = h.quitForUpgrade(ctx) })
	if h.dev {
		tasks.Go(func() { h.watchApp(ctx) })
	}
	if !hidden {
		h.show(ctx)
	}
	tasks.Wait()
	open := h.shown.Load()
	h.hide(open)
	h.warn("closing the app", h.agent.Close())
	if replaced {
		first.release()
		h.warn("starting the new release", release.Restart(restartArgs(os.Args[1:], open == nil)...))
	}
}

// ServeHTTP answers the webview from the page of the window that is open.
func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s := h.shown.Load(); s != nil {
		s.handler.ServeHTTP(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// askToQuit ends the app if the user may. Any dialog raises the window by itself.
func (h *host) askToQuit(ctx context.Context) {
	if h.quitting.Swap(true) {
		h.show(ctx)
		return
	}
	defer h.quitting.Store(false)
	if err := h.agent.MayQuit(ctx); err != nil {
		h.warn("quitting", err)
		return
	}
	h.quit()
}

// name is the app's name in the user's language.
func (h *host) name() string {
	app := h.app.Load()
	return app.Translate(h.settings.Load().Lang(), app.Name)
}

// warn logs a failure that has no caller to go back to.
func (h *host) warn(doing string, err error) {
	if err != nil && !declined(err) {
		h.log.Warn(doing+" failed", "error", err)
	}
}

// declined reports whether err only means that the user said no, or left.
func declined(err error) bool {
	return errors.Is(err, agent.ErrDeclined) || errors.Is(err, context.Canceled)
}
