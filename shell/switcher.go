package shell

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"

	"agentforge/agent/display"
	"agentforge/apps"
	"agentforge/internal/phrase"
)

// maxIconBytes keeps one app's picture from slowing the whole list.
const maxIconBytes = 512 << 10

// An appEntry is one app in the switcher, in the user's language.
type appEntry struct {
	ID           string         `json:"id"`
	Name         string         `json:"name"`
	Description  string         `json:"description,omitempty"`
	Icon         string         `json:"icon,omitempty"`
	GuardedRoles []display.Role `json:"guarded_roles,omitempty"`
}

func (h *host) apps() (entries []appEntry) {
	list, err := h.catalog.List()
	h.warn("listing the apps", err)
	language := h.language()
	for _, app := range list {
		entries = append(entries, entryFor(app, language))
	}
	return entries
}

func entryFor(app *apps.App, language *phrase.Language) appEntry {
	entry := appEntry{
		ID:          app.ID,
		Name:        app.Translate(language, app.Name),
		Description: app.Translate(language, app.Description),
		Icon:        iconOf(app.FS),
	}
	for _, name := range slices.Sorted(maps.Keys(app.Roles)) {
		if role := app.Roles[name]; role.Unlock != "" {
			entry.GuardedRoles = append(entry.GuardedRoles, display.Role{Name: name, Title: app.Translate(language, role.Title), Guarded: true})
		}
	}
	return entry
}

// iconOf returns an app's icon as a data URI, or "".
func iconOf(files fs.FS) string {
	for _, icon := range []struct{ name, mime string }{{"icon.svg", "image/svg+xml"}, {"icon.png", "image/png"}} {
		if info, err := fs.Stat(files, icon.name); err != nil || !info.Mode().IsRegular() || info.Size() > maxIconBytes {
			continue
		}
		if data, err := fs.ReadFile(files, icon.name); err == nil {
			return "data:" + icon.mime + ";base64," + base64.StdEncoding.EncodeToString(data)
		}
	}
	return ""
}

// openApp starts another app in a process of its own, which outlives this one.
// If the settings lock that app, it asks for the secret itself.
func (h *host) openApp(id string) error {
	if !slices.Contains(h.catalog.IDs(), id) {
		return phrase.Errorf("no app called %q is installed", id)
	}
	if _, err := h.catalog.Find(id); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "run", "--env-file", h.home.EnvFile, "--", id)
	if err := cmd.Start(); err != nil {
		return phrase.Errorf("%s did not start: %w", id, err)
	}
	go func() { h.warn("running "+id, cmd.Wait()) }()
	return nil
}
