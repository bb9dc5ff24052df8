package mcpx

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/internal/phrase"
	"agentforge/internal/release"
)

// A conn is one run of a server.
type conn struct {
	server  *server
	ctx     context.Context // its cause says why the run ended
	end     context.CancelCauseFunc
	settled chan struct{} // closed once the start has succeeded or failed
	gone    chan struct{} // closed once everything is released

	// Set during the start, and only read once it has settled.
	client  *client.Client
	cleanup []func()
	key     string // the catalog's key as the run began

	stalled atomic.Bool // a call timed out, and nothing has shown the server to be alive since
	stale   atomic.Bool // the server has announced a change to its lists
	listing chan struct{}
	form    atomic.Value // the json.RawMessage of the last elicitation schema; see noteForm

	mu         sync.Mutex
	calls      []*call // running, oldest first
	subscribed []string
	unlisten   func()
}

func newConn(s *server) *conn {
	c := &conn{server: s, settled: make(chan struct{}), gone: make(chan struct{}), listing: make(chan struct{}, 1)}
	c.ctx, c.end = context.WithCancelCause(s.hub.ctx)
	return c
}

// start opens the transport, shakes hands and learns what the server offers.
func (c *conn) start() error {
	k := c.begin(c.ctx, nil)
	defer k.finish()
	c.key = c.server.catalogKey()
	err := c.open(k.ctx)
	if err == nil {
		c.listen()
		c.stale.Store(true)
		err = c.refresh(k.ctx)
	}
	switch cause := context.Cause(k.ctx); {
	case err == nil:
		return nil
	case errors.Is(cause, ErrTimeout):
		return phrase.Errorf(`%w while starting; if it needs longer, raise its "timeout" in mcp.json`, cause)
	case cause != nil:
		return cause
	}
	return phrase.Errorf("could not start: %w", plain(err))
}

func (c *conn) release() {
	for _, f := range slices.Backward(c.cleanup) {
		f()
	}
}

// handshake makes t the connection's transport.
//
// It tries initialize before server/discover, the reverse of mcp-go's order:
// older servers may exit or hang on a first message that they do not know,
// while newer ones either accept initialize or refuse it cleanly.
func (c *conn) handshake(ctx context.Context, t transport.Interface) error {
	c.client = client.NewClient(tapped(t), c.offers(t)...)
	c.client.OnNotification(c.notified)
	c.cleanup = append(c.cleanup, func() { t.Close() })
	// The transport lives as long as the run, but must not outlast a start that hangs.
	life, abort := context.WithCancel(c.ctx)
	defer context.AfterFunc(ctx, abort)()
	if err := c.client.Start(life); err != nil {
		return err
	}
	var req mcp.InitializeRequest
	req.Params.ClientInfo = mcp.Implementation{Name: "agentforge", Title: "AgentForge", Version: release.Version()}
	req.Params.ProtocolVersion = mcp.LATEST_LEGACY_PROTOCOL_VERSION
	_, err := c.client.Initialize(ctx, req)
	if answered(err) || errors.Is(err, transport.ErrLegacySSEServer) {
		req.Params.ProtocolVersion = mcp.LATEST_PROTOCOL_VERSION
		if _, newer := c.client.Initialize(ctx, req); newer == nil {
			return nil
		}
	}
	return err
}

func (c *conn) stateless() bool { return mcp.IsModernProtocol(c.client.ProtocolVersion()) }

// listen asks a stateless server for the notifications that older ones send unasked.
func (c *conn) listen() {
	if !c.stateless() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unlisten != nil {
		c.unlisten()
	}
	ctx, cancel := context.WithCancel(c.ctx)
	c.unlisten = cancel
	filter := mcp.SubscriptionFilter{ToolsListChanged: true, PromptsListChanged: true, ResourceSubscriptions: slices.Clone(c.subscribed)}
	c.server.hub.spawn(func() {
		c.server.hub.persist(ctx, func(ctx context.Context) {
			if err := c.client.Listen(ctx, filter); err == nil || answered(err) {
				<-ctx.Done() // it has nothing to announce
			}
		})
	})
}

// probe ends the run if the server no longer answers at all, so that the next
// call gets a fresh one. A server with other calls running is given the benefit.
func (c *conn) probe(ctx context.Context) {
	if len(c.running()) > 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, min(c.server.timeout, 3*time.Second))
	defer cancel()
	var err error
	if c.stateless() {
		_, err = c.client.Discover(limited, mcp.DiscoverRequest{})
	} else {
		err = c.client.Ping(limited) //nolint:staticcheck // right for this protocol version
	}
	if err == nil || answered(err) {
		c.stalled.Store(false)
	} else if ctx.Err() == nil {
		c.end(errors.New("stopped answering"))
	}
}

// notified runs in the transport's read loop, so it must not wait for the server.
func (c *conn) notified(n mcp.JSONRPCNotification) {
	field := n.Params.AdditionalFields
	switch n.Method {
	case string(mcp.MethodNotificationProgress):
		done, _ := field["progress"].(float64)
		total, _ := field["total"].(float64)
		message, _ := field["message"].(string)
		token, _ := field["progressToken"].(string)
		for _, k := range c.running() {
			if k.token == token {
				k.progressed(done, total, message)
			}
		}
	case mcp.MethodNotificationToolsListChanged, mcp.MethodNotificationPromptsListChanged:
		if !c.stale.Swap(true) {
			c.server.hub.spawn(func() { c.catchUp(c.ctx) })
		}
	case mcp.MethodNotificationResourceUpdated:
		uri, _ := field["uri"].(string)
		c.server.wake(func(watched string) bool { return watched == uri })
	case mcp.MethodNotificationSubscriptionsAcknowledged:
		c.server.wake(func(string) bool { return true }) // a change may have come before the stream opened
	case "notifications/message":
		text, ok := field["data"].(string)
		if !ok {
			data, _ := json.Marshal(field["data"]) // it came from JSON
			text = string(data)
		}
		c.server.log.said(fmt.Sprintf("%v: %s", field["level"], text))
	}
}

// answered reports whether err came from the server rather than from the way to it.
func answered(err error) bool {
	_, lost := errors.AsType[*transport.Error](err)
	return err != nil && !lost
}
