package cli

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"

	"agentforge/agent"
	"agentforge/apps"
	"agentforge/internal/home"
	"agentforge/internal/logs"
	"agentforge/internal/phrase"
	"agentforge/internal/settings"
	"agentforge/shell/headless"
)

// secretVar unlocks the guarded role for one call.
const secretVar = "AGENTFORGE_PIN"

// commandLog is the log file of the commands that end by themselves.
const commandLog = "commands"

// A host is the program in one user's home, for the length of one command.
type host struct {
	Program
	home    home.Home
	catalog apps.Catalog
	dev     bool // the app's author is running it, perhaps from an editor, whose console is no terminal

	// These are set by configure, so that a broken settings.toml does not stop
	// the commands that have no use for it.
	settings *settings.Settings
	log      *slog.Logger

	reading sync.Once // of spoken
	spoken  *phrase.Language
}

func (p Program) host() (*host, error) {
	dir, err := settings.FindHome(*p.envFile)
	if err != nil {
		return nil, err
	}
	return &host{Program: p, home: dir, catalog: apps.Catalog{Builtin: p.Apps, Home: dir}}, nil
}

// configure reads the settings and opens the log file of that name.
func (h *host) configure(logName string) (err error) {
	if h.log != nil {
		return nil
	}
	if h.settings, err = settings.Load(h.home); err == nil {
		h.openLog(logName)
	}
	return err
}

// openLog also shows the log on the terminal of a long-running command. A short
// one's would bury its result, so that takes LOG_LEVEL.
func (h *host) openLog(name string) {
	o := logs.Options{Dir: h.home.Logs(), Name: name, MaxMB: h.settings.Log.MaxMB, Files: h.settings.Log.Files}
	_ = o.Level.UnmarshalText([]byte(h.settings.LogLevel())) // settings has checked it
	if name != commandLog && isTerminal(os.Stderr) || h.dev || os.Getenv("LOG_LEVEL") != "" {
		o.Echo = os.Stderr
	}
	h.log = logs.New(o)
}

func (p Program) serverNames() []string { return slices.Sorted(maps.Keys(p.Servers)) }

// find loads an app; with no name, the default one.
func (h *host) find(name string) (*apps.App, error) {
	app, err := h.catalog.Find(cmp.Or(name, h.settings.DefaultApp, h.DefaultApp))
	if err != nil && name == "" && h.settings.DefaultApp != "" {
		return nil, phrase.Errorf("default_app in %s: %w", h.home.Settings(), err)
	}
	return app, err
}

func (h *host) config(app *apps.App) agent.Config {
	return agent.Config{
		App:      app,
		Home:     h.home,
		Settings: h.settings,
		Builtins: h.Servers,
		Log:      h.log,
		Catalog:  h.catalog,
		Policy:   h.Policy,
	}
}

// An opening is how a command wants its app opened.
type opening struct {
	yes    bool   // approve every call
	dir    string // the workspace
	unlock bool   // offer secretVar to a guarded role
}

// open starts an app with no window, and answers its questions at the terminal
// until the returned function closes it.
func (h *host) open(ctx context.Context, name string, o opening) (a *agent.Agent, done func(), err error) {
	if err := h.configure(commandLog); err != nil {
		return nil, nil, err
	}
	app, err := h.find(name)
	if err != nil {
		return nil, nil, err
	}
	config := h.config(app)
	if o.unlock {
		config.Secret = h.settings.Getenv(secretVar)
	}
	config.Workspace = o.dir
	if a, err = agent.Open(ctx, config); err != nil {
		return nil, nil, err
	}
	t := h.terminal(o.yes, config.Secret)
	go headless.Attend(a, t.answer)
	return a, func() {
		if err := a.Close(); err != nil {
			h.log.Warn("closing the app", "app", app.ID, "error", err)
		}
		t.restore()
	}, nil
}
