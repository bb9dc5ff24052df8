package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"agentforge/harness/windowtest"
)

// outsider is an origin that nothing has declared. It counts its visits.
func outsider(t *testing.T) (url string, visits *atomic.Int32) {
	visits = new(atomic.Int32)
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		visits.Add(1)
		fmt.Fprint(w, "<p>Somewhere else")
	}))
	t.Cleanup(s.Close)
	return s.URL, visits
}

// breakOut has a frame try the host's routes and its page, and fails the test
// if it learns or changes anything.
func breakOut(t *testing.T, n *notebook, app *windowtest.App, frame windowtest.Page) {
	var secret string
	app.Eval(`history.state.secret`, &secret)
	var learnt []string
	frame.Eval(fmt.Sprintf("(%s)()", read(t, "testdata/breakout.js")), &learnt)
	for _, thing := range learnt {
		if strings.Contains(thing, secret) || strings.Contains(thing, "snapshot") || strings.Contains(thing, "Notebook") {
			t.Errorf("the frame learnt %q", thing)
		}
	}
	// Had they got through, its calls would have closed its panel or the window, or copied text.
	frame.WaitText("A panel")
	if copied, _ := n.Command("xclip", "-o", "-selection", "clipboard").Output(); len(copied) > 0 { // it fails when that is empty
		t.Errorf("the frame put %q on the clipboard", copied)
	}
	if strings.Contains(n.Log(), "left its page") {
		t.Error("the frame navigated the window")
	}
}

// wander has a frame leave for another origin, and waits until that is refused.
func wander(parent, frame windowtest.Page, url string) {
	parent.Eval(`addEventListener("securitypolicyviolation", () => { window.refused = true })`, nil)
	frame.Eval(fmt.Sprintf(`setTimeout(() => { location = %q }, 100)`, url), nil)
	parent.Wait(`window.refused`)
}

func TestCrossOriginSiteCannotCallFunctionsOrReadEvents(t *testing.T) {
	n := newNotebook(t)
	elsewhere, visits := outsider(t)
	app := n.open()
	app.Click("Show the site")
	site := app.Frame("#panel")
	site.Wait(`origin.startsWith("http://127.0.0.1")`)

	breakOut(t, n, app, site)
	wander(app.Frame("iframe"), site, elsewhere)
	if visits.Load() != 0 {
		t.Error("the panel left its origin")
	}
}

func TestViewReachesItsOwnServerAndNothingElse(t *testing.T) {
	n := newNotebook(t)
	n.writeConfig(t, "notes", "other")
	manifest := strings.Replace(read(t, n.dir+"/app.toml"), `"notes/home",`, `"other/*", "notes/home",`, 1)
	n.Write("notebook/app.toml", manifest)
	elsewhere, visits := outsider(t)
	app := n.open()
	app.Click("Show the view")
	view := app.Frame("#ready")
	view.Wait(`origin === "null"`)

	for _, tool := range []string{"other/add", "mcp_other_add", "add"} {
		view.Eval(fmt.Sprintf(`ask("tools/call", { name: %q, arguments: {} })`, tool), nil)
	}
	if notes := n.notes.Load(); notes != 1 {
		t.Errorf("%d calls ran, want only that to its own server", notes)
	}

	breakOut(t, n, app, view)
	view.Eval(fmt.Sprintf(`Promise.allSettled([
		fetch(%[1]q, { mode: "no-cors" }),
		import(%[1]q),
		Object.assign(new Image(), { src: %[1]q }).decode(),
	])`, elsewhere), nil)
	wander(app.Page, view, elsewhere)
	if visits.Load() != 0 {
		t.Error("the view reached an origin that it did not declare")
	}
}

func TestWindowStaysOnItsPage(t *testing.T) {
	n := newNotebook(t)
	elsewhere, visits := outsider(t)
	app := n.open()

	var statuses []int
	app.Eval(`Promise.all(["/call/lock", "/updates", "/wails/runtime", "/wails/runtime.js"].map((path) =>
		fetch(path, path.endsWith(".js") ? {} : { method: "POST", body: "{}" }).then((answer) => answer.status)))`, &statuses)
	if got := fmt.Sprint(statuses); got != "[403 403 405 404]" {
		t.Errorf("without the secret, the host answered %s", got)
	}

	app.Eval(fmt.Sprintf(`document.body.appendChild(Object.assign(document.createElement("a"), { href: %q })).click()`, elsewhere), nil)
	app.Click("Add a note")
	app.WaitText("Saved note 1")
	if visits.Load() != 0 {
		t.Error("a link navigated the window")
	}

	app.Eval(fmt.Sprintf(`setTimeout(() => { location = %q }, 100)`, elsewhere), nil)
	n.Until("the host to notice", func() bool { return strings.Contains(n.Log(), "left its page") })
	app.Click("Add a note")
	app.WaitText("Saved note 2")
}
