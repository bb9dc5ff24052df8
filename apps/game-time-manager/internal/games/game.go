// Package games finds games: which are installed, which are running, and how
// to close them. It holds no rule about when play is allowed.
package games

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"agentforge/apps/game-time-manager/internal/rules"
)

// A Game says how to recognise one game and how to start it. Any one of its
// signs is enough to recognise it.
type Game struct {
	ID     string     `json:"id"`
	Name   string     `json:"name"`
	Source Source     `json:"source,omitempty"`
	Kind   rules.Kind `json:"kind,omitempty"` // decides which budget pays for it
	// Sign is the proper name of the engine or store by which it was recognised.
	Sign string `json:"sign,omitempty"`

	Programs []Program     `json:"programs,omitempty"`
	Paths    []string      `json:"paths,omitempty"`   // programs, also after an update into a new folder
	Folders  []string      `json:"folders,omitempty"` // anything that runs from inside
	Files    []Fingerprint `json:"files,omitempty"`   // programs under any name
	SteamID  string        `json:"steam,omitempty"`
	Flatpak  string        `json:"flatpak,omitempty"`
	Sites    []string      `json:"sites,omitempty"`  // "host[:port][/path]"; subdomains count
	Titles   []string      `json:"titles,omitempty"` // phrases in another browser's window title

	Start Start `json:"start,omitzero"`
	// Icon is where its launcher says a picture can be had: a file, a folder, or the name of a theme's icon.
	Icon string `json:"-"`
}

// A Source is how a game came to be known.
type Source string

// The sources.
const (
	BuiltIn Source = "" // the catalogue: known, but perhaps not installed
	Steam   Source = "steam"
	Epic    Source = "epic"
	Menu    Source = "menu" // a desktop entry, or a publisher's usual folder
	Added   Source = "added"
	Web     Source = "web"
	Found   Source = "found" // recognised while it ran; see [Scanner.Found]

	GOG       Source = "gog"
	Xbox      Source = "xbox"
	EA        Source = "ea"
	Ubisoft   Source = "ubisoft"
	BattleNet Source = "battlenet"
	Riot      Source = "riot"
	Itch      Source = "itch"
	Lutris    Source = "lutris"
	Heroic    Source = "heroic"
)

// A Program is a file name, with whatever else must hold for it to be the game.
type Program struct {
	Names   []string `json:"names"`             // any of these; NAME.app means a macOS bundle
	Args    []string `json:"args,omitempty"`    // and any of these among its arguments
	In      []string `json:"in,omitempty"`      // and any of these in its folder's path
	Standby string   `json:"standby,omitempty"` // the argument with which it waits in the tray
	Tray    bool     `json:"tray,omitempty"`    // it may wait there, however it was started

	NotArgs []string `json:"not_args,omitempty"` // with any of these arguments it is not play
	NotIn   []string `json:"not_in,omitempty"`   // nor with any of these in its path
}

// Start says how a game is started. At most one of URI, Command and Page is
// set; none is when the game can only be recognised.
type Start struct {
	URI     string   `json:"uri,omitempty"` // for the launcher that owns the scheme
	Command []string `json:"command,omitempty"`
	Dir     string   `json:"dir,omitempty"`  // where Command runs
	Page    string   `json:"page,omitempty"` // for the game browser
}

// Startable reports whether the game can have a Play button.
func (g Game) Startable() bool {
	return g.Start.URI != "" || len(g.Start.Command) > 0 || g.Start.Page != ""
}

// Portable returns what is true of a game on any computer, and whether that is all of it.
func (g Game) Portable() (portable Game, whole bool) {
	portable = Game{ID: g.ID, Name: g.Name, Source: g.Source, Kind: g.Kind, Sign: g.Sign, Files: g.Files, Sites: g.Sites, Titles: g.Titles, Start: Start{Page: g.Start.Page}}
	return portable, reflect.DeepEqual(portable, g)
}

//go:embed catalogue.json
var catalogueFile []byte

type catalogue struct {
	Games     []Game   `json:"games"`
	Launchers []string `json:"launchers"` // never play, even inside a game's folder
	Browsers  []string `json:"browsers"`
	Everyday  []string `json:"everyday"` // the desktop itself, and tools for work
}

// readCatalogue returns lists that all callers share, and none may change.
var readCatalogue = sync.OnceValue(func() catalogue {
	var c catalogue
	if err := json.Unmarshal(catalogueFile, &c); err != nil {
		panic("catalogue.json: " + err.Error()) // embedded, and read by every test
	}
	return c
})

// Catalogue returns the games that count without being added.
func Catalogue() []Game { return slices.Clone(readCatalogue().Games) }

// Merge joins lists of games into one. Entries for the same game become one
// entry, with the first one's id and name, every sign, and the last way to
// start it. Pass the catalogue first, so that ids do not depend on the store.
// The first list must have no game twice.
func Merge(first []Game, lists ...[]Game) []Game {
	all := slices.Clone(first)
	for _, g := range slices.Concat(lists...) {
		if i := slices.IndexFunc(all, g.same); i >= 0 {
			all[i] = all[i].with(g)
		} else {
			all = append(all, g)
		}
	}
	return all
}

// Among gives a parent's new entry the id and name of the known game that it
// is, if any, so that one game never has two sets of rules.
func (g Game) Among(known []Game) Game {
	for _, k := range known {
		if k.same(g) || len(g.Paths) > 0 && slices.Contains(k.Paths, g.Paths[0]) {
			g.ID, g.Name = k.ID, k.Name
			break
		}
	}
	return g
}

func (g Game) same(o Game) bool {
	// A parent's own entry keeps its id, because rules and history refer to it. So does
	// a found game, whose name is only that of a file.
	if g.Source == Added || g.Source == Web || g.Source == Found || o.Source == Found {
		return g.ID == o.ID
	}
	return g.ID == o.ID || strings.EqualFold(g.Name, o.Name) ||
		g.SteamID != "" && g.SteamID == o.SteamID ||
		g.Flatpak != "" && g.Flatpak == o.Flatpak
}

func (g Game) with(o Game) Game {
	g.Icon = cmp.Or(g.Icon, o.Icon)
	g.Sign = cmp.Or(g.Sign, o.Sign)
	g.Source = cmp.Or(o.Source, g.Source)
	g.Kind = cmp.Or(o.Kind, g.Kind)
	g.SteamID = cmp.Or(g.SteamID, o.SteamID)
	g.Flatpak = cmp.Or(g.Flatpak, o.Flatpak)
	g.Programs = slices.Concat(g.Programs, o.Programs)
	g.Paths = union(g.Paths, o.Paths)
	g.Folders = union(g.Folders, o.Folders)
	g.Files = union(g.Files, o.Files)
	g.Sites = union(g.Sites, o.Sites)
	g.Titles = union(g.Titles, o.Titles)
	if o.Startable() {
		g.Start = o.Start
	}
	return g
}

func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, v := range b {
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}
