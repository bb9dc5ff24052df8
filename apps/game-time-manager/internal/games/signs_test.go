package games

import (
	"archive/zip"
	"flag"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// layOut makes the files of "program | file | …" under dir, and returns the
// first. They are empty, but "a.jar!entry" is an archive and "a=text" has text.
func layOut(t *testing.T, dir, files string) (program string) {
	t.Helper()
	for i, file := range strings.Split(files, " | ") {
		file, text, _ := strings.Cut(file, "=")
		if name, entry, ok := strings.Cut(file, "!"); ok {
			var archive strings.Builder
			z := zip.NewWriter(&archive)
			if _, err := z.Create(entry); err != nil || z.Close() != nil {
				t.Fatal(err)
			}
			file, text = name, archive.String()
		}
		if file = write(t, filepath.Join(dir, file), text); i == 0 {
			program = file
		}
	}
	return program
}

// gameFolders are laid out as engines and stores export them.
var gameFolders = map[string]string{
	"Unity, Mono":              "Kart.exe | UnityPlayer.dll | UnityCrashHandler64.exe | Kart_Data/globalgamemanagers | Kart_Data/Managed/Assembly-CSharp.dll",
	"Unity, IL2CPP":            "Kart.exe | UnityPlayer.dll | GameAssembly.dll | Kart_Data/data.unity3d",
	"Unity, Linux":             "Kart.x86_64 | UnityPlayer.so | Kart_Data/globalgamemanagers",
	"Unity 4":                  "Kart.exe | Kart_Data/mainData | Kart_Data/Mono/mono.dll",
	"Unity 5, Linux":           "Kart.x86 | Kart_Data/globalgamemanagers",
	"Unity, macOS":             "Kart.app/Contents/MacOS/Kart | Kart.app/Contents/Frameworks/UnityPlayer.dylib | Kart.app/Contents/Resources/Data/globalgamemanagers",
	"Unity, an odd name":       "Kart [v1.2].exe | Kart [v1.2]_Data/globalgamemanagers",
	"Unreal, the starter":      "Kart.exe | Engine/Binaries/ThirdParty/Ogg/libogg_64.dll | Kart/Content/Paks/Kart-Windows.pak",
	"Unreal, shipping":         "Kart/Binaries/Win64/Kart-Win64-Shipping.exe | Engine/Extras/Redist/en-us/UEPrereqSetup_x64.exe | Kart/Content/Paks/pakchunk0-Windows.pak",
	"Unreal, development":      "Kart/Binaries/Win64/Kart.exe | Engine/Binaries/ThirdParty/x.dll | Kart/Content/Paks/Kart-WindowsNoEditor.pak",
	"Unreal, blueprints only":  "Engine/Binaries/Win64/UE4Game-Win64-Shipping.exe | Kart/Content/Paks/Kart-WindowsNoEditor.pak",
	"Unreal, Linux":            "Kart/Binaries/Linux/Kart-Linux-Shipping | Engine/Binaries/ThirdParty/x.so | Kart/Content/Paks/Kart-Linux.pak",
	"Unreal, macOS":            "Kart.app/Contents/MacOS/Kart | Kart.app/Contents/UE/Kart/Content/Paks/Kart-Mac.pak",
	"Unreal 3":                 "Binaries/Win32/UDK.exe | UDKGame/CookedPC/Core.u | Engine/Config/BaseEngine.ini",
	"Godot":                    "Kart.exe | Kart.pck",
	"Godot, Linux":             "Kart.x86_64 | Kart.pck | Kart.sh",
	"Godot, embedded":          "Kart.exe=MZ program GDPC pack GDPC",
	"Godot, macOS":             "Kart.app/Contents/MacOS/Kart | Kart.app/Contents/Resources/Kart.pck",
	"GameMaker":                "Kart.exe | data.win | options.ini",
	"GameMaker, Linux":         "runner | assets/game.unx | assets/options.ini",
	"GameMaker, macOS":         "Kart.app/Contents/MacOS/Mac_Runner | Kart.app/Contents/Resources/game.ios",
	"Ren'Py":                   "Story.exe | Story.py | renpy/main.py | game/archive.rpa",
	"Ren'Py, Linux":            "lib/py3-linux-x86_64/Story | Story.sh | renpy/main.py | game/script.rpyc",
	"Ren'Py 7":                 "lib/windows-i686/Story.exe | renpy/main.pyo | game/scripts.rpa",
	"Ren'Py, macOS":            "Story.app/Contents/MacOS/Story | Story.app/Contents/Resources/autorun/renpy/main.py | Story.app/Contents/Resources/autorun/game/script.rpyc",
	"RPG Maker MV":             "Game.exe | nw.dll | www/js/rpg_core.js | www/data/System.json",
	"RPG Maker MZ":             "Game.exe | nw.dll | js/rmmz_core.js | data/System.json",
	"RPG Maker VX Ace":         "Game.exe | Game.ini | Game.rgss3a | System/RGSS301.dll",
	"RPG Maker XP":             "Game.exe | Game.ini | Data/System.rxdata",
	"RPG Maker 2003":           "RPG_RT.exe | RPG_RT.ldb | RPG_RT.lmt",
	"LÖVE, fused":              "Kart.exe | love.dll | lua51.dll | SDL2.dll",
	"LÖVE, an archive":         "kart.love",
	"LÖVE, Linux":              "bin/kart | lib/liblove-11.5.so",
	"MonoGame":                 "Kart.exe | Kart.dll | MonoGame.Framework.dll",
	"MonoGame, one file":       "Kart | Content/Fonts/Hud.xnb",
	"FNA":                      "Kart.bin.x86_64 | FNA.dll | lib64/libFNA3D.so.0",
	"XNA":                      "Kart.exe | Content/car.xnb",
	"Source":                   "hl2.exe | bin/engine.dll | kart/gameinfo.txt",
	"Source 2":                 "game/bin/win64/kart.exe | game/kart/gameinfo.gi",
	"GoldSrc":                  "hl.exe | hw.dll | valve/liblist.gam",
	"CryEngine 3":              "Bin64/Kart.exe | Bin64/CrySystem.dll",
	"CryEngine 5":              "bin/win_x64/Game.exe | system.cfg | engine/engine.pak",
	"Defold":                   "Kart.exe | game.arcd | game.arci | game.dmanifest | game.projectc",
	"Construct 2":              "Kart.exe | nw.dll | package.nw!c2runtime.js",
	"Construct 3":              "Kart.exe | nw.dll | package.nw!scripts/c3main.js",
	"Construct 3, WebView2":    "Kart.exe | www/data.json | www/scripts/c3main.js",
	"GDevelop":                 "Kart.exe | resources/app.asar | LICENSE.GDevelop.txt",
	"libGDX, a jar":            "kart-1.0.jar!com/badlogic/gdx/Gdx.class",
	"libGDX, packr":            "Kart.exe | config.json | desktop-1.0.jar!com/badlogic/gdx/Gdx.class | jre/bin/java.exe",
	"libGDX, jpackage":         "bin/Kart | lib/app/gdx-backend-lwjgl3-1.12.1.jar",
	"LWJGL 2":                  "kart.jar | lib/lwjgl.jar | natives/OpenAL64.dll",
	"LWJGL 3":                  "kart.jar!org/lwjgl/openal/AL.class",
	"jMonkeyEngine":            "Kart.exe | lib/jme3-core-3.6.1.jar",
	"pygame, PyInstaller":      "kart.exe | _internal/python312.dll | _internal/pygame/base.cp312-win_amd64.pyd",
	"pygame, cx_Freeze":        "kart | lib/pygame/base.cpython-311-x86_64-linux-gnu.so",
	"HaxeFlixel":               "Kart.exe | lime.ndll | manifest/default.json",
	"Heaps":                    "Kart.exe | hlboot.dat | libhl.dll | sdl.hdll",
	"Adventure Game Studio":    "Quest.exe | acsetup.cfg | winsetup.exe",
	"Cocos2d-x":                "Kart.exe | libcocos2d.dll",
	"KiriKiri":                 "Story.exe | data.xp3",
	"PICO-8":                   "windows/kart.exe | windows/data.pod | windows/SDL2.dll",
	"id Tech 3":                "kart.x86_64 | baseq3/pak0.pk3",
	"Steam's library":          "bin/x64/kart.exe | bin/x64/steam_api64.dll",
	"Steam's library, Linux":   "kart | lib64/libsteam_api.so",
	"Electron, sold on Steam":  "Kart.exe | resources.pak | resources/app.asar | steam_api64.dll",
	"GOG":                      "bin/x64/kart.exe | goggame-1207658924.info",
	"GOG, DOSBox":              "DOSBOX/DOSBox.exe | goggame-1207658924.info",
	"GOG, Linux":               "game/data/kart.amd64 | start.sh | gameinfo | support/gog_com.shlib",
	"Epic Online Services":     "Kart.exe | EOSSDK-Win64-Shipping.dll",
	"Xbox":                     "Content/Kart.exe | Content/MicrosoftGame.config",
	"EA":                       "Game/Bin/Kart.exe | __Installer/installerdata.xml",
	"Ubisoft":                  "Kart.exe | uplay_r1_loader64.dll",
	"itch":                     "kart-linux/kart | .itch/receipt.json.gz",
	"an emulator":              "retroarch.exe",
	"pygame, in a single file": "kart.exe=MZ program, and an archive of PyInstaller's",
	"its own engine on SDL":    "kart.exe | SDL2.dll | data/level1.map",
	"Electron, from a website": "Kart.exe | resources.pak | resources/app.asar",
}

func TestGamesAreKnownByTheirEnginesFiles(t *testing.T) {
	known := 0
	for name, files := range gameFolders {
		if readCatalogue().recognise(layOut(t, filepath.Join(t.TempDir(), "Kart"), files)).ID != "" {
			known++
		} else {
			t.Logf("not recognised: %s", name)
		}
	}
	t.Logf("%d of %d game folders are recognised (%.1f%%)", known, len(gameFolders), 100*float64(known)/float64(len(gameFolders)))
	if known*100 < 95*len(gameFolders) {
		t.Error("that is under 95%")
	}
}

func TestWhatOnlyLiesNearAGameIsNotOne(t *testing.T) {
	for name, files := range map[string]string{
		"Electron":                  "Notes/notes.exe | Notes/resources.pak | Notes/resources/app.asar",
		"SDL":                       "Player/player.exe | Player/SDL2.dll | Player/OpenAL32.dll",
		"beside a loose sign":       "Downloads/notes.exe | Downloads/steam_api64.dll | Downloads/data.win",
		"under a loose sign":        "Desktop/Notes/notes.exe | Desktop/goggame-1.info",
		"beside a Unity game":       "stuff/notes.exe | stuff/Kart.exe | stuff/UnityPlayer.dll | stuff/Kart_Data/globalgamemanagers",
		"beside a Godot game":       "stuff/notes.exe | stuff/Kart.exe | stuff/Kart.pck",
		"among homework":            "school/notes.exe | school/data.win | school/essay.docx | school/talk.pptx",
		"Unity's editor":            "Editor/Unity.exe | Editor/Data/Resources/unity default resources | Editor/Data/Managed/UnityEngine.dll",
		"Godot's editor":            "Kart/Godot_v4.3-stable_win64.exe | Kart/project.godot | Kart/steam_api64.dll",
		"Unreal's editor":           "UE_5.4/Engine/Binaries/Win64/UnrealEditor.exe | UE_5.4/Engine/Binaries/Win64/EOSSDK-Win64-Shipping.dll",
		"Ren'Py's launcher":         "renpy-sdk/renpy.exe | renpy-sdk/renpy/main.py | renpy-sdk/launcher/game/front_page.rpyc",
		"LÖVE itself":               "LOVE/love.exe | LOVE/love.dll",
		"an editor that has pygame": "Mu/mu.exe | Mu/Python/Lib/site-packages/pygame/base.pyd",
		"an uninstaller":            "Kart/unins000.exe | Kart/goggame-1.info",
		"a crash handler":           "Kart/UnityCrashHandler64.exe | Kart/steam_api64.dll",
		"a server":                  "Kart/KartServer.exe | Kart/steam_api64.dll",
		"a tool sold on Steam":      "steamapps/common/Krita/bin/kritarunner.exe | steamapps/common/Krita/bin/steam_api64.dll",
		"Minecraft's launcher":      "XboxGames/Minecraft Launcher/Content/Minecraft.exe | XboxGames/Minecraft Launcher/Content/MicrosoftGame.config",
		"an ordinary jar":           "Maths/maths.jar!org/lwjgl/opengl/GL11.class",
	} {
		if f := readCatalogue().recognise(layOut(t, t.TempDir(), files)); f.ID != "" {
			t.Errorf("%s is taken for a game of %s", name, f.Sign)
		}
	}
}

func TestAFoundGameHasTheNameThatAPersonWouldGiveIt(t *testing.T) {
	for files, want := range map[string]string{
		"Downloads/Moon_Kart.x86_64 | Downloads/Moon_Kart.pck":                                       "Moon Kart",
		"Moon Kart 2-v1.4-win64/game.exe | Moon Kart 2-v1.4-win64/data.win":                          "Moon Kart 2",
		"Moon Kart (1)/bin/x64/mk.exe | Moon Kart (1)/bin/x64/steam_api64.dll":                       "Moon Kart",
		"a/Moon.exe | a/Engine/x | a/Moon/Content/Paks/a.pak":                                        "Moon",
		"a/Moon/Binaries/Win64/Moon-Win64-Shipping.exe | a/Engine/x | a/Moon/Content/Paks/a.pak":     "Moon",
		"Moon.app/Contents/MacOS/Mac_Runner | Moon.app/Contents/Resources/game.ios":                  "Moon",
		`a/mk.exe | a/goggame-7.info={"gameId": "7", "rootGameId": "7", "name": "Moon Kart™: Gold"}`: "Moon Kart: Gold",
	} {
		if f := readCatalogue().recognise(layOut(t, t.TempDir(), files)); f.Name != want || f.ID != "found-"+slug(want) {
			t.Errorf("%s: got %q (%s), want %q", files, f.Name, f.ID, want)
		}
	}
}

func TestEveryPatternInTheSignsIsWellFormed(t *testing.T) {
	b := signs()
	patterns := strings.Join(b.Helpers, "|") + "|" + strings.Join(b.Editors, "|") + "|" + strings.Join(b.Shared, "|")
	for _, s := range b.Signs {
		patterns += "|" + strings.Join(s.Files, "|") + "|" + strings.Join(s.Programs, "|")
		if len(s.Files)+len(s.Programs) == 0 && !s.Pack {
			t.Errorf("a sign of %s fits every program", s.Name)
		}
	}
	for pattern := range strings.SplitSeq(patterns, "|") {
		if _, err := path.Match(pattern, ""); err != nil || pattern != strings.ToLower(pattern) {
			t.Errorf("%q can match nothing", pattern)
		}
	}
}

var packageLists = flag.String("packages", "", "a folder with the output of `dpkg-deb -c` for each package")

// ordinaryPackages returns each package's files, and whether each can be run.
func ordinaryPackages(t *testing.T) map[string]map[string]bool {
	all := map[string]map[string]bool{}
	if *packageLists != "" {
		for _, name := range namesIn(*packageLists) {
			all[name] = map[string]bool{}
			for line := range strings.Lines(head(filepath.Join(*packageLists, name), 64<<20)) {
				if _, file, ok := strings.Cut(strings.TrimSpace(line), " ./"); ok && line[0] != 'd' {
					file, _, _ = strings.Cut(file, " -> ")
					file, _, _ = strings.Cut(file, " link to ")
					all[name][file] = line[0] != 'l' && line[3] == 'x'
				}
			}
		}
		return all
	}
	for name := range strings.FieldsSeq("libreoffice-core abiword gnumeric evince geany gedit vim gimp inkscape blender audacity vlc-bin mpv ffmpeg thunderbird firefox-esr chromium git coreutils") {
		list, err := exec.Command("dpkg", "-L", name).Output()
		if err != nil {
			continue
		}
		all[name] = map[string]bool{}
		for line := range strings.Lines(string(list)) {
			if info, err := os.Stat(strings.TrimSpace(line)); err == nil && !info.IsDir() {
				all[name][strings.TrimSpace(line)] = info.Mode().IsRegular() && info.Mode()&0o100 != 0
			}
		}
	}
	if len(all) == 0 {
		t.Skip("none of the Debian packages is installed")
	}
	return all
}

// The files are laid out away from the system's folders, and a program's name
// does not excuse it, so that only the signs are measured.
func TestOrdinaryPackagesHaveNoSignOfAGame(t *testing.T) {
	packages, programs, wrong := 0, 0, 0
	for name, files := range ordinaryPackages(t) {
		dir, before := t.TempDir(), programs
		for file := range files {
			write(t, filepath.Join(dir, file), "")
		}
		for file, runs := range files {
			if !runs {
				continue
			}
			programs++
			if found, ok := traceOf(filepath.Join(dir, file)); ok || readCatalogue().recognise(filepath.Join(dir, file)).ID != "" {
				wrong++
				t.Errorf("%s: %s is taken for a game (%s)", name, file, found.Name)
			}
		}
		if programs > before {
			packages++
		}
	}
	t.Logf("%d of %d programs in %d packages are taken for games", wrong, programs, packages)
}
