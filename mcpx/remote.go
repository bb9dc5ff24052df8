package mcpx

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
)

// never stands in for mcp-go's own time limits, which progress cannot extend.
const never = 365 * 24 * time.Hour

func (c *conn) openRemote(ctx context.Context, config ServerConfig) error {
	web := &http.Client{CheckRedirect: sameOrigin}
	quiet := slog.New(slog.DiscardHandler)
	var refusal error
	if config.Transport == HTTP {
		t, err := transport.NewStreamableHTTP(config.URL,
			transport.WithHTTPBasicClient(web), transport.WithHTTPHeaders(config.Headers), transport.WithHTTPLogger(quiet),
			transport.WithContinuousListening(), transport.WithContinuousListeningBackoff(time.Second, time.Minute))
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
	t.SetConnectionLostHandler(func(err error) { c.end(fmt.Errorf("closed the connection: %w", err)) })
	if err = c.handshake(ctx, t); err != nil && refusal != nil {
		return fmt.Errorf(`its address answers neither streamable HTTP nor SSE (%w); check "url" and "headers" in mcp.json`, plain(err))
	}
	return err
}

// sameOrigin keeps a redirect from carrying the headers, and any key in them, elsewhere.
func sameOrigin(req *http.Request, via []*http.Request) error {
	if from := via[0].URL; req.URL.Scheme != from.Scheme || !strings.EqualFold(req.URL.Host, from.Host) {
		return fmt.Errorf("it redirects to %s://%s; if you trust that address, put it in mcp.json", req.URL.Scheme, req.URL.Host)
	}
	if len(via) >= 10 {
		return errors.New("it redirects in a circle")
	}
	return nil
}

// sessionExpired reports whether the server turned a request away unread. The
// same answer to an attempt to resume a stream comes after the tool has run.
func sessionExpired(err error) bool {
	return errors.Is(err, transport.ErrSessionTerminated) && !strings.Contains(err.Error(), "resume")
}

func unreachable(err error) bool {
	_, ok := errors.AsType[*net.OpError](err)
	return ok
}
