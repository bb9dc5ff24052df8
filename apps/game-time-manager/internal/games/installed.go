package games

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentforge/internal/textfile"
)

// Places are the folders in which installed games are listed.
type Places struct {
	Steam   []string // Steam's own folders
	Epic    string   // the Epic folder that holds EpicGamesLauncher
	Entries []string // folders of desktop entries, the one that wins first
	Usual   []Usual
}

// Usual is where a catalogue game that comes from no store installs itself.
type Usual struct {
	ID, Name string
	Path     string // it is installed if this exists
	Start    Start
}

// PlacesOf returns the usual places for an OS account. It does not read the
// environment of that account, so a service gets the same answer.
func PlacesOf(account string) Places {
	home := ""
	if u, err := user.LookupId(account); err == nil {
		home = u.HomeDir
	}
	p := placesIn(runtime.GOOS, home, os.Getenv)
	p.Steam = append(p.Steam, registeredSteam(account)...)
	return p
}

func placesIn(goos, home string, getenv func(string) string) Places {
	at := filepath.Join
	switch goos {
	case "windows":
		local, programs := at(home, "AppData", "Local"), getenv("ProgramFiles(x86)")
		launcher := at(programs, "Minecraft Launcher", "MinecraftLauncher.exe")
		return Places{
			Steam: []string{at(programs, "Steam")},
			Epic:  at(getenv("ProgramData"), "Epic"),
			Usual: []Usual{
				{"roblox", "Roblox", at(local, "Roblox", "Versions"), Start{URI: "roblox://"}},
				{"minecraft", "Minecraft", launcher, Start{Command: []string{launcher}}},
				{"minecraft", "Minecraft", at(local, "Packages", "Microsoft.4297127D64EC6_8wekyb3d8bbwe"),
					Start{URI: `shell:AppsFolder\Microsoft.4297127D64EC6_8wekyb3d8bbwe!Minecraft`}},
				{"minecraft-bedrock", "Minecraft Bedrock", at(local, "Packages", "Microsoft.MinecraftUWP_8wekyb3d8bbwe"), Start{URI: "minecraft://"}},
			},
		}
	case "darwin":
		support := at(home, "Library", "Application Support")
		bundle := func(id, name string) Usual {
			app := "/Applications/" + name + ".app"
			return Usual{id, name, app, Start{Command: []string{"/usr/bin/open", app}}}
		}
		return Places{
			Steam: []string{at(support, "Steam")},
			Epic:  at(support, "Epic"),
			Usual: []Usual{bundle("roblox", "Roblox"), bundle("minecraft", "Minecraft")},
		}
	}
	return Places{
		Steam: []string{
			at(home, ".local/share/Steam"), at(home, ".steam/steam"), at(home, ".steam/root"), at(home, ".steam/debian-installation"),
			at(home, ".var/app/com.valvesoftware.Steam/.local/share/Steam"), at(home, "snap/steam/common/.local/share/Steam"),
		},
		Entries: []string{
			at(home, ".local/share/applications"), at(home, ".local/share/flatpak/exports/share/applications"),
			"/var/lib/flatpak/exports/share/applications", "/var/lib/snapd/desktop/applications",
			"/usr/local/share/applications", "/usr/share/applications",
		},
	}
}

// Installed returns the games listed in these places. A manifest that cannot
// be read skips that game only; the error names each one.
func (p Places) Installed() ([]Game, error) {
	steam, steamErr := steamGames(p.Steam)
	epic, epicErr := epicGames(p.Epic)
	entries, entryErr := entryGames(p.Entries)
	all := slices.Concat(entries, epic, steam)
	for _, u := range p.Usual {
		if _, err := os.Stat(u.Path); err == nil {
			all = append(all, Game{ID: u.ID, Name: u.Name, Source: Menu, Start: u.Start, Icon: u.Path})
		}
	}
	return Merge(all), errors.Join(steamErr, epicErr, entryErr)
}

// readEach parses the manifests in dir whose names end in suffix. For one that
// lists something other than a game, parse returns a zero Game.
func readEach(dir, suffix string, parse func(file string, data []byte) (Game, error)) ([]Game, error) {
	if !filepath.IsAbs(dir) {
		return nil, nil // the account has no home, or the OS no such place
	}
	files, _ := os.ReadDir(dir) // most places do not exist
	var found []Game
	var errs []error
	for _, f := range files {
		if !strings.HasSuffix(f.Name(), suffix) {
			continue
		}
		file := filepath.Join(dir, f.Name())
		var g Game
		data, err := readManifest(file)
		if err == nil {
			g, err = parse(file, data)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("skipped %s: %w", file, err))
		} else if g.ID != "" {
			found = append(found, g)
		}
	}
	return found, errors.Join(errs...)
}

func readManifest(file string) ([]byte, error) {
	if sizeOf(file) == 0 {
		return nil, errors.New("it is empty, or not a file")
	}
	return textfile.Read(file, textfile.MaxConfig)
}
