package games

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func steamGames(roots []string) ([]Game, error) {
	var libraries []string
	var errs []error
	for _, root := range roots {
		libraries = union(libraries, []string{resolve(root)})
		file := filepath.Join(root, "steamapps", "libraryfolders.vdf")
		if sizeOf(file) == 0 {
			continue
		}
		more, err := steamLibraries(file)
		if err != nil {
			errs = append(errs, fmt.Errorf("skipped %s: %w", file, err))
		}
		libraries = union(libraries, more)
	}
	var all []Game
	for _, library := range libraries {
		found, err := readEach(filepath.Join(library, "steamapps"), ".acf", steamGame)
		all, errs = append(all, found...), append(errs, err)
	}
	return all, errors.Join(errs...)
}

func steamLibraries(file string) ([]string, error) {
	data, err := readManifest(file)
	if err != nil {
		return nil, err
	}
	doc, err := parseVDF(string(data))
	folders := doc.blocks["libraryfolders"].blocks
	var dirs []string
	for _, key := range slices.Sorted(maps.Keys(folders)) {
		if _, err := strconv.Atoi(key); err == nil {
			// Older clients give the path as the value itself.
			dirs = append(dirs, resolve(cmp.Or(folders[key].text, folders[key].get("path"))))
		}
	}
	return dirs, err
}

func steamGame(file string, data []byte) (Game, error) {
	doc, err := parseVDF(string(data))
	if err != nil {
		return Game{}, err
	}
	app := doc.blocks["appstate"]
	id, name, dir := app.get("appid"), app.get("name"), app.get("installdir")
	if _, err := strconv.ParseUint(id, 10, 32); err != nil || !filepath.IsLocal(dir) || filepath.Clean(dir) == "." {
		return Game{}, errors.New("it has no usable appid and installdir")
	}
	const installed = 4
	flags, _ := strconv.Atoi(app.get("stateflags"))
	steamapps := filepath.Dir(file)
	_, notMusic := os.Stat(filepath.Join(steamapps, "music", dir))
	if flags&installed == 0 || notMusic == nil || isSteamTool(name) {
		return Game{}, nil
	}
	return Game{
		ID: "steam-" + id, Name: cmp.Or(name, dir), Source: Steam, SteamID: id,
		Folders: []string{resolve(filepath.Join(steamapps, "common", dir))},
		Start:   Start{URI: "steam://rungameid/" + id},
	}, nil
}

// isSteamTool goes by name, because a manifest does not say what kind of app it lists.
func isSteamTool(name string) bool {
	return slices.ContainsFunc([]string{
		"Steamworks ", "Steam Linux Runtime", "SteamVR", "Proton ", "Wallpaper Engine", "Blender", "Krita", "OBS Studio", "Godot Engine",
	}, func(tool string) bool { return strings.HasPrefix(name, tool) })
}
