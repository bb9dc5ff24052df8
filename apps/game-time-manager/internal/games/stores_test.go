package games

import (
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// listed gives each game as "id: name, folder or program, start", with dir left out.
func listed(t *testing.T, dir string, p Places, skips int) (all []string) {
	t.Helper()
	found, err := p.Installed()
	if got := strings.Count(fmt.Sprint(err), "skipped "); got != skips {
		t.Errorf("want %d skipped, got %v", skips, err)
	}
	for _, g := range found {
		start := g.Start.URI + strings.TrimPrefix(strings.Join(g.Start.Command, " "), "wine ")
		line := fmt.Sprintf("%s: %s, %s, %s", g.ID, g.Name, strings.Join(append(g.Folders, g.Paths...), " "), start)
		all = append(all, strings.ReplaceAll(filepath.ToSlash(line), filepath.ToSlash(dir)+"/", ""))
	}
	return all
}

func zipped(text string) string {
	var out strings.Builder
	z := gzip.NewWriter(&out)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	return out.String()
}

func TestStoresDescribeTheGamesInTheirFolders(t *testing.T) {
	dir := resolve(t.TempDir())
	xbox := func(id, name, programs string) string {
		return `<?xml version="1.0" encoding="utf-8"?><Game configVersion="1"><Identity Name="` + id + `"/><ExecutableList>` + programs +
			`</ExecutableList><ShellVisuals DefaultDisplayName="` + name + `"/></Game>`
	}
	const program = `<Executable Name="game.exe" Id="Game"/>`
	for file, text := range map[string]string{
		"a/goggame-1.info":                `{"gameId":"1","rootGameId":"2","name":"More Tracks"}`,
		"a/goggame-2.info":                `{"gameId":"2","rootGameId":"2","name":"Kart","playTasks":[{"isPrimary":true,"path":"bin\\kart.exe"}]}`,
		"a/bin/kart.exe":                  "MZ",
		"b/gameinfo":                      "Star Ship\n1.6.12\n",
		"b/start.sh":                      "#!/bin/sh",
		"b/support/gog_com.shlib":         "",
		"c/Content/MicrosoftGame.config":  xbox("Studio.Racer", "Racer", program),
		"c/Content/gamelaunchhelper.exe":  "MZ",
		"d/Content/MicrosoftGame.config":  xbox("Studio.RacerCars", "More Cars", ""),
		"e/Content/MicrosoftGame.config":  xbox("Microsoft.4297127D64EC6", "Minecraft Launcher", program),
		"Farm/MicrosoftGame.config":       xbox("Studio.Farm", "ms-resource:Title", program),
		"f/__Installer/installerdata.xml": `<DiPManifest><contentIDs><contentID>1011164</contentID></contentIDs><gameTitles><gameTitle locale="de_DE">Ball</gameTitle><gameTitle locale="en_US">Football™</gameTitle></gameTitles></DiPManifest>`,
		"g/.itch/receipt.json.gz":         zipped(`{"game":{"id":7,"title":"Frog","classification":"game"},"files":["frog"]}`),
		"h/.itch/receipt.json.gz":         zipped(`{"game":{"id":8,"title":"Paint","classification":"tool"}}`),
		"i/.itch/receipt.json.gz":         zipped(strings.Repeat(" ", 20<<20)),
		"j/goggame-3.info":                `{"gameId":`,
		"k/readme":                        "",
	} {
		write(t, filepath.Join(dir, file), text)
	}
	if diff := cmp.Diff([]string{
		"xbox-studio-farm: Farm, Farm, ",
		"gog-2: Kart, a, a/bin/kart.exe",
		"gog-star-ship: Star Ship, b, b/start.sh",
		"xbox-studio-racer: Racer, c/Content, c/Content/gamelaunchhelper.exe",
		"ea-1011164: Football, f, origin2://game/launch?offerIds=1011164",
		"itch-7: Frog, g, ",
	}, listed(t, dir, Places{Shelves: []string{dir}}, 2)); diff != "" {
		t.Error(diff)
	}
	if f := readCatalogue().recognise(filepath.Join(dir, "h", "paint")); f.ID != "" {
		t.Error("a tool from itch is found as a game")
	}
}

func TestLaunchersListTheirGamesAndNoWiderFolder(t *testing.T) {
	dir := resolve(t.TempDir())
	for file, text := range map[string]string{
		"heroic/legendaryConfig/legendary/installed.json": `{"Sugar":{"app_name":"Sugar","title":"Car Ball","install_path":"DIR/ball"},
			"Hats":{"app_name":"Hats","is_dlc":true,"install_path":"DIR/ball"}, "All":{"app_name":"All","install_path":"DIR/Documents"}}`,
		"heroic/gog_store/installed.json":                                 `{"installed":[{"appName":"2","install_path":"DIR/k"},{"appName":"3","install_path":"DIR/gone"}]}`,
		"heroic/nile_config/nile/installed.json":                          `[{"id":"amzn1","path":"DIR/Frog"},{"id":"far","path":"//server/games/far"}]`,
		"lutris/moon-kart-1700000000.yml":                                 "game:\n  exe: DIR/Moon Kart/game.exe\nwine: {}\n",
		"lutris/battlenet-1700000000.yml":                                 "game:\n  exe: DIR/Moon Kart/game.exe\n",
		"lutris/web-1700000000.yml":                                       "game:\n  exe: DIR/firefox\n",
		"lutris/cut.yml":                                                  "game: [",
		"riot/RiotClientInstalls.json":                                    `{"rc_default":"DIR/RiotClientServices.exe"}`,
		"riot/Metadata/valorant.live/valorant.live.product_settings.yaml": `product_install_full_path: "DIR/VALORANT/live"`,
		"k/goggame-2.info":                                                `{"gameId":"2","name":"Kart"}`,
	} {
		write(t, filepath.Join(dir, file), strings.ReplaceAll(text, "DIR", filepath.ToSlash(dir)))
	}
	layOut(t, dir, "ball/a | Documents/a | Frog/a | Moon Kart/game.exe=MZ | firefox=MZ | VALORANT/live/a")
	if diff := cmp.Diff([]string{
		"riot-valorant: VALORANT, VALORANT/live, RiotClientServices.exe --launch-product=valorant --launch-patchline=live",
		"heroic-2: Kart, k, heroic://launch/gog/2",
		"heroic-amzn1: Frog, Frog, heroic://launch/nile/amzn1",
		"heroic-sugar: Car Ball, ball, heroic://launch/legendary/Sugar",
		"lutris-moon-kart: Moon Kart, Moon Kart/game.exe, lutris:rungame/moon-kart",
	}, listed(t, dir, Places{Heroic: []string{dir + "/heroic"}, Lutris: []string{dir + "/lutris"}, Riot: dir + "/riot"}, 3)); diff != "" {
		t.Error(diff)
	}
}

func TestTheRegistryListsGamesAmongOtherPrograms(t *testing.T) {
	dir := resolve(t.TempDir())
	layOut(t, dir, "kart/a | ray/a | cards/a | net/a | office/a | ball/__Installer/installerdata.xml=<DiPManifest><contentIDs><contentID>5</contentID></contentIDs></DiPManifest>")
	type values = map[string]string
	const uninstaller = `"C:\ProgramData\Battle.net\Agent\Blizzard Uninstaller.exe" --lang=enUS --uid=`
	if diff := cmp.Diff([]string{
		"gog-1: Kart, kart, ",
		"ubisoft-80: Ray, ray, uplay://launch/80/0",
		"battlenet-hs-beta: Cards, cards, ",
		"ea-5: ball, ball, origin2://game/launch?offerIds=5",
	}, listed(t, dir, Places{Records: []Record{
		{gogList, "1", values{"gamename": "Kart", "path": dir + "/kart"}},
		{gogList, "2", values{"gamename": "More Tracks", "path": dir + "/kart", "dependson": "1"}},
		{gogList, "3", values{"gamename": "Everything", "path": filepath.VolumeName(dir) + "/"}},
		{ubisoftList, "80", values{"installdir": dir + "/ray/"}},
		{uninstallList, "Uplay Install 80", values{"displayname": "Ray", "installlocation": dir + "/ray"}},
		{uninstallList, "Cards", values{"displayname": "Cards", "installlocation": dir + "/cards", "uninstallstring": uninstaller + "hs_beta --displayname=Cards"}},
		{uninstallList, "Battle.net", values{"displayname": "Battle.net", "installlocation": dir + "/net", "uninstallstring": uninstaller + "battle.net"}},
		{uninstallList, "Ball", values{"publisher": "Electronic Arts, Inc.", "installlocation": dir + "/ball"}},
		{uninstallList, "Office", values{"displayname": "Office", "installlocation": dir + "/office"}},
	}}, 1)); diff != "" {
		t.Error(diff)
	}
}

func TestAnyOfMinecraftsLaunchersListsMinecraft(t *testing.T) {
	for goos, file := range map[string]string{
		"linux": ".local/share/PrismLauncher/prismlauncher.cfg", "windows": "AppData/Roaming/.minecraft/options.txt", "darwin": "Library/Application Support/ModrinthApp/app.db",
	} {
		home := t.TempDir()
		write(t, filepath.Join(home, file), "")
		found, _ := Places{Usual: placesIn(goos, home, func(string) string { return home }).Usual}.Installed()
		if !strings.Contains(ids(found), "minecraft") {
			t.Errorf("%s: found %q", goos, ids(found))
		}
	}
}
