package games

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"agentforge/internal/textfile"
)

// Places are the folders in which installed games are listed.
type Places struct {
	Steam   []string // Steam's own folders
	Epic    string   // the Epic folder that holds EpicGamesLauncher
	Entries []string // folders of desktop entries, the one that wins first
	Usual   []Usual

	Shelves []string // folders with a folder for each game of GOG, Xbox, EA or itch
	Heroic  []string // Heroic's settings
	Lutris  []string // Lutris's settings for its games
	Riot    string   // the Riot Games folder that holds Metadata
	Records []Record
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
	p.Records = records()
	for _, drive := range drives() {
		p.Shelves = append(p.Shelves, filepath.Join(drive, "XboxGames"), filepath.Join(drive, "GOG Games"))
	}
	return p
}

func placesIn(goos, home string, getenv func(string) string) Places {
	at := filepath.Join
	switch goos {
	case "windows":
		local, programs := at(home, "AppData", "Local"), getenv("ProgramFiles(x86)")
		launcher := at(programs, "Minecraft Launcher", "MinecraftLauncher.exe")
		roaming, wide := at(home, "AppData", "Roaming"), getenv("ProgramFiles")
		return Places{
			Shelves: []string{
				at(roaming, "itch", "apps"), at(programs, "GOG Galaxy", "Games"), at(wide, "EA Games"), at(programs, "Origin Games"),
				at(wide, "WindowsApps"), at(wide, "ModifiableWindowsApps"),
			},
			Heroic: []string{at(roaming, "heroic")},
			Riot:   at(getenv("ProgramData"), "Riot Games"),
			Steam:  []string{at(programs, "Steam")},
			Epic:   at(getenv("ProgramData"), "Epic"),
			Usual: append(minecraftIn(roaming, at(roaming, ".minecraft"), at(home, "curseforge", "minecraft")), []Usual{
				{"roblox", "Roblox", at(local, "Roblox", "Versions"), Start{URI: "roblox://"}},
				{"minecraft", "Minecraft", launcher, Start{Command: []string{launcher}}},
				{"minecraft", "Minecraft", at(local, "Packages", "Microsoft.4297127D64EC6_8wekyb3d8bbwe"),
					Start{URI: `shell:AppsFolder\Microsoft.4297127D64EC6_8wekyb3d8bbwe!Minecraft`}},
				{"minecraft-bedrock", "Minecraft Bedrock", at(local, "Packages", "Microsoft.MinecraftUWP_8wekyb3d8bbwe"), Start{URI: "minecraft://"}},
			}...),
		}
	case "darwin":
		support := at(home, "Library", "Application Support")
		bundle := func(id, name string) Usual {
			app := "/Applications/" + name + ".app"
			return Usual{id, name, app, Start{Command: []string{"/usr/bin/open", app}}}
		}
		return Places{
			Steam:   []string{at(support, "Steam")},
			Epic:    at(support, "Epic"),
			Usual:   append(minecraftIn(support, at(support, "minecraft")), bundle("roblox", "Roblox"), bundle("minecraft", "Minecraft")),
			Shelves: []string{at(support, "itch", "apps")},
			Heroic:  []string{at(support, "heroic")},
		}
	}
	return Places{
		Steam: []string{
			at(home, ".local/share/Steam"), at(home, ".steam/steam"), at(home, ".steam/root"), at(home, ".steam/debian-installation"),
			at(home, ".var/app/com.valvesoftware.Steam/.local/share/Steam"), at(home, "snap/steam/common/.local/share/Steam"),
		},
		Shelves: []string{at(home, "GOG Games"), at(home, ".config/itch/apps"), at(home, ".var/app/io.itch.itch/config/itch/apps")},
		Heroic:  []string{at(home, ".config/heroic"), at(home, ".var/app/com.heroicgameslauncher.hgl/config/heroic")},
		Lutris: []string{
			at(home, ".config/lutris/games"), at(home, ".local/share/lutris/games"),
			at(home, ".var/app/net.lutris.Lutris/config/lutris/games"), at(home, ".var/app/net.lutris.Lutris/data/lutris/games"),
		},
		Usual: minecraftIn(at(home, ".local/share"), at(home, ".minecraft"), at(home, ".var/app/com.mojang.Minecraft/.minecraft"),
			at(home, ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher")),
		Entries: []string{
			at(home, ".local/share/applications"), at(home, ".local/share/flatpak/exports/share/applications"),
			"/var/lib/flatpak/exports/share/applications", "/var/lib/snapd/desktop/applications",
			"/usr/local/share/applications", "/usr/share/applications",
		},
	}
}

// minecraftIn lists the folders in which Minecraft's launchers keep the game: those given, and those under an account's folder for data.
func minecraftIn(data string, dirs ...string) (all []Usual) {
	for _, launcher := range []string{"PrismLauncher", "multimc", "ModrinthApp", "ATLauncher"} {
		dirs = append(dirs, filepath.Join(data, launcher))
	}
	for _, dir := range dirs {
		all = append(all, Usual{ID: "minecraft", Name: "Minecraft", Path: dir})
	}
	return all
}

// Installed returns the games listed in these places. A manifest that cannot
// be read skips that game only; the error names each one.
func (p Places) Installed() ([]Game, error) {
	var all []Game
	var errs []error
	add := func(found []Game, err error) { all, errs = append(all, found...), append(errs, err) }
	add(entryGames(p.Entries))
	add(epicGames(p.Epic))
	add(steamGames(p.Steam))
	add(shelfGames(p.Shelves))
	add(recordedGames(p.Records))
	add(riotGames(p.Riot))
	for _, dir := range p.Heroic {
		add(heroicGames(dir))
	}
	for _, dir := range p.Lutris {
		add(lutrisGames(dir))
	}
	for _, u := range p.Usual {
		if _, err := os.Stat(u.Path); err == nil {
			g := Game{ID: u.ID, Name: u.Name, Source: Menu, Start: u.Start}
			if g.Startable() { // a folder of data has no picture
				g.Icon = u.Path
			}
			all = append(all, g)
		}
	}
	return Merge(nil, all), errors.Join(errs...)
}

// readEach parses the manifests in dir whose names end in suffix. For one that
// lists something other than a game, parse returns a zero Game.
func readEach(dir, suffix string, parse func(file string, data []byte) (Game, error)) ([]Game, error) {
	if !filepath.IsAbs(dir) {
		return nil, nil // the account has no home, or the OS no such place
	}
	var found []Game
	var errs []error
	for _, name := range namesIn(dir) {
		if !strings.HasSuffix(name, suffix) {
			continue
		}
		file := filepath.Join(dir, name)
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
	return textfile.ReadFS(regularFiles{}, file, textfile.MaxConfig)
}

// regularFiles opens full paths with [open].
type regularFiles struct{}

func (regularFiles) Open(file string) (fs.File, error) {
	f, _, err := open(file)
	if err != nil {
		return nil, err
	}
	return f, nil
}
