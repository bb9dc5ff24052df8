package chess

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/mark3labs/mcp-go/mcp"
)

func TestTheBoardIsAnMCPAppAndAnSVG(t *testing.T) {
	p := newPlayer(t)
	var request mcp.ReadResourceRequest
	request.Params.URI = viewURI
	resource, err := p.client.ReadResource(t.Context(), request)
	must(t, err)
	if page, ok := resource.Contents[0].(mcp.TextResourceContents); !ok || page.MIMEType != viewType || !strings.Contains(page.Text, `data-link="mcp"`) {
		t.Errorf("got %.200v", resource.Contents)
	}

	p.do("new_game", args{"color": "black", "fen": "7k/8/8/8/8/8/8/KR6 b"})
	var drawing struct {
		Squares []struct {
			At    string `xml:"transform,attr"`
			Piece struct {
				Name string `xml:"href,attr"`
			} `xml:"use"`
		} `xml:"g"`
	}
	must(t, xml.Unmarshal([]byte(p.do("board_svg", nil).SVG), &drawing))
	if h8 := drawing.Squares[63]; h8.Piece.Name != "#bk" || h8.At != "translate(0 280)" {
		t.Errorf("Black's king should be at the bottom left: %+v", h8)
	}
}

func TestThePageAnswersOnlyAtItsSecretAddressAndTouchesNoFiles(t *testing.T) {
	p := newPlayer(t)
	page := p.do("get_embeddable_url", nil).URL
	address, err := url.Parse(page)
	must(t, err)
	if address.Hostname() != "127.0.0.1" || len(address.Path) < 26 || newPlayer(t).do("get_embeddable_url", nil).URL == page {
		t.Fatalf("the address is %s", page)
	}
	for _, c := range []struct {
		url, host, body string
		status          int
	}{
		{page + "call", "", `{"name": "show_board"}`, http.StatusOK},
		{page + "call", "", `{"name": "import_pgn", "arguments": {"path": "games.pgn"}}`, http.StatusForbidden},
		{page + "call", "", `{"name": "open_game", "arguments": {"ply": -5}}`, http.StatusOK},
		{page + "call", "", `not JSON`, http.StatusBadRequest},
		{page + "call", "other.test", `{"name": "show_board"}`, http.StatusNotFound},
		{"http://" + address.Host + "/call", "", `{"name": "show_board"}`, http.StatusNotFound},
		{"http://" + address.Host + "/guess/call", "", `{"name": "show_board"}`, http.StatusNotFound},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, strings.NewReader(c.body))
		must(t, err)
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("%+v: status %d", c, response.StatusCode)
		}
	}
}

// A browser is Chromium showing the board's page, driven by real mouse and key events.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func browse(t *testing.T, address string) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("Chromium is not installed")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.WindowSize(900, 760), chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("no-sandbox", os.Getuid() == 0),
		chromedp.Flag("force-prefers-reduced-motion", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, ctx}
	b.run(chromedp.Navigate(address))
	return b
}

func (b browser) run(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, actions...))
}

func (b browser) wait(condition string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("!!("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		b.t.Fatalf("waiting for %s: %v", condition, err)
	}
}

func (b browser) see(selector string) {
	b.t.Helper()
	b.wait(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (b browser) centre(selector string) (x, y float64) {
	b.t.Helper()
	b.see(selector)
	box, err := chromedp.Run(b.ctx, chromedp.Evaluate[map[string]float64](fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector)))
	must(b.t, err)
	return box["x"] + box["width"]/2, box["y"] + box["height"]/2
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.run(chromedp.MouseClickXY(b.centre(selector)))
}

func (b browser) drag(from, to string) {
	b.t.Helper()
	x1, y1 := b.centre(square(from))
	x2, y2 := b.centre(square(to))
	left := []chromedp.MouseOption{chromedp.ButtonLeft, chromedp.ClickCount(1)}
	b.run(chromedp.MouseEvent("mousePressed", x1, y1, left...), chromedp.MouseEvent("mouseMoved", x2, y2, left...),
		chromedp.MouseEvent("mouseReleased", x2, y2, left...))
}

// accessible runs axe-core on what is showing, in both themes.
func (b browser) accessible(stop string) {
	b.t.Helper()
	axe, err := os.ReadFile("../../node_modules/axe-core/axe.min.js")
	if err != nil {
		b.t.Logf("%s is not checked by axe-core until `npm ci` has run", stop)
		return
	}
	b.wait(`!document.querySelector("[aria-busy=true]")`)
	_, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](`if (!window.axe) {`+string(axe)+`
		}
		window.found = undefined;
		(async () => {
			const all = [];
			for (const theme of ["dark", "light"]) {
				document.documentElement.dataset.theme = theme;
				const serious = (await axe.run()).violations.filter((v) => ["serious", "critical"].includes(v.impact));
				all.push(...serious.flatMap((v) => v.nodes.map((node) => [theme, v.id, node.html].join(": "))));
			}
			window.found = all;
		})();
		true`))
	must(b.t, err)
	b.wait("window.found")
	if found, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string]("window.found")); err != nil || len(found) > 0 {
		b.t.Errorf("%s: %q, %v", stop, found, err)
	}
}

func square(name string) string { return ".square[data-square=" + name + "]" }

// settled waits until a piece is drawn on a square and the board takes moves again.
func (b browser) settled(piece, name string) {
	b.t.Helper()
	b.see(fmt.Sprintf("[data-playable=true]:has(.last) [data-piece=%s][data-square=%s]", piece, name))
}

func TestTheBoardByDragClickAndKeyboard(t *testing.T) {
	p := newPlayer(t)
	p.do("new_game", args{"color": "both", "fen": "4k3/1P5p/8/8/8/8/4P3/4K2R w K"})
	b := browse(t, p.do("get_embeddable_url", nil).URL)

	b.drag("e1", "g1")
	b.settled("wr", "f1")

	b.click(square("h7"))
	b.wait(`document.querySelectorAll(".marker.target").length === 2`)
	b.click(square("h5"))
	b.settled("bp", "h5")

	b.drag("f1", "a6") // not a rook's move: it goes back
	b.wait(`document.querySelector(".notice.bad")?.textContent.includes("rook")`)
	b.settled("wr", "f1")
	b.drag("h5", "h4")
	b.wait(`document.querySelector(".notice.bad")?.textContent.includes("the other side")`)
	b.drag("b7", "b8")
	b.see(".promotion")
	b.accessible("the choice of promotion")
	b.click(".promotion [aria-label=rook]")
	b.settled("wr", "b8")
	b.see("[data-square=e8] .marker.check")

	b.click("input")
	b.run(chromedp.KeyEvent("king to d8\r"))
	b.wait(`document.querySelector(".notice.bad")?.textContent.includes("rook on b8 would attack")`)
	b.accessible("a refused move")
	p.play("Kd7") // as a model in another host would
	b.settled("bk", "d7")

	b.run(chromedp.Focus(chromedp.CSS("[role=application]")), chromedp.KeyEvent("\r"))
	b.see("[data-square=e2] .marker.held")
	b.run(chromedp.KeyEvent(kb.ArrowUp), chromedp.KeyEvent(kb.ArrowUp), chromedp.KeyEvent("\r"))
	b.settled("wp", "e4")
	p.expect(p.do("export_pgn", nil).PGN, "1. O-O h5 2. b8=R+ Kd7 3. e4 *")

	b.click("[aria-label='Flip the board']")
	b.see(square("h8") + "[x='0']")
	b.click(".moves button")
	b.see("[data-playable=false] [data-piece=bp][data-square=h7]")
	b.see(".bar[data-bottom=b]")

	b.wait(`document.querySelector(".moves button[aria-current=true]").textContent === "O-O"`)
	for p.do("show_board", nil).Board.Ply != 1 { // the page tells the server once the user has stopped
		must(t, b.ctx.Err())
		time.Sleep(50 * time.Millisecond)
	}
	p.do("new_game", args{"color": "both", "fen": "6k1/5ppp/8/8/8/8/8/R3K3 b"})
	p.play("Kh8 Ra8")
	p.do("review", nil)
	b.see(".graph circle")
	b.accessible("a review")
	p.do("lesson", nil)
	b.see("[data-mode=lesson]")
	b.accessible("a lesson")
}
