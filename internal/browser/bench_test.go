package browser

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"

	"agentforge/harness/llmtest"
)

// The manuals of these Debian packages stand for real pages.
var manuals = map[string]string{
	"python3.11-doc": "/usr/share/doc/python3.11/html",
	"sqlite3-doc":    "/usr/share/doc/sqlite3",
	"debian-faq":     "/usr/share/doc/debian/FAQ",
}

// BenchmarkSkeleton compares the tokens of skeleton and DOM, on pages taken at
// even steps through each manual. Chrome's own accessibility tree says which
// controls there are to keep.
func BenchmarkSkeleton(b *testing.B) {
	const perManual = 10
	var skeleton, dom, controls, lost int
	for name, dir := range manuals {
		pages := htmlFiles(dir)
		if len(pages) < perManual {
			b.Skipf("install the package %s", name)
		}
		site := httptest.NewServer(http.FileServer(http.Dir(dir)))
		defer site.Close()
		chrome, err := Start(Only(site.Listener.Addr().String()))
		if err != nil {
			b.Fatal(err)
		}
		defer chrome.Close()
		var small, large int
		for i := range perManual {
			file := pages[i*len(pages)/perManual]
			page, err := chrome.Open(b.Context(), site.URL+"/"+file, Desktop)
			if err != nil {
				b.Fatal(err)
			}
			html, err := chrome.HTML()
			if err != nil {
				b.Fatal(err)
			}
			small, large = small+llmtest.Count(page.Skeleton), large+llmtest.Count(html)
			want := accessibleControls(b, chrome)
			if controls += want; page.Controls < want {
				lost += want - page.Controls
				b.Logf("%s/%s: %d of %d controls", name, file, page.Controls, want)
			}
		}
		b.Logf("%s: %d tokens for %d, %.1f%% fewer", name, small, large, 100-100*float64(small)/float64(large))
		skeleton, dom = skeleton+small, dom+large
	}
	b.ReportMetric(100-100*float64(skeleton)/float64(dom), "%fewer-tokens")
	b.ReportMetric(float64(controls), "controls")
	b.ReportMetric(float64(lost), "controls-lost")
	b.ReportMetric(0, "ns/op")
}

func htmlFiles(dir string) (files []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // with no folder there are none
		if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".html" {
			files = append(files, name)
		}
		return err
	})
	return files
}

var controlRoles = regexp.MustCompile(`^(link|button|checkbox|radio|textbox|searchbox|combobox|slider|switch|tab|DisclosureTriangle|doc-(noteref|backlink))$`)

func accessibleControls(b *testing.B, chrome *Browser) (n int) {
	tree, err := chromedp.Call(chrome.tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil {
		b.Fatal(err)
	}
	for _, node := range tree.Nodes {
		if !node.Ignored && node.Role != nil && controlRoles.MatchString(strings.Trim(string(node.Role.Value), `"`)) {
			n++
		}
	}
	return n
}
