package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"agentforge/internal/browser"
	"agentforge/mcpx"
)

const history = `<!doctype html><title>Skerrow Light</title><nav><a href="/">Home</a> Cookie settings</nav><script>track()</script>
<article><p>The lighthouse was built of <a href="/stone">granite</a> in 1874, after two wrecks on the reef. Its keepers lived in the
tower for a century, and rowed ashore on Sundays when the weather allowed it. <img src="x.png" alt="tower">
<table><tr><th>Height<th>Range<tr><td>37 m<td>18 miles</table></article><footer>All rights reserved</footer>`

// A site serves pages on loopback, and counts the requests for them.
type site struct {
	*httptest.Server
	*http.ServeMux
	visits atomic.Int32
}

func newSite(t *testing.T) *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.visits.Add(1)
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	s.page("/history", "", history)
	return s
}

func (s *site) page(path, kind, body string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", cmp.Or(kind, "text/html"))
		fmt.Fprint(w, body)
	})
	return s.URL + path
}

func (s *site) allowed() func(*mcpx.Options) {
	return webSettings(args{"allow_private": []string{s.URL}})
}

func TestAPageComesBackAsItsReadableText(t *testing.T) {
	s := newSite(t)
	h := newHost(t, s.allowed())
	text := h.ok("fetch_page", args{"url": s.URL + "/history"}, `"Skerrow Light"`, "[granite]("+s.URL+"/stone) in 1874", "| 37 m").Text
	h.lacks(text, "track()", "Cookie", "All rights", "x.png")
	for _, address := range []string{
		s.page("/gbk", "", "<meta charset=gbk><p>\xc4\xe3\xba\xc3"),
		s.page("/gb2312", "text/plain; charset=GB2312", "\xc4\xe3\xba\xc3"),
		s.page("/late", "", "<!--"+strings.Repeat(" ", 2000)+"--><p>你好"),
	} {
		h.ok("fetch_page", args{"url": address}, "你好")
	}
}

func TestDeadLinksAndUnreadablePagesAreExplained(t *testing.T) {
	s := newSite(t)
	s.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	s.HandleFunc("/hang-up", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	h := newHost(t, s.allowed())
	for address, want := range map[string]string{
		s.URL + "/gone":    "404 Not Found",
		s.URL + "/loop":    "10 redirects",
		s.URL + "/hang-up": "could not be reached",
		"file://" + h.dir:  "not a web address",
		"./notes.html":     "not a web address",
		"two words":        "not a web address",
		s.page("/a.pdf", "application/pdf", "%PDF"):               "application/pdf, which cannot be read",
		s.page("/huge", "", strings.Repeat("x", 6<<20)):           "limit of 5 MiB",
		s.page("/deep", "", strings.Repeat("<div>", 100_000)):     "cannot be read",
		s.page("/app", "", "<div id=app></div><script></script>"): "no text without its scripts",
	} {
		h.fails("fetch_page", args{"url": address}, want)
	}
}

func TestAPrivateAddressIsReachedOnlyOnceTheUserAllowsIt(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.Handle("/away", http.RedirectHandler(other.URL+"/history", http.StatusFound))
	h := newHost(t)
	for _, tool := range []string{"fetch_page", "open_page"} {
		h.fails(tool, args{"url": s.URL + "/history"}, "private network")
		h.fails(tool, args{"url": strings.Replace(s.URL, "127.0.0.1", "localhost", 1)}, "private network")
	}
	if s.visits.Load() > 0 {
		t.Error("the site was reached before it was allowed")
	}

	h.fails("allow_private", args{"places": "ftp://nas"}, "not a name, an address or a range")
	h.ok("allow_private", args{"places": s.Listener.Addr().String() + "，"})
	h.must(h.Restart(t.Context(), "web"))
	h.ok("fetch_page", args{"url": s.URL + "/history"})
	h.fails("fetch_page", args{"url": s.URL + "/away"}, other.Listener.Addr().String()+" is on this computer")
	if other.visits.Load() > 0 {
		t.Error("a redirect reached a port that is not allowed")
	}
	h.ok("allow_private", args{})
	h.fails("fetch_page", args{"url": s.URL + "/history"}, "private network")

	for _, name := range []string{"allow_private", "use_searxng", "use_search_key"} {
		if tool, err := h.Find(t.Context(), name); err != nil || tool.ForModel {
			t.Errorf("the model may call %s (%v)", name, err)
		}
	}
}

// searchServices answers as each service does, to the right key alone.
func searchServices(t *testing.T) *site {
	s := newSite(t)
	answer := func(w http.ResponseWriter, allowed bool, format, query string) {
		if !allowed {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprintf(w, format, "About <strong>"+query+"</strong> &amp; more")
	}
	const flat = `{"results": [{"title": "Found", "url": "https://example.org/", "content": %q}]}`
	s.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		answer(w, r.FormValue("format") == "json", flat, r.FormValue("q"))
	})
	s.HandleFunc("GET /html-only/search", func(w http.ResponseWriter, _ *http.Request) { answer(w, false, flat, "") })
	s.HandleFunc("GET /res/v1/web/search", func(w http.ResponseWriter, r *http.Request) {
		answer(w, r.Header.Get("X-Subscription-Token") == "right", `{"web": {"results": [{"title": "Found", "url": "https://example.org/", "description": %q}]}}`, r.FormValue("q"))
	})
	s.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Query string }
		err := json.NewDecoder(r.Body).Decode(&body)
		answer(w, err == nil && r.Header.Get("Authorization") == "Bearer right", flat, body.Query)
	})
	return s
}

func TestEachServiceSearches(t *testing.T) {
	s := searchServices(t)
	variable := func(name, value string) func(*mcpx.Options) {
		return func(o *mcpx.Options) {
			o.LookupEnv = func(asked string) (string, bool) { return map[string]string{name: value}[asked], true }
		}
	}
	query, want := args{"query": "灯塔 & q=1"}, "1. Found\nhttps://example.org/\nAbout 灯塔 & q=1 & more"
	newHost(t, variable("SEARXNG_URL", s.URL+"/")).ok("web_search", query, want)
	for _, service := range []string{"Brave", "Tavily"} {
		at, name := webSettings(args{"search": service, "search_url": s.URL}), strings.ToUpper(service)+"_API_KEY"
		newHost(t, at, variable(name, "right")).ok("web_search", query, want)
		h := newHost(t, at, variable(name, "sk-wrong"))
		h.lacks(h.fails("web_search", query, service+" answered 403").Text, "sk-wrong")
	}
}

func TestWithNoServiceTheSearchShowsHowToAddOne(t *testing.T) {
	s, h, query := searchServices(t), newHost(t), args{"query": "tea"}
	h.holds(string(h.fails("web_search", query, "SEARXNG_URL").Screen.Cards.Global), "Choose a search service")
	h.ok("use_searxng", args{"url": s.URL + "/html-only"})
	h.fails("web_search", query, "search.formats")
	s.page("/blog/search", "", "<p>Hello")
	h.ok("use_searxng", args{"url": s.URL + "/blog"})
	h.fails("web_search", query, "did not answer as SearXNG does")
	h.holds(string(h.ok("use_searxng", args{"url": s.URL + "/search"}).Screen.Cards.Global), "Searching with SearXNG")
	h.ok("web_search", query, "About tea")
}

func TestAKeyIsKeptInTheKeyringAlone(t *testing.T) {
	s, data := searchServices(t), t.TempDir()
	h := newHost(t, func(o *mcpx.Options) { o.DataDir = data })
	h.lacks(string(h.ok("use_search_key", args{"service": "brave", "key": " right\n"}).Raw), "right")
	saved, err := os.ReadFile(filepath.Join(data, "web", "settings.json"))
	h.must(err)
	h.lacks(string(saved), "right")
	newHost(t, webSettings(args{"search": "brave", "search_url": s.URL})).ok("web_search", args{"query": "tea"}, "About tea")
}

func TestALongPageIsSummarisedInParts(t *testing.T) {
	s := newSite(t)
	address := s.page("/long", "text/plain", strings.Repeat("Nothing much happened.\n", 4000)+"The foghorn came in 1902.")
	var down atomic.Bool
	h := newHost(t, s.allowed(), func(o *mcpx.Options) {
		o.Host.Sample = func(_ context.Context, _ string, r mcpx.SampleRequest) (mcpx.SampleReply, error) {
			text := r.Messages[0].Text
			if down.Load() || len(text) > 11_000 {
				return mcpx.SampleReply{}, errors.New("the model is down")
			}
			return mcpx.SampleReply{Text: text[len(text)-20:]}, nil
		}
	})
	ask := args{"url": address, "question": "When did it get a foghorn?"}
	h.fails("summarize", ask, "Fetch it first")
	h.ok("fetch_page", ask)
	h.ok("summarize", ask, "6 of its 10 parts", "came in 1902")
	down.Store(true)
	h.fails("summarize", ask, "the model is down")
}

func TestTheUserIsAskedInAForm(t *testing.T) {
	h := newHost(t, func(o *mcpx.Options) {
		o.Host.Elicit = func(_ context.Context, _, message string, schema json.RawMessage) (json.RawMessage, bool, error) {
			return json.RawMessage(`{"answer": "Short"}`), message == "How long?" && strings.Contains(string(schema), `["Short","Long"]`), nil
		}
	})
	h.ok("ask_user", args{"question": "How long?", "choices": []string{"Short", "Long"}}, "answered: Short")
	h.ok("ask_user", args{"question": "Why?"}, "did not answer")
}

func TestAReportCitesOnlyWhatWasRead(t *testing.T) {
	s := newSite(t)
	s.Handle("/old", http.RedirectHandler("/history", http.StatusMovedPermanently))
	h := newHost(t, s.allowed())
	report := args{"path": "notes/light", "content": fmt.Sprintf(`It "was built of granite in 1874" ([history](%s/history#top), %[1]s/old).`, s.URL)}
	h.fails("save_report", report, "were not read: "+s.URL+"/history#top")
	h.fails("fetch_page", args{"url": s.URL + "/gone"}, "404")
	h.ok("fetch_page", args{"url": s.URL + "/old"})
	h.must(h.Restart(t.Context(), "web")) // a task that resumes can still cite it
	h.fails("save_report", args{"path": "r.md", "content": "Built in 1874.", "sources": []string{s.URL + "/gone"}}, "were not read")
	h.ok("list_files", args{}, "Found 0")

	h.holds(h.preview("save_report", report).Diff, "+++ b/notes/light.md", "+## Pages read")
	h.holds(string(h.ok("save_report", report, "checked: 1").Screen.Cards.Global), "Skerrow Light")
	h.holds(h.get("notes/light.md"), "granite in 1874", "\n1. [Skerrow Light](<"+s.URL+"/history>), 20")
}

func TestTheBrowserUsesALoopbackSiteAndReachesNoOther(t *testing.T) {
	if _, err := browser.Find(); err != nil {
		t.Skip(err)
	}
	s, other := newSite(t), newSite(t)
	address := s.page("/shop", "", `<title>Shop</title><img src="`+other.URL+`/pixel"><label>Name <input id="who"></label>
		<button onclick="out.textContent = 'Thanks, ' + who.value">Order</button><p id="out"></p>`)
	h := newHost(t, webSettings(args{"browser_loopback": true}))
	h.fails("fetch_page", args{"url": address}, "private network")
	h.fails("preview_click", args{"control": "1"}, "Open one first")
	h.ok("open_page", args{"url": address, "phone": true}, "[1 text Name] [2 button Order]")
	h.holds(h.preview("click", args{"control": "2"}).Summary, "Presses “Order” on "+address)
	h.ok("fill", args{"control": "Name", "value": "Ada"})
	h.fails("click", args{"control": "Pay"}, "no control is called")
	h.ok("click", args{"control": "2"}, "Thanks, Ada")
	if other.visits.Load() > 0 {
		t.Error("the page reached another port")
	}
}
