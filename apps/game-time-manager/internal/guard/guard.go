// Package guard is the gametime server: it counts play, enforces the rules, and
// answers MCP clients on a local socket.
//
// One lock covers all of it. A tick and a tool each run whole under that lock,
// so nothing below them needs another.
package guard

import (
	"cmp"
	"context"
	"embed"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/deck"
)

//go:embed cards tools
var files embed.FS

// Config is where a guard keeps its data, and its view of the world.
type Config struct {
	Dir   string // the database's folder
	Spare string // the spare copy of the state
	// Service is true for the machine's guard, and false for one account's own.
	Service bool
	// SeesShutdown is true where the OS lets the guard end in order before it shuts down.
	SeesShutdown bool
	Scope        string // see [games.ScopeVar]
	PINCost      pin.Cost
	Log          *slog.Logger
	Read         func() clock.Reading
	// Computer returns the view of the processes in a scope.
	Computer func(scope string) Computer
	// RestartApp starts the window's process again. The service leaves it nil.
	RestartApp func() error
}

// A Guard keeps one family's time.
type Guard struct {
	config   Config
	deck     *deck.Deck
	server   *server.MCPServer
	computer Computer

	mu       sync.Mutex
	store    *ledger.Store
	state    *ledger.State
	zone     *time.Location
	library  library
	seats    map[string]*seat // by account
	visitors map[*visitor]bool
	// revision counts the changes that a card may show, other than time passing.
	revision int
	saves    saves
	upgraded time.Time                  // when this guard took over from another release
	recent   map[ledger.Entry]time.Time // see noteOnce
}

// Open loads the family's state and takes a first look at what is running.
func Open(ctx context.Context, config Config) (*Guard, error) {
	cards, err := deck.Load(files)
	if err != nil {
		return nil, err
	}
	g := &Guard{config: config, deck: cards, seats: map[string]*seat{}, visitors: map[*visitor]bool{}, recent: map[ledger.Entry]time.Time{}}
	if g.server, err = g.newServer(); err != nil {
		return nil, err
	}
	var trouble ledger.Kind
	if g.store, g.state, trouble, err = ledger.Open(ctx, config.Dir, config.Spare); err != nil {
		return nil, err
	}
	g.setZone(cmp.Or(g.state.Family.Zone, clock.LocalZone()))
	if g.ready() {
		config.Scope = g.state.Family.Scope
		g.fillIn(ctx)
	}
	g.computer = config.Computer(config.Scope)
	g.library.catalogue = games.Catalogue()
	g.library.installed = g.findInstalled(g.accounts())
	g.resume(ctx, trouble)
	return g, nil
}

// Keep ticks until ctx ends, and then saves and closes the store.
func (g *Guard) Keep(ctx context.Context) error {
	var searching sync.WaitGroup
	searching.Go(func() { g.keepLibrary(ctx) })
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			g.Tick(ctx)
		case <-ctx.Done():
			searching.Wait()
			g.handOver(context.Cause(ctx))
			return g.Close(context.WithoutCancel(ctx))
		}
	}
}

// Close saves the state and closes the store.
func (g *Guard) Close(ctx context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.config.Service && service.Machine().Installed() {
		g.state.Keeper = keeperService // so that a later return to this copy is reported as what it is
	}
	g.state.Running = false
	g.save(ctx, true)
	return g.store.Close()
}

// now is the trusted time, in the family's zone, as of the last tick.
func (g *Guard) now() time.Time { return g.state.Clock.Now.In(g.zone) }

func (g *Guard) setZone(name string) {
	g.zone, _ = clock.Zone(name)
	g.state.Family.Zone = name
}

// ready reports whether a parent has set the guard up.
func (g *Guard) ready() bool { return !g.state.Family.PIN.IsZero() }

func (g *Guard) child(id string) *ledger.Child { return withID(g.state.Family.Children, id) }

// everyone is all who have a history: the children, and those who were removed.
func (g *Guard) everyone() []*ledger.Child {
	return slices.Concat(g.state.Family.Children, g.state.Family.Former)
}

func withID(children []*ledger.Child, id string) *ledger.Child {
	if i := slices.IndexFunc(children, func(c *ledger.Child) bool { return c.ID == id }); i >= 0 {
		return children[i]
	}
	return nil
}

func (g *Guard) childrenOn(account string) []*ledger.Child {
	return slices.DeleteFunc(slices.Clone(g.state.Family.Children), func(c *ledger.Child) bool { return c.Account != account })
}

// accounts returns the accounts that children use.
func (g *Guard) accounts() (accounts []string) {
	for _, c := range g.state.Family.Children {
		if !slices.Contains(accounts, c.Account) {
			accounts = append(accounts, c.Account)
		}
	}
	return accounts
}
