package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const shop = `<!doctype html><title>Shop</title><link rel="icon" href="data:,"><style>.x{color:red}</style>
<nav aria-label="Main"><a href="/next" target="_blank">Next page</a></nav>
<main class="x"><h1>Teas</h1><p>Green <b>and</b> black.</p><p hidden>Secret <button>Hidden</button></p><p style="visibility:hidden">Ghost</p>
<table><tr><th>Tea<th>Price<tr><td>Sencha<td>4</table>
<details><summary>More</summary>Folded away</details>
<form onsubmit="event.preventDefault(); alert('hi'); out.textContent = who.value + ' ' + size.value + ' ' + gift.checked">
<label>Name <input id="who" required></label><select id="size" aria-label="Size"><option>S<option>L</select>
<label><input id="gift" type="checkbox">Gift</label><button>Order</button><button disabled>Pay</button></form>
<p id="out" role="status"></p><div style="width:500px;height:1px"></div></main>`

func TestAPageIsReadAndUsedThroughItsSkeleton(t *testing.T) {
	var reached atomic.Bool
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer outside.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/next" {
			fmt.Fprintf(w, `<h2>Next</h2><script src="%s/x.js"></script><script>boom()</script>`, outside.URL)
		} else {
			fmt.Fprint(w, shop)
		}
	}))
	defer site.Close()
	b, err := Start(Only(site.Listener.Addr().String()))
	if errors.Is(err, ErrNotFound) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	must := func(p Page, err error) Page {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return p
	}

	p := must(b.Open(t.Context(), site.URL, Phone))
	want := `nav Main:
 [1 link Next page]
main:
 # Teas
 Green and black.
 table:
  | Tea | Price
  | Sencha | 4
 [2 button More]
 form:
  Name [3 text Name (required)] [4 select Size (*S/L)] [5 checkbox Gift] Gift [6 button Order] [7 button Pay (disabled)]
 status:`
	if diff := cmp.Diff(want, p.Skeleton); diff != "" || p.Overflow == 0 || len(p.Errors) > 0 {
		t.Errorf("overflow %d, errors %v\n%s", p.Overflow, p.Errors, diff)
	}
	must(b.Fill(t.Context(), "name", `"Ada"`))
	must(b.Fill(t.Context(), "4", "L"))
	must(b.Fill(t.Context(), "Gift", "true"))
	if p := must(b.Click(t.Context(), "Order")); !strings.Contains(p.Skeleton, `"Ada" L true`) {
		t.Errorf("after the order:\n%s", p.Skeleton)
	}
	for _, control := range []string{"Pay", "Hidden", "99"} {
		if _, err := b.Click(t.Context(), control); err == nil {
			t.Errorf("%s was clicked", control)
		}
	}
	p = must(b.Click(t.Context(), "1"))
	if p.Skeleton != "## Next" || !strings.Contains(fmt.Sprint(p.Errors), "boom is not defined") || reached.Load() {
		t.Errorf("got %+v; the other server was reached: %v", p, reached.Load())
	}
}
