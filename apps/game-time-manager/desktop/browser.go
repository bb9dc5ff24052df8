package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"agentforge/apps/game-time-manager/internal/link"
)

const browserTimeout = 5 * time.Second

// browser is the game browser: Chrome, Edge or Chromium with a profile of its
// own, which keeps saved games. Branded builds refuse to be controlled in the
// everyday profile.
//
// It is controlled over a pipe, not a port, so no other program can drive it,
// and it ends with the host instead of playing on uncounted.
type browser struct {
	program, profile string

	opening sync.Mutex // held while it starts, which must not hold up a report
	mu      sync.Mutex
	running *chromedp.Browser
	quit    func()
}

// live returns the running browser, or nil once the user has closed it.
func (b *browser) live() *chromedp.Browser {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil {
		return nil
	}
	select {
	case <-b.running.LostConnection:
		return nil
	default:
		return b.running
	}
}

func (b *browser) pid() int {
	if running := b.live(); running != nil {
		return running.Process().Pid
	}
	return 0
}

// open shows a page in a new tab, or in the tab that already has it.
func (b *browser) open(ctx context.Context, address string) error {
	b.opening.Lock()
	defer b.opening.Unlock()
	running := b.live()
	if running == nil {
		return b.startAt(address)
	}
	var err error
	tabs := b.tabs(ctx)
	if i := slices.IndexFunc(tabs, func(tab *target.Info) bool { return tab.URL == address }); i >= 0 {
		_, err = cdp.Call(ctx, running, target.ActivateTarget, target.ActivateTargetParams{TargetID: tabs[i].TargetID})
	} else {
		_, err = cdp.Call(ctx, running, target.CreateTarget, target.CreateTargetParams{URL: address})
	}
	return err
}

func (b *browser) startAt(address string) error {
	b.close()
	// None of chromedp's default flags: they are for tests, and mute the sound.
	allocator, release := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(b.program), chromedp.UserDataDir(b.profile),
		chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck, chromedp.Flag("hide-crash-restore-bubble", true),
		chromedp.NoInheritEnv, chromedp.Env(link.Environ(os.Environ())...),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.Args[len(cmd.Args)-1] = address }), // for about:blank
	)
	ctx, cancel := chromedp.NewContext(allocator)
	quit := func() { cancel(); release() }
	if _, err := chromedp.Targets(ctx); err != nil { // starts it, without attaching to a page
		quit()
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running, b.quit = chromedp.FromContext(ctx).Browser, quit
	return nil
}

func (b *browser) tabs(ctx context.Context) []*target.Info {
	running := b.live()
	if running == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, browserTimeout)
	defer cancel()
	all, _ := cdp.Call(ctx, running, target.GetTargets, target.GetTargetsParams{}) // none, if it is closing
	return slices.DeleteFunc(all.TargetInfos, func(t *target.Info) bool { return t.Type != "page" })
}

// closeTabs closes the tabs whose address is chosen, and no other.
func (b *browser) closeTabs(ctx context.Context, chosen func(address string) bool) error {
	ctx, cancel := context.WithTimeout(ctx, browserTimeout)
	defer cancel()
	var errs []error
	for _, tab := range b.tabs(ctx) {
		if running := b.live(); running != nil && chosen(tab.URL) {
			_, err := cdp.Call(ctx, running, target.CloseTarget, target.CloseTargetParams{TargetID: tab.TargetID})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// close lets the browser write its profile before it is ended.
func (b *browser) close() {
	b.mu.Lock()
	running, quit := b.running, b.quit
	b.running, b.quit = nil, nil
	b.mu.Unlock()
	if running == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), browserTimeout)
	defer cancel()
	_ = running.Call(ctx, "Browser.close", nil, nil) // fails if the user closed it first
	select {
	case <-running.LostConnection:
	case <-ctx.Done():
	}
	quit()
}
