package shell

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"agentforge/internal/login"
	"agentforge/shell/tray"
	"agentforge/shell/window"
)

// SelfTest tries the tray, a window and a login entry, with no app, and then
// calls done. Like [Run] it needs the main goroutine, and on macOS it never returns.
func SelfTest(ctx context.Context, language string, report func(step string, err error), done func()) error {
	nothing := func() {}
	return tray.Run("AgentForge", tray.Hooks{Open: nothing, End: nothing}, func(icon *tray.Icon) {
		defer done()
		icon.Set(tray.Contents{Title: "AgentForge", Menu: []tray.Item{{Label: "AgentForge"}}})
		report("a window shows a page", tryWindow(ctx, language))
		if icon.Shown() {
			report("the tray shows an icon", nil)
		} else {
			report("the tray shows an icon", errors.New("this desktop has no tray; the app runs all the same"))
		}
		report("a login entry can be made", tryLogin())
	})
}

func tryWindow(ctx context.Context, language string) error {
	ran := make(chan struct{}, 1)
	pages := http.NewServeMux()
	pages.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<h1 style="font-family:system-ui">AgentForge</h1><script>setTimeout(() => fetch("/ran", {method: "POST", body: "1"}), 1500)</script>`)
	})
	pages.HandleFunc("POST /ran", func(http.ResponseWriter, *http.Request) { ran <- struct{}{} })
	if err := window.Check(ctx, language); err != nil { // a window that fails to open may wait at a message box
		return err
	}
	cache := filepath.Join(os.TempDir(), "self-test-webview")
	defer os.RemoveAll(cache)
	w, err := window.Open(ctx, window.Frame{Title: "AgentForge", Path: "/", Width: 320, Height: 160, CacheDir: cache}, pages, func(window.Event) {})
	if err != nil {
		return err
	}
	defer w.Destroy()
	select {
	case <-ran:
		return nil
	case <-time.After(30 * time.Second):
		return errors.New("the window opened, but its page did not run")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func tryLogin() error {
	program, err := os.Executable()
	entry := login.Entry{ID: "agentforge-self-test-" + rand.Text(), Name: "AgentForge", Command: []string{program, "version"}}
	if err := cmp.Or(err, entry.Add()); err != nil {
		return err
	}
	if !entry.Present() {
		err = errors.New("the entry was written, but is not there")
	}
	return errors.Join(err, entry.Remove())
}
