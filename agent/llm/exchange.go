package llm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"agentforge/internal/phrase"
)

const maxErrorBody = 64 << 10

var errCut = errors.New("the stream ended early")

// An exchange is one HTTP request. It stands between go-openai and the
// network, to send the fields that the library has no place for and to keep
// what the library drops: an error's headers and body.
type exchange struct {
	*target
	key   string
	patch map[string]any // replaces fields of the request's body

	ctx        context.Context
	end        context.CancelCauseFunc
	silence    *time.Timer
	sent       json.RawMessage
	retryAfter *time.Duration
}

// exchange runs one request and explains its failure as an [*Error], or as the context's error.
func (t *target) exchange(ctx context.Context, run func(*exchange, *openai.Client) error) error {
	key, err := t.settings.Key(t.endpoint)
	if err != nil {
		return &Error{Model: t.model, MissingKey: true, Why: phrase.Errorf("The key for %s is out of reach: %v. Unlock the keyring, or set %s.", t.endpoint.Title, err, t.endpoint.KeyVars[0])}
	}
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	x := &exchange{target: t, key: key, ctx: watched, end: cancel}
	x.silence = time.AfterFunc(t.settings.Requests.Timeout, func() { cancel(errSilent) })
	defer x.silence.Stop()
	defer time.AfterFunc(t.maxTime(), func() { cancel(errTooSlow) }).Stop()

	// Also for Claude: the library's Anthropic configuration never sends the key.
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = t.endpoint.BaseURL, x
	if err = run(x, openai.NewClientWithConfig(config)); err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return x.explain(err)
}

func (t *target) maxTime() time.Duration {
	return max(t.settings.Requests.MaxTime, t.settings.Requests.Timeout)
}

func (x *exchange) explain(err error) *Error {
	// Whatever was made of the last, half-read piece, the limit is the cause.
	if why := x.ended(context.Cause(x.ctx)); why != nil {
		return &Error{Model: x.model, Why: why}
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	e := &Error{Model: x.model}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // without the URL, which may hold a password
	}
	title, where, cause := x.endpoint.Title, address(x.endpoint), x.excerpt(err.Error())
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isNetwork && (network.Op == "dial" || network.Op == "proxyconnect"):
		e.Unreachable, e.passing = true, true
		e.Why = phrase.Errorf("%s cannot be reached at %s (%s). Check that it is running, and the network and the address.", title, where, cause)
	default:
		e.passing = true
		e.Why = phrase.Errorf("The reply from %s was cut off (%s). Try again; if it goes on, check the address %s.", title, cause, where)
	}
	return e
}

// Do implements [openai.HTTPDoer].
func (x *exchange) Do(r *http.Request) (*http.Response, error) {
	if err := x.prepare(r); err != nil {
		return nil, err
	}
	response, err := x.client.Do(r)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status says enough without it
		x.retryAfter = retryAfter(response.Header, time.Now())
		return nil, x.refused(response.StatusCode, body)
	}
	x.silence.Reset(x.settings.Requests.Timeout)
	var body io.Reader = &watchedBody{x: x, body: response.Body}
	if r.Header.Get("Accept") == "text/event-stream" {
		body = &events{lines: bufio.NewReader(body)}
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}
	return response, nil
}

func (x *exchange) prepare(r *http.Request) error {
	for name, value := range x.endpoint.Headers {
		r.Header.Set(name, value)
	}
	if r.Body == nil {
		return nil
	}
	var fields map[string]any
	if err := json.NewDecoder(r.Body).Decode(&fields); err != nil {
		return err
	}
	maps.Copy(fields, x.patch)
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		return err
	}
	x.sent = bytes.TrimSpace(body.Bytes())
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(x.sent)), nil }
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(x.sent)), int64(len(x.sent))
	return nil
}

// A watchedBody ends a response that is too large.
type watchedBody struct {
	x    *exchange
	body io.Reader
	read int
}

func (w *watchedBody) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	if w.read += n; w.read > maxResponse {
		w.x.end(errTooLong)
		return 0, errTooLong
	}
	return n, err
}

// events hands the library nothing but data lines. It would give up after 300
// keep-alives, and lose an error that follows even one.
type events struct {
	lines   *bufio.Reader
	pending bytes.Buffer
}

func (e *events) Read(p []byte) (int, error) {
	for e.pending.Len() == 0 {
		line, err := e.lines.ReadString('\n')
		data, isData := strings.CutPrefix(line, "data:")
		if errors.Is(err, errTooLong) {
			return 0, err
		} else if strings.HasPrefix(line, "{") { // one JSON document, from a server that does not stream
			var rest []byte
			rest, err = io.ReadAll(e.lines)
			data, isData = strings.ReplaceAll(line+string(rest), "\n", " "), true
		}
		if data = strings.TrimSpace(data); isData && data != "" {
			// The space keeps the library from acting on {"error":, so that all errors take one path.
			fmt.Fprintf(&e.pending, "data: %s\n", strings.Replace(data, "{", "{ ", 1))
		} else if err != nil {
			return 0, err
		}
	}
	return e.pending.Read(p)
}
