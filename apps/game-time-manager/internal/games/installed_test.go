package games

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func ids(games []Game) string {
	var all []string
	for _, g := range games {
		all = append(all, g.ID)
	}
	return strings.Join(all, " ")
}

func TestRealSteamFilesAreRead(t *testing.T) {
	const dir = "../../../../../shared/data/steam"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the sample Steam files are not beside the repository")
	}
	libraries, err := steamLibraries(filepath.Join(dir, "libraryfolders.vdf"))
	if diff := cmp.Diff([]string{`C:\Program Files (x86)\Steam`, `D:\SteamLibrary`}, libraries); diff != "" || err != nil {
		t.Error(diff, err)
	}
	abs, _ := filepath.Abs(dir)
	found, err := readEach(abs, ".acf", steamGame)
	if err != nil || ids(found) != "steam-230410 steam-4000" {
		t.Fatal(found, err)
	}
	for _, g := range Merge(Catalogue(), found) {
		if g.SteamID == "4000" && (g.ID != "garrys-mod" || g.Start.URI != "steam://rungameid/4000" || filepath.Base(g.Folders[0]) != "GarrysMod") {
			t.Errorf("the installed game and its catalogue entry are not one: %+v", g)
		}
	}
}

func TestAnUnreadableSteamManifestSkipsThatGameOnly(t *testing.T) {
	root, second := t.TempDir(), t.TempDir()
	quoted, _ := json.Marshal(second)
	write(t, root+"/steamapps/libraryfolders.vdf", `"LibraryFolders" { "TimeNextStatsReport" "1" "1" `+string(quoted)+` }`)
	app := func(id, name, flags, dir string) string {
		return `"appstate" { // a comment` + "\r\n" + `"AppID" "` + id + `" "name" "` + name + `" "stateflags" "` + flags + `" "installdir" "` + dir + `" }`
	}
	for name, text := range map[string]string{
		"good":        "\ufeff" + app("1", `The \"Best\" Game`, "6", "Best"),
		"downloading": app("2", "Later", "1026", "Later"),
		"tool":        app("228980", "Steamworks Common Redistributables", "4", "Shared"),
		"music":       app("4", "Best Soundtrack", "4", "Songs"),
		"cut":         app("5", "Cut", "4", "Cut")[:40],
		"escaping":    app("6", "Everything", "4", "../.."),
		"deep":        strings.Repeat(`"a"{`, 100_000),
	} {
		write(t, second+"/steamapps/appmanifest_"+name+".acf", text)
	}
	write(t, second+"/steamapps/music/Songs/1.mp3", "")
	found, err := Places{Steam: []string{root}}.Installed()
	if len(found) != 1 || found[0].Name != `The "Best" Game` {
		t.Errorf("found %+v", found)
	}
	if err == nil || strings.Count(err.Error(), "skipped ") != 3 {
		t.Errorf("want the three bad files named, got %v", err)
	}
}

func TestEpicGames(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"a": `{"DisplayName":"Fortnite","AppName":"Fortnite","InstallLocation":"D:\\Old\\Fortnite","CatalogNamespace":"fn","CatalogItemId":"4fe7","AppCategories":["games"]}`,
		"b": `{"AppName":"Skins","InstallLocation":"D:\\S","AppCategories":["addons"]}`,
		"c": `{"AppName":"Half","InstallLocation":"D:\\H","bIsIncompleteInstall":true}`,
		"d": `{"AppName":`,
	} {
		write(t, root+"/EpicGamesLauncher/Data/Manifests/"+name+".item", text)
	}
	write(t, root+"/UnrealEngineLauncher/LauncherInstalled.dat", `{"InstallationList":[{"AppName":"Fortnite","InstallLocation":"E:\\Epic\\Fortnite"}]}`)
	found, err := Places{Epic: root}.Installed()
	want := []Game{{
		ID: "epic-fortnite", Name: "Fortnite", Source: Epic, Folders: []string{`E:\Epic\Fortnite`},
		Start: Start{URI: "com.epicgames.launcher://apps/fn%3A4fe7%3AFortnite?action=launch&silent=true"},
	}}
	if diff := cmp.Diff(want, found); diff != "" || err == nil || !strings.Contains(err.Error(), "d.item") {
		t.Error(diff, err)
	}
}

func TestDesktopEntries(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no desktop entries")
	}
	dir := resolve(t.TempDir())
	tux := write(t, dir+"/my games/tux", "program")
	for name, lines := range map[string]string{
		"tux":                     "Name=Tux\nExec=env A=1 \"" + tux + "\" --full %U\nCategories=Game;Arcade;\n[Desktop Action x]\nName=Other",
		"org.luanti.luanti":       "Name=Luanti\nExec=/usr/bin/flatpak run org.luanti.luanti @@u %u @@\nCategories=Game;\nX-Flatpak=org.luanti.luanti",
		"com.valvesoftware.Steam": "Name=Steam\nExec=/usr/bin/flatpak run com.valvesoftware.Steam\nCategories=Game;\nX-Flatpak=com.valvesoftware.Steam",
		"shortcut":                "Name=Portal\nExec=" + write(t, dir+"/steam", "launcher") + " steam://rungameid/400\nCategories=Game;",
		"shell":                   "Name=Trick\nExec=/bin/sh -c true\nCategories=Game;",
		"editor":                  "Name=Editor\nExec=" + tux + "\nCategories=Office;",
	} {
		write(t, dir+"/"+name+".desktop", "[Desktop Entry]\n"+lines)
	}
	found, err := Places{Entries: []string{dir}}.Installed()
	if err != nil || ids(found) != "menu-org-luanti-luanti menu-tux" {
		t.Fatal(found, err)
	}
	if g := found[1]; g.Name != "Tux" || g.Paths[0] != tux || !cmp.Equal(g.Start.Command, []string{"env", "A=1", tux, "--full"}) {
		t.Errorf("got %+v", g)
	}
}

func TestAnEntryStartsWithoutTheGamesFolderInPath(t *testing.T) {
	dir, usual := resolve(t.TempDir()), programDirs
	programDirs = []string{dir}
	t.Cleanup(func() { programDirs = usual })
	tux := write(t, filepath.Join(dir, "tux.exe"), "program")
	g, err := readCatalogue().entryGame("tux.desktop", []byte("[Desktop Entry]\nName=Tux\nExec=tux.exe --full\nCategories=Game;"))
	if err != nil || !cmp.Equal(g.Start.Command, []string{tux, "--full"}) {
		t.Errorf("got %+v, %v", g, err)
	}
}

func TestAParentsEntryBeatsOneInstalledLater(t *testing.T) {
	paths := []string{"/opt/tux/tux"}
	c := catalogue{Games: []Game{{ID: "menu-tux", Source: Menu, Paths: paths}, {ID: "added-penguin", Source: Added, Paths: paths}}}
	if got := c.identify(sighting{Process: Process{Path: paths[0]}}).Game; got != "added-penguin" {
		t.Errorf("got %q", got)
	}
}

func TestWindowsAndMacPathsMatch(t *testing.T) {
	c := readCatalogue()
	c.Games = Merge(c.Games, []Game{
		{ID: "kart", Name: "Kart", Paths: []string{`C:\Games\Kart\app-1.2.0\Kart.exe`}},
		{ID: "frame", Name: "Frame", Folders: []string{`d:/steamlibrary/steamapps/common/Warframe`}},
	})
	for path, want := range map[string]string{
		`c:\games\kart\APP-1.3.0\kart.exe`:                                "kart",
		`C:\Games\Other\app-1.2.0\Kart.exe`:                               "",
		`D:\SteamLibrary\steamapps\common\Warframe\Tools\w.exe`:           "frame",
		`D:\SteamLibrary\steamapps\common\Warframe Notes\w.exe`:           "",
		`C:\Users\a\AppData\Local\Roblox\Versions\v\RobloxPlayerBeta.exe`: "roblox",
		`C:\Users\a\AppData\Local\Roblox\Versions\v\RobloxStudioBeta.exe`: "",
		`/Applications/The Sims 4.app/Contents/MacOS/The Sims 4`:          "sims-4",
	} {
		if got := c.identify(sighting{Process: Process{Path: path}}).Game; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAddingSomethingThatIsNotAGameSaysWhy(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{
		"kart":                            "not a full path",
		dir + "/missing":                  "does not exist",
		write(t, dir+"/Kart.lnk", "x"):    "shortcut",
		write(t, dir+"/Steam.exe", "x"):   "launcher",
		write(t, dir+"/chrome.exe", "x"):  "web address",
		write(t, dir+"/javaw.exe", "x"):   "much else",
		filepath.VolumeName(dir) + "/":    "more than one game",
		write(t, dir+"/python3.12", "x"):  "much else",
		write(t, dir+"/explorer.exe", ""): "much else",
	} {
		if _, err := FromPath("Kart", path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	for _, address := range []string{"", "./game.html", "file:///etc/passwd", "javascript:alert(1)", "--flag=x y"} {
		if g, err := FromURL("Kart", address); err == nil {
			t.Errorf("%q is accepted as %+v", address, g)
		}
	}
}

func TestBrowserGamesByAddressAndTitle(t *testing.T) {
	snake, err := FromURL("Snake", "www.poki.com/en/g/snake/")
	if err != nil {
		t.Fatal(err)
	}
	all := Merge(Catalogue(), []Game{snake})
	for address, want := range map[string]string{
		"https://poki.com/en/g/snake?level=2": snake.ID,
		"https://poki.com/en/g/snakes":        "poki",
		"https://games.POKI.com/":             "poki",
		"https://notpoki.com/":                "",
		"https://school.example/?q=poki.com":  "",
	} {
		if got := AtURL(all, address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	for title, want := range map[string]string{
		"Krunker - Google Chrome":                     "krunker",
		"Best Krunker tricks - YouTube - Chrome":      "youtube",
		"krunker - Google Search":                     "",
		"Snakes of Brazil: my essay - Microsoft Edge": "",
		"Snake - Mozilla Firefox":                     snake.ID,
	} {
		if got := InTitle(all, title); got != want {
			t.Errorf("%s: got %q, want %q", title, got, want)
		}
	}
}

func FuzzVDF(f *testing.F) {
	f.Add(`"a" { "b" "c\\" // d` + "\n}")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := parseVDF(text); err != nil && v.blocks != nil {
			t.Error("a damaged file must give nothing")
		}
	})
}
