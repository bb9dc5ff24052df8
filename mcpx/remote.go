package mcpx

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"agentforge/internal/phrase"
	"agentforge/mcpx/internal/oauth"
)

// never stands in for mcp-go's own time limits, which progress cannot extend.
const never = 365 * 24 * time.Hour

func (c *conn) openRemote(ctx context.Context, config ServerConfig) error {
	web := c.web(config)
	quiet := slog.New(slog.DiscardHandler)
	var refusal error
	if config.Transport == HTTP {
		t, err := transport.NewStreamableHTTP(config.URL,
			transport.WithHTTPBasicClient(web), transport.WithHTTPHeaders(config.Headers), transport.WithHTTPLogger(quiet),
			transport.WithContinuousListening(), transport.WithContinuousListeningBackoff(time.Second, time.Minute)) //nolint:staticcheck // servers before 2026-07-28 notify this way
		if err != nil {
			return err
		}
		if refusal = c.handshake(ctx, t); !errors.Is(refusal, transport.ErrLegacySSEServer) {
			return refusal
		}
	}
	t, err := transport.NewSSE(config.URL,
		transport.WithHTTPClient(web), transport.WithHeaders(config.Headers), transport.WithSSELogger(quiet),
		transport.WithEndpointTimeout(never), transport.WithResponseTimeout(never))
	if err != nil {
		return err
	}
	t.SetConnectionLostHandler(func(err error) { c.end(phrase.Errorf("closed the connection: %w", plain(err))) })
	if err = c.handshake(ctx, t); err != nil && refusal != nil {
		return phrase.Errorf(`its address answers neither streamable HTTP nor SSE (%w); check "url" and "headers" in mcp.json`, plain(err))
	}
	return err
}

// web returns the client for a remote server. It signs the user in when the
// server asks, unless mcp.json already says how to authorize.
func (c *conn) web(config ServerConfig) *http.Client {
	web := &http.Client{CheckRedirect: oauth.SameOrigin}
	for name := range config.Headers {
		if strings.EqualFold(name, "Authorization") {
			return web
		}
	}
	s := c.server
	if !s.account.Serves(config.URL) {
		s.account = oauth.NewAccount(s.hub.opts.DataDir, config.URL, config.OAuth, oauth.Log{Note: s.log.note, Hide: s.log.hide})
	}
	web.Transport = &oauth.Transport{
		Account: s.account, Base: http.DefaultTransport, Open: c.openURL,
		Attend: func(req *http.Request) (context.Context, func()) {
			// A stream that reconnects in the background must not open a browser.
			// Only SSE's first one, which has no protocol version yet, is waited for.
			opening := req.Method == http.MethodGet && req.Header.Get(transport.HeaderKeyProtocolVersion) == ""
			if req.Context().Value(callKey{}) == nil && (!opening || len(c.running()) == 0) {
				return nil, nil
			}
			return c.attend(req.Context())
		},
	}
	return web
}

// sessionExpired reports whether the server turned a request away unread. The
// same answer to an attempt to resume a stream comes after the tool has run.
func sessionExpired(err error) bool {
	return errors.Is(err, transport.ErrSessionTerminated) && !strings.Contains(err.Error(), "resume")
}

// unreachable reports whether the network failed, as opposed to the request.
func unreachable(err error) bool {
	_, ok := errors.AsType[*net.OpError](err)
	return ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
