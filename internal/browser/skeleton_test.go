package browser

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"agentforge/internal/llmtest"
)

const packageDocs = "/usr/share/doc"

// docPages returns a few pages of each installed package's HTML documentation.
func docPages() (pages []string) {
	const perPackage, least, most = 3, 5 << 10, 500 << 10
	taken := map[string]int{}
	_ = fs.WalkDir(os.DirFS(packageDocs), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".html" {
			return err
		}
		owner, _, _ := strings.Cut(name, "/")
		if info, err := entry.Info(); err == nil && info.Size() > least && info.Size() < most && taken[owner] < perPackage {
			taken[owner]++
			pages = append(pages, name)
		}
		return nil
	})
	return pages
}

// missedControls counts, by a rule of its own, the controls that take up room on
// the page, and those of them that the skeleton's survey does not have.
const missedControls = `const kept = new Set(survey().controls);
	const visible = [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
		.filter((c) => c.getClientRects().length > 0 && c.checkVisibility({ visibilityProperty: true }));
	return [visible.length, visible.filter((c) => !kept.has(c)).length];`

// BenchmarkSkeleton compares the skeleton with the DOM of real pages.
func BenchmarkSkeleton(b *testing.B) {
	pages := docPages()
	if _, err := Find(); err != nil || len(pages) == 0 {
		b.Skipf("it needs a browser (%v), and HTML in %s", err, packageDocs)
	}
	site := httptest.NewServer(http.FileServer(http.Dir(packageDocs)))
	defer site.Close()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	chrome, err := Start(Only(site.Listener.Addr().String()))
	must(err)
	defer chrome.Close()
	for b.Loop() {
		var dom, skeleton, controls, missed float64
		for _, name := range pages {
			p, err := chrome.Open(b.Context(), site.URL+"/"+name, Desktop)
			must(err)
			html, err := chrome.HTML()
			must(err)
			counts, err := chromedp.Run(chrome.tab, chromedp.Evaluate[[2]float64]("(() => {"+script+"\n"+missedControls+"})()"))
			must(err)
			before, after := llmtest.Count(html), llmtest.Count(p.Skeleton)
			b.Logf("%s: %d to %d tokens, %v controls", name, before, after, counts[0])
			dom, skeleton, controls, missed = dom+float64(before), skeleton+float64(after), controls+counts[0], missed+counts[1]
		}
		b.ReportMetric(float64(len(pages)), "pages")
		b.ReportMetric(100-100*skeleton/dom, "%fewer")
		b.ReportMetric(controls, "controls")
		b.ReportMetric(missed, "controls-missed")
	}
}
