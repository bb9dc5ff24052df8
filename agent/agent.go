// Package agent runs one app: its conversations, the turn loop, and the gate
// that every tool call passes. A front end watches it and calls its methods;
// it knows no front end and no app.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/agent/store"
	"agentforge/apps"
	"agentforge/internal/deck"
	"agentforge/internal/home"
	"agentforge/internal/settings"
	"agentforge/internal/translate"
	"agentforge/mcpx/contract"
)

// Config is what an [Agent] is opened with. Only App and Home are required.
type Config struct {
	App      *apps.App
	Home     home.Home
	Settings *settings.Settings
	Builtins map[string]contract.Builtin
	Catalog  apps.Catalog // where the app that [lock] names is found
	Log      *slog.Logger
	// Keeper names a built-in app, and its role, once that has been set up to keep the others.
	Keeper func(home.Home) (app, role string)

	// SpendingDir is the data folder whose daily caps apply, if it is not the home's.
	SpendingDir string

	Workspace string // the folder that servers may work in
	Dev       bool
	// Interactive is for a window: the app opens at once, asks before it runs
	// other people's commands, starts its resident servers and calls on_open.
	Interactive bool
	// Secret unlocks a guarded role for one [Agent.Call].
	Secret  string
	OpenURL func(string) error
}

// An Agent is one open app. Its methods may be called from any goroutine.
type Agent struct {
	config   Config
	log      *slog.Logger
	store    *store.Store
	spending *store.Spending
	wording  *deck.Deck
	feed     *feed
	dialogs  *dialogs
	kit      atomic.Pointer[kit]

	life    context.Context // ends at Close
	end     context.CancelFunc
	workers sync.WaitGroup

	starting   sync.Once
	started    chan struct{}
	seating    sync.Mutex // held while the seat changes
	keeping    sync.Mutex // held while the keeper opens
	refreshing sync.Mutex // held while the open card is fetched again

	mu        sync.Mutex
	closed    bool
	seat      seat
	relock    *time.Timer
	open      map[string]*conversation // each owner's current one
	lastTurn  map[string]string        // by owner; see [contract.ChatKey]
	keeper    *Agent                   // the app that [lock] names, if it is another
	status    status
	barred    error // why the app may not open
	workspace string
	origins   map[string]string // the server that gave each web origin
	inspected Inspection
}

// Open opens an app's store. It starts no server and does not wait for one.
func Open(ctx context.Context, config Config) (*Agent, error) {
	config.Settings = cmp.Or(config.Settings, settings.Default())
	a := &Agent{
		config:   config,
		log:      cmp.Or(config.Log, slog.New(slog.DiscardHandler)).With("app", config.App.ID),
		feed:     newFeed(),
		started:  make(chan struct{}),
		open:     make(map[string]*conversation),
		lastTurn: make(map[string]string),
		origins:  make(map[string]string),
	}
	a.dialogs = &dialogs{feed: a.feed}
	a.life, a.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := a.load(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.publish()
	if config.Interactive {
		a.start()
	}
	return a, nil
}

func (a *Agent) load(ctx context.Context) (err error) {
	if a.wording, err = deck.Load(files); err != nil {
		return err
	}
	if a.store, err = store.Open(ctx, a.config.Home.AppData(a.config.App.ID)); err != nil {
		return err
	}
	if a.spending, err = store.OpenSpending(ctx, cmp.Or(a.config.SpendingDir, a.config.Home.Data)); err != nil {
		return err
	}
	if err := a.loadWorkspace(ctx); err != nil {
		return err
	}
	k, err := a.newKit(a.config.App, a.config.Settings, nil)
	if err != nil {
		return err
	}
	a.kit.Store(k)
	a.seat.role = k.defaultRole()
	return nil
}

// Close stops what is running, ends the servers and closes the store.
func (a *Agent) Close() error {
	a.mu.Lock()
	wasClosed := a.closed
	a.closed = true
	a.mu.Unlock()
	if wasClosed {
		return nil
	}
	a.touch() // stops the timer
	a.end()
	a.workers.Wait()

	var errs []error
	for _, c := range a.open {
		c.close()
	}
	if a.keeper != nil {
		errs = append(errs, a.keeper.Close())
	}
	if k := a.kit.Load(); k != nil {
		k.servers.close()
	}
	if a.spending != nil {
		errs = append(errs, a.spending.Close())
	}
	if a.store != nil {
		errs = append(errs, a.store.Close())
	}
	a.feed.close()
	return errors.Join(errs...)
}

// background runs f on a goroutine that Close waits for, unless it has begun.
func (a *Agent) background(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.closed {
		a.workers.Go(f)
	}
}

// say translates one of the host's own sentences.
func (a *Agent) say(english string, vars deck.Vars) string {
	return a.wording.Say(a.kit.Load().language, english, vars)
}

// sayError words an error from a package that does not know the user's language.
func (a *Agent) sayError(err error) string {
	return translate.Message(a.kit.Load().language, err.Error())
}

// fail is [Agent.say] as an error.
func (a *Agent) fail(english string, vars deck.Vars) error { return errors.New(a.say(english, vars)) }

// publish brings the front end's state up to date, but for the conversation's
// own part of it.
func (a *Agent) publish() {
	k := a.kit.Load()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.feed.change(func(s *State) {
		s.App = k.about(a.config.Dev)
		s.Chat = a.chatLocked(k, a.seat.role)
		s.Role, s.Unlockable = a.seat.role.view(), a.unlockableLocked(k)
		s.Person, s.Workspace = a.status.who().PersonName, a.workspace
		s.Problem = a.problemLocked(k)
		s.Tray = a.status.tray(k.language)
	})
}

// An Inspection is what an app's author wants to see of the last request.
type Inspection struct {
	Request json.RawMessage `json:"request,omitempty"` // the exact body; only with Config.Dev
	Budget  budget.Use      `json:"budget"`
	Turn    event.Usage     `json:"turn"`
	Today   event.Usage     `json:"today"` // over all apps
}

// Inspect returns the last request, and what the last turn and today have used.
func (a *Agent) Inspect(ctx context.Context) Inspection {
	a.mu.Lock()
	inspection := a.inspected
	a.mu.Unlock()
	inspection.Today = a.spentToday(ctx)
	return inspection
}
