package shell

import (
	"context"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"agentforge/agent"
	"agentforge/assets"
)

// webviewEnds is ample time for a destroyed window to be taken down.
const webviewEnds = 2 * time.Second

// A showing is one window from its opening to its closing. The next has a new
// webview and a new secret.
type showing struct {
	window  window
	page    *page
	handler http.Handler
	url     string
	end     context.CancelFunc
	errands atomic.Int32 // the calls of [showing.errand] that are running
	blurs   atomic.Int64 // how often it has lost the focus
}

// show raises the window, opening one if there is none.
func (h *host) show(ctx context.Context) {
	h.showing.Lock()
	defer h.showing.Unlock()
	if ctx.Err() != nil {
		return
	}
	if s := h.shown.Load(); s != nil {
		s.window.Raise()
		return
	}
	views := &views{}
	s := &showing{page: &page{
		files:      assets.Page(),
		functions:  h.functions(views),
		watch:      h.agent.Watch,
		explain:    h.explain,
		imageHosts: func() []string { return h.app.Load().Cards.ImageHosts },
		views:      views,
	}}
	for _, name := range []string{"press", "pickPath", "exportConversation"} {
		s.page.functions[name] = s.errand(s.page.functions[name])
	}
	open, end := context.WithCancel(ctx)
	s.end = end
	s.handler, s.url = s.page.open(open)
	h.shown.Store(s)

	size := h.app.Load().Window
	s.window = h.desktop.OpenWindow(frame{
		Title:      h.name(),
		URL:        s.url,
		Width:      size.Width,
		Height:     size.Height,
		Resizable:  size.Resizable,
		Devtools:   size.Devtools || h.dev,
		OnClose:    func() { h.closed(ctx, s) },
		OnMinimise: func() { h.minimised(ctx, s) },
		OnBlur:     func() { h.blurred(open, s) },
		OnLoad:     func() { h.loaded(s) },
	})
}

// hide destroys a window, unless it has already gone.
func (h *host) hide(s *showing) {
	h.showing.Lock()
	defer h.showing.Unlock()
	if s != nil && h.shown.CompareAndSwap(s, nil) {
		s.end()
		s.window.Destroy()
	}
}

func (h *host) closed(ctx context.Context, s *showing) {
	if !h.app.Load().Window.MinimizeToTray {
		h.askToQuit(ctx)
		return
	}
	h.leave(ctx, s)
}

// minimised leaves the window in the task bar when there is no icon to bring it back.
func (h *host) minimised(ctx context.Context, s *showing) {
	if h.app.Load().Window.MinimizeToTray && h.desktop.TrayShown() {
		h.leave(ctx, s)
	} else if h.agent.State().Role.Guarded {
		h.agent.Lock(ctx)
	}
}

// leave goes to the tray. Whoever opens the window next must find neither a
// guarded role nor a dialog that was meant for the last person.
func (h *host) leave(ctx context.Context, s *showing) {
	for _, q := range h.agent.State().Questions {
		_ = h.agent.Answer(q.ID, agent.Answer{}) // it may just have been withdrawn
	}
	h.agent.Lock(ctx)
	h.hide(s)
	time.AfterFunc(webviewEnds, func() {
		if h.shown.Load() == nil {
			debug.FreeOSMemory() // in the tray, too little is allocated for a collection to come soon
			unmapCode()
		}
	})
}

// loaded brings the page back should any other document ever take the top
// frame. The page and the frames' sandboxes are what prevent that; Wails
// offers no way to refuse a navigation.
func (h *host) loaded(s *showing) {
	h.showing.Lock()
	defer h.showing.Unlock()
	if !s.page.served.Swap(false) && h.shown.Load() == s {
		h.log.Warn("the window left its page, and was brought back")
		s.window.Load(s.url)
	}
}
