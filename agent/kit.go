package agent

import (
	"context"
	"sync"

	"agentforge/agent/budget"
	"agentforge/agent/llm"
	"agentforge/agent/skill"
	"agentforge/apps"
	"agentforge/internal/settings"
)

// A kit is all that comes from the app's folder and the settings. A reload
// makes a new one, so work under way keeps a consistent view.
type kit struct {
	app      *apps.App
	settings *settings.Settings
	lock     settings.Lock
	language string
	models   *llm.Models
	meter    *meter
	skills   []skill.Skill
	servers  *servers
	scales   sync.Map // a model role → its budget.Scale
	windows  sync.Map // a model role → the size that its refusals have shown to fit
}

// newKit takes over the servers of old if nothing about them has changed.
func (a *Agent) newKit(app *apps.App, s *settings.Settings, old *servers) (*kit, error) {
	k := &kit{app: app, settings: s, lock: a.lockIn(s), language: s.Lang(), models: llm.New(s, a.log)}
	k.meter = &meter{agent: a, kit: k, running: map[*llm.Quote]chan struct{}{}}
	k.models.Meter = k.meter
	var err error
	if k.skills, err = skill.LoadAll(app.FS); err != nil {
		a.log.Warn("some skills were not loaded", "error", err)
	}
	k.servers, err = a.newServers(k, old)
	return k, err
}

// Reload switches to a newer copy of the app, of the settings, or both; nil
// keeps the one in use. Servers restart only if their configuration changed.
func (a *Agent) Reload(ctx context.Context, app *apps.App, s *settings.Settings) error {
	if _, err := a.current(ctx); ctx.Err() != nil {
		return err
	}
	a.seating.Lock()
	old := a.kit.Load()
	if app == nil {
		app = old.app
	}
	if s == nil {
		s = old.settings
	}
	k, err := a.newKit(app, s, old.servers)
	if err == nil {
		a.kit.Store(k)
	}
	a.seating.Unlock()
	if err != nil {
		return err
	}
	if k.servers != old.servers {
		old.servers.close()
		a.launch(ctx, k)
	}
	a.publish()
	return a.reseat(ctx, k.refreshed, true)
}

func (k *kit) translate(english string) string { return k.app.Translate(k.language, english) }

func (k *kit) about(dev bool) About {
	about := About{
		ID: k.app.ID, Name: k.translate(k.app.Name), Description: k.translate(k.app.Description), Language: k.language,
		ImageHosts: k.app.Cards.ImageHosts, PanelShare: k.app.Window.PanelShare, NeedsWorkspace: k.app.Agent.Workspace, Dev: dev,
	}
	for _, s := range k.app.Agent.Suggestions {
		about.Suggestions = append(about.Suggestions, k.translate(s))
	}
	return about
}

// budget returns the size of a request to the models of one role.
func (k *kit) budget(model string) budget.Budget {
	b := budget.Budget{Window: k.app.Agent.ContextTokens, Reply: k.app.Agent.MaxTokens, Messages: k.app.Agent.MaxHistoryMessages}
	if window := k.models.Window(model); window > 0 {
		b.Window = min(b.Window, window)
	}
	if window, ok := k.windows.Load(model); ok {
		b.Window = min(b.Window, window.(int))
	}
	scale, _ := k.scales.Load(model)
	b.Scale, _ = scale.(budget.Scale)
	return b
}

// narrow learns from a request that was too large for a model. window is the
// model's size if it told it, and tried the request's estimated size.
func (k *kit) narrow(model string, window, tried int) {
	if now := k.budget(model).Window; window == 0 || window >= now {
		window = min(now, tried) * 3 / 4
	}
	k.windows.Store(model, window)
}
