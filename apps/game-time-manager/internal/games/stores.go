package games

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"agentforge/internal/textfile"
)

// GOG, Xbox, EA and itch each leave a description inside a game's own folder.

var errNoStore = errors.New("no store describes it")

// shelfGames reads the folders that each hold a folder for every game.
func shelfGames(shelves []string) ([]Game, error) {
	var all []Game
	var errs []error
	for _, shelf := range shelves {
		if !filepath.IsAbs(shelf) {
			continue
		}
		for _, name := range namesIn(shelf) {
			dir := filepath.Join(shelf, name)
			g, err := storeGame(dir)
			if errors.Is(err, errNoStore) {
				g, err = storeGame(filepath.Join(dir, "Content")) // as the Xbox app lays them out
			}
			if err != nil && !errors.Is(err, errNoStore) {
				errs = append(errs, fmt.Errorf("skipped %s: %w", dir, err))
			} else if g.ID != "" {
				all = append(all, g)
			}
		}
	}
	return all, errors.Join(errs...)
}

// storeGame describes the game in a folder. It returns a zero Game where the store says that it is something else.
func storeGame(dir string) (Game, error) {
	l := listing{}
	for _, store := range []struct {
		mark string
		read func(dir, file string) (Game, error)
	}{
		{"goggame-*.info", gogGame}, {"support/gog_com.shlib", gogLinuxGame}, {"microsoftgame.config", xboxGame},
		{"__installer/installerdata.xml", eaGame}, {".itch/receipt.json.gz", itchGame},
	} {
		if file := l.find(dir, store.mark); file != "" {
			g, err := store.read(dir, file)
			if err != nil || g.ID == "" {
				return Game{}, err
			}
			return g.installedIn(dir)
		}
	}
	return Game{}, errNoStore
}

// installedIn gives a listed game its folder. A launcher's list is a child's to
// edit, so it may name the home folder, or another computer.
func (g Game) installedIn(dir string) (Game, error) {
	if !filepath.IsAbs(dir) || strings.HasPrefix(fold(dir), "//") {
		return Game{}, errors.New("its folder is not on this computer")
	}
	if dir = resolve(filepath.Clean(dir)); shared(dir) {
		return Game{}, errors.New("its folder is not a game's own")
	}
	if _, err := os.Stat(dir); err != nil {
		return Game{}, nil //nolint:nilerr // it was removed, or is on a drive that is not there
	}
	g.Folders, g.Name = []string{dir}, cmp.Or(shorten(g.Name), folderTitle(dir), filepath.Base(dir))
	return g, nil
}

// shorten makes a name from a file fit to show.
func shorten(name string) string {
	name = strings.Join(strings.Fields(strings.NewReplacer("™", "", "®", "").Replace(name)), " ")
	return fmt.Sprintf("%.100s", name)
}

// within returns a file that a description names inside its own folder, or "".
func within(dir, name string) string {
	if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); !filepath.IsLocal(name) || sizeOf(filepath.Join(dir, name)) == 0 {
		return ""
	}
	return filepath.Join(dir, name)
}

func readJSON(file string, v any) error {
	data, err := readManifest(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func readXML(file string, v any) error {
	data, err := readManifest(file)
	if err != nil {
		return err
	}
	d := xml.NewDecoder(bytes.NewReader(data))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // UTF-16 is decoded already
	return d.Decode(v)
}

// gogGame reads every description in the folder, because each add-on has one too.
func gogGame(dir, _ string) (Game, error) {
	const most = 200
	files := slices.DeleteFunc(namesIn(dir), func(name string) bool { return !fits([]string{"goggame-*.info"}, fold(name)) })
	err := errors.New("it describes only add-ons")
	for _, name := range files[:min(len(files), most)] {
		var info struct {
			GameID, RootGameID, Name string
			PlayTasks                []struct {
				IsPrimary       bool
				Path, Arguments string
			}
		}
		if bad := readJSON(filepath.Join(dir, name), &info); bad != nil {
			err = bad
		}
		if info.GameID == "" || cmp.Or(info.RootGameID, info.GameID) != info.GameID {
			continue
		}
		g := Game{ID: "gog-" + slug(info.GameID), Name: info.Name, Source: GOG, Sign: "GOG"}
		for _, task := range info.PlayTasks {
			if program := within(dir, task.Path); task.IsPrimary && program != "" {
				if g.Icon = program; task.Arguments == "" {
					g.Start = startFile(runtime.GOOS, program)
				}
			}
		}
		return g, nil
	}
	return Game{}, err
}

func gogLinuxGame(dir, _ string) (Game, error) {
	name := firstLine(dir, "gameinfo")
	if slug(name) == "" {
		return Game{}, errors.New("its gameinfo has no name")
	}
	g := Game{ID: "gog-" + slug(shorten(name)), Name: name, Source: GOG, Sign: "GOG"}
	if script := within(dir, "start.sh"); script != "" {
		g.Start = startFile(runtime.GOOS, script)
	}
	return g, nil
}

// firstLine follows no link out of dir. The line is shown, and could else be from a file that only the guard may read.
func firstLine(dir, name string) string {
	root, err := os.OpenRoot(dir + string(filepath.Separator) + ".") // the dot fails at once on a pipe
	if err != nil {
		return ""
	}
	defer root.Close()
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(f, 1<<10)) // what was read will do
	line, _, _ := strings.Cut(string(text), "\n")
	return line
}

func xboxGame(dir, file string) (Game, error) {
	var config struct {
		Identity struct {
			Name string `xml:",attr"`
		}
		ShellVisuals struct {
			DefaultDisplayName, Square150x150Logo string `xml:",attr"`
		}
		Programs []struct{} `xml:"ExecutableList>Executable"`
	}
	if err := readXML(file, &config); err != nil {
		return Game{}, err
	}
	g := Game{ID: "xbox-" + slug(config.Identity.Name), Source: Xbox, Sign: "Xbox", Icon: within(dir, config.ShellVisuals.Square150x150Logo)}
	if name := config.ShellVisuals.DefaultDisplayName; !strings.HasPrefix(name, "ms-resource:") {
		g.Name = name
	}
	if helper := within(dir, "gamelaunchhelper.exe"); helper != "" {
		g.Start = Start{Command: []string{helper}, Dir: dir}
	}
	const minecraftLauncher = "Microsoft.4297127D64EC6"
	switch id := config.Identity.Name; {
	case id == "" || len(config.Programs) == 0 || id == minecraftLauncher || strings.HasPrefix(id, "Microsoft.MinecraftEducation"):
		return Game{}, nil // an add-on has no program
	case id == "Microsoft.MinecraftUWP":
		g.ID, g.Name = "minecraft-bedrock", "Minecraft Bedrock"
	}
	return g, nil
}

func eaGame(_, file string) (Game, error) {
	var manifest struct {
		IDs    []string `xml:"contentIDs>contentID"`
		Titles []struct {
			Locale string `xml:"locale,attr"`
			Text   string `xml:",chardata"`
		} `xml:"gameTitles>gameTitle"`
	}
	if err := readXML(file, &manifest); err != nil {
		return Game{}, err
	} else if len(manifest.IDs) == 0 {
		return Game{}, errors.New("it has no contentID")
	}
	g := Game{ID: "ea-" + slug(manifest.IDs[0]), Source: EA, Sign: "EA"}
	g.Start.URI = "origin2://game/launch?offerIds=" + url.QueryEscape(manifest.IDs[0])
	for _, title := range manifest.Titles {
		if g.Name == "" || title.Locale == "en_US" {
			g.Name = title.Text
		}
	}
	return g, nil
}

func itchGame(_, file string) (Game, error) {
	f, _, err := open(file)
	if err != nil {
		return Game{}, err
	}
	defer f.Close()
	text, err := gzip.NewReader(io.LimitReader(f, textfile.MaxConfig))
	if err != nil {
		return Game{}, err
	}
	var receipt struct {
		Game struct {
			ID                    int64
			Title, Classification string
		}
	}
	const mostBytes = 8 << 20 // it lists every file
	if err := json.NewDecoder(io.LimitReader(text, mostBytes)).Decode(&receipt); err != nil {
		return Game{}, err
	}
	if cmp.Or(receipt.Game.Classification, "game") != "game" {
		return Game{}, nil // itch also sells tools, books and music
	}
	return Game{ID: fmt.Sprint("itch-", receipt.Game.ID), Name: receipt.Game.Title, Source: Itch, Sign: "itch"}, nil
}
