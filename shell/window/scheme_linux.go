package window

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// The page's origin, which no web site can have.
const (
	scheme = "agentforge"
	origin = scheme + "://localhost"
)

// servePages has the host answer every request to the page's origin.
func servePages(l *loop, h host) {
	c.AddScheme(c.Context(), scheme, purego.NewCallback(func(theirs object) uintptr {
		c.Ref(theirs)
		request := readRequest(theirs)
		go func() {
			response := Response{Status: http.StatusNotFound}
			if strings.HasPrefix(request.URL, origin+"/") {
				response = h.fetch(request)
			}
			l.do(func() {
				defer c.Unref(theirs)
				answer(theirs, response)
			})
		}()
		return 0
	}), 0, 0)
}

func readRequest(theirs object) Request {
	r := Request{Method: c.Method(theirs), Header: http.Header{}}
	r.URL, _, _ = strings.Cut(c.Address(theirs), "#")
	if headers := c.Headers(theirs); headers != 0 {
		var place [3]uintptr
		var name, value *byte
		for c.BeginHeaders(&place, headers); c.NextHeader(&place, &name, &value) != 0; {
			r.Header.Add(unix.BytePtrToString(name), unix.BytePtrToString(value))
		}
	}
	if body := c.Body(theirs); body != 0 {
		defer c.Unref(body)
		piece := make([]byte, 32<<10)
		for n := c.Read(body, piece, len(piece), 0, 0); n > 0; n = c.Read(body, piece, len(piece), 0, 0) {
			r.Body = append(r.Body, piece[:n]...)
		}
	}
	return r
}

func answer(request object, r Response) {
	stream := streamOf(r.Body)
	defer c.Unref(stream)
	response := c.NewResponse(stream, int64(len(r.Body)))
	defer c.Unref(response)
	headers := c.NewHeaders(headersOfResponse)
	for name, values := range r.Header {
		for _, value := range values {
			c.AddHeader(headers, name, value)
		}
	}
	c.SetHeaders(response, headers) // it takes them over
	c.SetContentType(response, cmp.Or(r.Header.Get("Content-Type"), "text/plain"))
	c.SetStatus(response, uint32(r.Status), 0)
	c.Finish(request, response)
}
