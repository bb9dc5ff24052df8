package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zalando/go-keyring"

	"agentforge/internal/atomicfile"
	"agentforge/internal/deck"
	"agentforge/internal/textfile"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/serverkit"
)

// settings are the app's [settings.web], under what the user has saved.
type settings struct {
	Search       string `json:"search,omitempty"`     // a key of services
	SearchURL    string `json:"search_url,omitempty"` // SearXNG's address, or another for a service
	AllowPrivate reach  `json:"allow_private,omitzero"`
	// BrowserLoopback lets open_page load a site on this computer, which then reaches nothing else.
	BrowserLoopback bool `json:"browser_loopback,omitempty"`
}

const keyringService = "AgentForge"

func (w *web) settingsFile() string { return filepath.Join(w.env.DataDir, "settings.json") }

func (w *web) saved() (s settings, err error) {
	data, err := textfile.Read(w.settingsFile(), textfile.MaxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", w.settingsFile(), err)
	}
	return s, nil
}

func (w *web) settings() (settings, error) {
	var app struct{ Web settings }
	if err := json.Unmarshal(w.env.Settings, &app); err != nil {
		return settings{}, fmt.Errorf("[settings.web] in app.toml: %w", err)
	}
	s := app.Web
	user, err := w.saved()
	if user.Search != "" {
		s.Search, s.SearchURL = user.Search, user.SearchURL
	}
	if user.AllowPrivate != nil {
		s.AllowPrivate = user.AllowPrivate
	}
	s.Search = strings.ToLower(s.Search)
	for _, name := range []string{searxng, "brave", "tavily"} {
		if s.Search == "" && w.variable(services[name].variable) != "" {
			s.Search = name
		}
	}
	if s.Search == searxng {
		s.SearchURL = cmp.Or(s.SearchURL, w.variable(services[searxng].variable))
	}
	return s, err
}

func (w *web) variable(name string) string { return cmp.Or(w.env.Vars[name], os.Getenv(name)) }

// key prefers what the user gave on the card to a variable, which may be an old one.
func (w *web) key(service string) string {
	variable := w.variable(services[service].variable)
	if user, _ := w.saved(); variable != "" && user.Search != service {
		return variable
	}
	key, _ := keyring.Get(keyringService, "search/"+service) // with none, the search says how to add one
	return cmp.Or(key, variable)
}

func (w *web) settingsScreen(c serverkit.Call) (contract.Screen, error) {
	s, err := w.settings()
	if err != nil {
		return contract.Screen{}, err
	}
	vars := deck.Vars{"service": services[s.Search].title, "private": strings.Join(s.AllowPrivate, ", ")}
	if s.Search == searxng {
		vars["url"] = s.SearchURL
	}
	return c.Global(cards(), "settings", vars)
}

func (w *web) showSettings(_ context.Context, c serverkit.Call, _ serverkit.None) (serverkit.Reply, error) {
	screen, err := w.settingsScreen(c)
	return serverkit.Reply{Text: "The web settings are on screen. Only the user can change them.", Data: screen}, err
}

// configure saves a change of the user's, and shows the outcome.
func (w *web) configure(c serverkit.Call, change func(*settings)) (serverkit.Reply, error) {
	w.configuring.Lock()
	defer w.configuring.Unlock()
	s, err := w.saved()
	if err != nil {
		return serverkit.Reply{}, err
	}
	change(&s)
	if err := atomicfile.WriteJSON(w.settingsFile(), s); err != nil {
		return serverkit.Reply{}, err
	}
	screen, err := w.settingsScreen(c)
	screen.Message = c.Say("The web settings are saved.")
	return serverkit.Reply{Text: screen.Message, Data: screen}, err
}

type useSearXNGArgs struct {
	URL string `json:"url" is:"required" title:"Address"`
}

func (w *web) useSearXNG(_ context.Context, c serverkit.Call, args useSearXNGArgs) (serverkit.Reply, error) {
	u, err := parseAddress(args.URL)
	if err != nil {
		return serverkit.Reply{}, err
	}
	if !strings.Contains(args.URL, "://") && atHome(u) {
		u.Scheme = "http"
	}
	return w.configure(c, func(s *settings) { s.Search, s.SearchURL = searxng, u.String() })
}

// atHome reports whether an address is of this computer or its network, where a server seldom has a certificate.
func atHome(u *url.URL) bool {
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return !public(ip)
	}
	return !strings.Contains(strings.TrimSuffix(strings.ToLower(u.Hostname()), ".local"), ".")
}

type useSearchKeyArgs struct {
	Service string `json:"service" is:"required" one_of:"brave tavily"`
	Key     string `json:"key" is:"required secret" title:"API key" min:"1"`
}

func (w *web) useSearchKey(_ context.Context, c serverkit.Call, args useSearchKeyArgs) (serverkit.Reply, error) {
	if strings.TrimSpace(args.Key) == "" {
		return serverkit.Reply{}, say("The key is empty. Paste the one that the service gave you.")
	}
	if keyring.Set(keyringService, "search/"+args.Service, strings.TrimSpace(args.Key)) != nil {
		return serverkit.Reply{}, say("This computer has no keyring to keep the key in. Set ${variable} in the .env beside settings.toml.", "variable", services[args.Service].variable)
	}
	return w.configure(c, func(s *settings) { s.Search, s.SearchURL = args.Service, "" })
}

type allowPrivateArgs struct {
	Places string `json:"places" max:"4000" about:"Hosts, hosts with ports, or ranges, with commas between"`
}

func (w *web) allowPrivate(_ context.Context, c serverkit.Call, args allowPrivateArgs) (serverkit.Reply, error) {
	places := strings.FieldsFunc(args.Places, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r) })
	if i := slices.IndexFunc(places, func(place string) bool {
		_, notRange := netip.ParsePrefix(place)
		_, isHost := parsePlace(place)
		return notRange != nil && !isHost
	}); i >= 0 {
		return serverkit.Reply{}, say("${address} is not a name, an address or a range, such as nas.local:8080 or 192.168.1.0/24.", "address", places[i])
	}
	return w.configure(c, func(s *settings) { s.AllowPrivate = append(reach{}, places...) })
}
