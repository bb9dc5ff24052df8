package games

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
)

type epicManifest struct {
	DisplayName, AppName, InstallLocation string
	CatalogNamespace, CatalogItemID       string
	LaunchExecutable                      string
	AppCategories                         []string
	Incomplete                            bool `json:"bIsIncompleteInstall"`
}

func epicGames(root string) ([]Game, error) {
	return readEach(filepath.Join(root, "EpicGamesLauncher", "Data", "Manifests"), ".item", func(_ string, data []byte) (Game, error) {
		var m epicManifest
		if err := json.Unmarshal(data, &m); err != nil {
			return Game{}, err
		}
		if m.AppName == "" || m.InstallLocation == "" {
			return Game{}, errors.New("it has no AppName and InstallLocation")
		}
		if !m.isGame() {
			return Game{}, nil
		}
		dir := epicFolder(root, m)
		if tooWide(dir) {
			return Game{}, errors.New("its InstallLocation is not a game's own folder")
		}
		app := url.QueryEscape(m.CatalogNamespace + ":" + m.CatalogItemID + ":" + m.AppName)
		return Game{
			ID: "epic-" + slug(m.AppName), Name: cmp.Or(m.DisplayName, m.AppName), Source: Epic,
			Folders: []string{dir}, Icon: m.icon(dir),
			Start: Start{URI: "com.epicgames.launcher://apps/" + app + "?action=launch&silent=true"},
		}, nil
	})
}

func (m epicManifest) icon(dir string) string {
	if !filepath.IsLocal(m.LaunchExecutable) {
		return ""
	}
	return filepath.Join(dir, m.LaunchExecutable)
}

func (m epicManifest) isGame() bool {
	is := func(category string) bool { return slices.Contains(m.AppCategories, category) }
	return !m.Incomplete && !is("plugins") && !is("plugins/engine") && !is("engines") &&
		(!is("addons") || is("addons/launchable"))
}

// epicFolder prefers the launcher's own list when a moved game has left its manifest stale.
func epicFolder(root string, m epicManifest) string {
	if _, err := os.Stat(m.InstallLocation); err == nil {
		return resolve(m.InstallLocation)
	}
	var list struct{ InstallationList []epicManifest }
	if data, err := readManifest(filepath.Join(root, "UnrealEngineLauncher", "LauncherInstalled.dat")); err == nil && json.Unmarshal(data, &list) == nil {
		for _, app := range list.InstallationList {
			if app.AppName == m.AppName {
				return resolve(app.InstallLocation)
			}
		}
	}
	return m.InstallLocation
}
