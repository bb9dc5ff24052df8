// Package browser loads pages in headless Chrome, and reads them as a model
// needs them: as a skeleton of landmarks, controls, states and data.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"agentforge/internal/words"
)

//go:embed page.js
var script string

// patience is how long one action may take; a page can loop for ever.
const patience = 45 * time.Second

// The widths at which a page is usually checked.
const (
	Desktop = 1280
	Phone   = 375
)

// A Browser is one tab of a headless Chrome with an empty profile. Use it from one goroutine at a time.
type Browser struct {
	tab   context.Context
	close func()

	mu     sync.Mutex
	errors []string
}

// Start starts a browser whose every connection is made by dial. It returns
// [ErrNotFound] if there is none to start.
func Start(dial Dialer) (*Browser, error) {
	program, err := Find()
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	proxy, err := serveProxy(life, dial)
	if err != nil {
		end()
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.ProxyServer(proxy), chromedp.Flag("proxy-bypass-list", "<-loopback>"), chromedp.Flag("disable-quic", true),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-popup-blocking", false), chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it will not start with one
		chromedp.StartTimeout(patience),
	)
	allocator, release := chromedp.NewExecAllocator(life, options...)
	tab, closeTab := chromedp.NewContext(allocator)
	var listeners sync.WaitGroup
	b := &Browser{tab: tab, close: func() { closeTab(); release(); end(); listeners.Wait() }}
	if err := chromedp.Do(tab); err != nil {
		b.close()
		return nil, fmt.Errorf("%s did not start: %w", program, err)
	}
	console, dialogs := chromedp.Console(tab), chromedp.Events(tab, page.JavascriptDialogOpening)
	listeners.Go(func() {
		for m, err := range console {
			if err == nil && (m.Type == chromedp.ConsoleError || m.IsException()) {
				b.note(m.Text)
			}
		}
	})
	listeners.Go(func() { // an alert would hold the page for ever
		for _, err := range dialogs {
			if err == nil {
				_, _ = chromedp.Call(tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
			}
		}
	})
	return b, nil
}

// Close ends the browser and removes its profile.
func (b *Browser) Close() { b.close() }

func (b *Browser) note(text string) {
	const most = 10
	b.mu.Lock()
	defer b.mu.Unlock()
	if text = words.Clip(text, 400); len(b.errors) < most && !slices.Contains(b.errors, text) {
		b.errors = append(b.errors, text)
	}
}

// A Page is what the tab shows.
type Page struct {
	URL      string `json:"url"`
	Title    string `json:"title"`
	Skeleton string `json:"skeleton"` // each control has a number, for Click and Fill
	Controls int    `json:"controls"`
	// Overflow is how many pixels wider than the window the page is.
	Overflow int `json:"overflow"`
	// Errors are the console's errors and uncaught exceptions since the last Page.
	Errors []string `json:"errors,omitempty"`
}

// Open loads an http or https address in a window of the given width.
func (b *Browser) Open(ctx context.Context, address string, width int) (Page, error) {
	if !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return Page{}, fmt.Errorf("%q is not an http or https address", address)
	}
	// By way of a blank page, so that an address which differs only in its fragment loads afresh.
	return b.act(ctx, chromedp.EmulateViewport(int64(width), 800), chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}

// Click presses a control, named by its number in the skeleton or by its name.
func (b *Browser) Click(ctx context.Context, control string) (Page, error) {
	return b.act(ctx, use("click", control, ""))
}

// Fill types into a field, or chooses an option or a checkbox's state.
func (b *Browser) Fill(ctx context.Context, control, value string) (Page, error) {
	return b.act(ctx, use("fill", control, value))
}

// HTML returns the whole DOM, which the skeleton stands for.
func (b *Browser) HTML() (string, error) {
	return chromedp.Run(b.tab, chromedp.Evaluate[string]("document.documentElement.outerHTML"))
}

func use(how, control, value string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		refusal, err := evaluate[string](ctx, how, control, value)
		if err == nil && refusal != "" {
			err = errors.New(refusal)
		}
		return err
	})
}

func (b *Browser) act(ctx context.Context, steps ...chromedp.Action[chromedp.Void]) (p Page, err error) {
	tab, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	if err := chromedp.Do(tab, steps...); err != nil {
		return p, err
	}
	// A click may begin a navigation, which ends the script that is reading the old page.
	for range 5 {
		if p, err = evaluate[Page](tab, "read"); err == nil || tab.Err() != nil {
			break
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	p.Errors, b.errors = b.errors, nil
	return p, err
}

func evaluate[T any](ctx context.Context, function string, args ...string) (T, error) {
	encoded, err := json.Marshal(append([]string{}, args...))
	if err != nil {
		return *new(T), err
	}
	call := fmt.Sprintf("(() => {%s\nreturn %s(...%s)})()", script, function, encoded)
	return chromedp.Run(ctx, chromedp.Evaluate[T](call, chromedp.EvalAwaitPromise))
}
