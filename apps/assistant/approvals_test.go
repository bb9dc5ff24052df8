package assistant

import "testing"

func TestAHostThatShowsNoPreviewCannotReadCredentials(t *testing.T) {
	h := newHost(t)
	h.put(".envrc", "export TOKEN=made-up")
	h.lacks(string(h.fails("read_file", args{"path": ".envrc"}, "only after an approval").Raw), "made-up")
	h.lacks(string(h.ok("search_files", args{"query": "token"}, "Found 0", "Left out", ".envrc").Raw), "made-up")
}

func TestAlwaysOnAPageCoversItsSiteAlone(t *testing.T) {
	h := newHost(t)
	for _, tool := range []string{"fetch_page", "open_page"} {
		if p := h.preview(tool, args{"url": "Wiki.Example.test/a?b"}); p.Place != "wiki.example.test" {
			t.Errorf("%s would be allowed in %q", tool, p.Place)
		}
	}
}

func TestASearchServiceIsSavedAsItWasMeant(t *testing.T) {
	h := newHost(t)
	for typed, want := range map[string]string{
		"localhost:8888": "http://localhost:8888", "192.168.1.9:8080": "http://192.168.1.9:8080", "nas.local": "http://nas.local",
		"search.example.test": "https://search.example.test", "https://nas.local": "https://nas.local",
	} {
		h.holds(string(h.ok("use_searxng", args{"url": typed}).Screen.Cards.Global), `"`+want+`"`)
	}
	h.fails("use_search_key", args{"service": "brave", "key": " "}, "is empty")
}
