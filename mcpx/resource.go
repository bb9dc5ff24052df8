package mcpx

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/internal/phrase"
)

// pollEvery is how often a watched resource is read if its server offers no subscription.
const pollEvery = 15 * time.Second

// A Resource is something that a server lists for reading.
type Resource struct {
	Server      string `json:"server"`
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MIME        string `json:"mime,omitempty"`

	meta *mcp.Meta
}

// Resources lists a server's resources, starting it if need be.
func (h *Hub) Resources(ctx context.Context, server string) ([]Resource, error) {
	s, err := h.server(server)
	if err != nil {
		return nil, err
	}
	var all []Resource
	_, err = s.request(ctx, nil, func(k *call) (json.RawMessage, error) {
		if k.conn.client.GetServerCapabilities().Resources == nil {
			return nil, nil
		}
		res, err := k.conn.client.ListResources(k.ctx, mcp.ListResourcesRequest{})
		if err != nil {
			return nil, err
		}
		for _, r := range res.Resources {
			all = append(all, Resource{Server: server, URI: r.URI, Name: r.Name, Description: r.Description, MIME: r.MIMEType, meta: r.Meta})
		}
		return nil, nil
	})
	return all, err
}

// Read returns the MCP result of reading a resource.
func (h *Hub) Read(ctx context.Context, server, uri string) (json.RawMessage, error) {
	s, err := h.server(server)
	if err != nil {
		return nil, err
	}
	return s.read(ctx, uri)
}

// ReadText returns a resource as words.
func (h *Hub) ReadText(ctx context.Context, server, uri string) (string, error) {
	raw, err := h.Read(ctx, server, uri)
	texts, _ := readContent(field[json.RawMessage](raw, "contents"))
	return strings.Join(texts, "\n"), err
}

func (s *server) read(ctx context.Context, uri string) (json.RawMessage, error) {
	return s.request(ctx, nil, func(k *call) (json.RawMessage, error) {
		return verbatim(k.ctx, k.conn.client.ReadResource, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	})
}

// Watch calls deliver with a resource's text now and after each update, until
// ctx or the hub ends. When the server is lost it delivers the error, restarts
// the server and carries on.
func (h *Hub) Watch(ctx context.Context, uri string, deliver func(text string, err error)) {
	h.persist(ctx, func(ctx context.Context) {
		s, err := h.owner(ctx, uri)
		if err == nil {
			err = s.watch(ctx, uri, deliver)
		}
		if ctx.Err() == nil && !errors.Is(err, errRestarted) && !errors.Is(err, errClosed) {
			deliver("", err)
		}
	})
}

// owner returns the server named like the URI's scheme, or else the first that can read it.
func (h *Hub) owner(ctx context.Context, uri string) (*server, error) {
	servers := h.enabled()
	scheme, _, _ := strings.Cut(uri, ":")
	if i := slices.IndexFunc(servers, func(s *server) bool { return s.config.Name == scheme }); i >= 0 {
		return servers[i], nil
	}
	errs := []error{phrase.Errorf("no server has the resource %s", uri)}
	for _, s := range servers {
		_, err := s.read(ctx, uri)
		if err == nil {
			return s, nil
		}
		errs = append(errs, err)
	}
	return nil, errors.Join(errs...)
}

// watch follows a resource through one run of the server.
func (s *server) watch(ctx context.Context, uri string, deliver func(string, error)) error {
	updated := make(chan struct{}, 1) // updates that come during a read merge into one
	s.mu.Lock()
	s.watchers[updated] = uri
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, updated)
	}()
	c, err := s.reconnect(ctx)
	if err != nil {
		return err
	}
	var poll <-chan time.Time
	if !c.subscribe(ctx, uri) {
		poll = time.Tick(pollEvery)
	}
	for {
		text, err := s.hub.ReadText(ctx, s.config.Name, uri)
		if err != nil {
			return err
		}
		deliver(text, nil)
		select {
		case <-updated:
		case <-poll:
		case <-c.ctx.Done():
			return s.failure(context.Cause(c.ctx))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// subscribe reports whether the server will announce changes to uri, which it
// then does for the rest of the run.
func (c *conn) subscribe(ctx context.Context, uri string) bool {
	if r := c.client.GetServerCapabilities().Resources; r == nil || !r.Subscribe {
		return false
	}
	if !c.stateless() {
		k := c.begin(ctx, nil)
		defer k.finish()
		return c.client.Subscribe(k.ctx, mcp.SubscribeRequest{Params: mcp.SubscribeParams{URI: uri}}) == nil //nolint:staticcheck // right for this protocol version
	}
	c.mu.Lock()
	if !slices.Contains(c.subscribed, uri) {
		c.subscribed = append(c.subscribed, uri)
	}
	c.mu.Unlock()
	c.listen()
	return true
}

func (s *server) wake(concerns func(uri string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for updated, uri := range s.watchers {
		if concerns(uri) {
			select {
			case updated <- struct{}{}:
			default:
			}
		}
	}
}
