package mcpx

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/internal/phrase"
)

// ErrTimeout is wrapped by the error of a call or a start that ran out of time.
var ErrTimeout = errors.New("did not answer")

// CallOptions are the optional parts of a [Hub.Call].
type CallOptions struct {
	Meta map[string]any // the request's _meta
	// Progress must return quickly. It is never called after Call returns.
	Progress func(done, total float64, message string)
	// Secrets are values in the call that the server's log must not repeat.
	Secrets []string
}

// Call runs a tool. A tool's own failure is a Result with IsError; an error is
// a [*ServerError], or the cause of ctx.
func (h *Hub) Call(ctx context.Context, t Tool, args json.RawMessage, opts CallOptions) (Result, error) {
	s, err := h.server(t.Server)
	if err != nil {
		return Result{}, err
	}
	s.log.hide(opts.Secrets...)
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-ctx.Done():
		return Result{}, context.Cause(ctx)
	}
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	if opts.Progress == nil {
		opts.Progress = func(float64, float64, string) {}
	}
	raw, err := s.request(ctx, opts.Progress, func(k *call) (json.RawMessage, error) {
		meta := &mcp.Meta{ProgressToken: k.token, AdditionalFields: maps.Clone(opts.Meta)}
		params := mcp.CallToolParams{Name: t.Name, Arguments: args, Meta: meta}
		raw, err := verbatim(k.ctx, k.conn.client.CallTool, mcp.CallToolRequest{Params: params})
		if needed, ok := errors.AsType[mcp.URLElicitationRequiredError](err); ok {
			err = k.conn.sendToBrowser(k.ctx, needed.Elicitations)
		}
		return raw, err
	})
	if err != nil {
		return Result{}, err
	}
	return parseResult(raw), nil
}

// request runs send against the server, under the deadline.
func (s *server) request(ctx context.Context, progress progressFunc, send func(*call) (json.RawMessage, error)) (json.RawMessage, error) {
	for retried := false; ; retried = true {
		c, err := s.connect(ctx)
		if err != nil {
			return nil, err
		}
		k := c.begin(ctx, progress)
		raw, err := send(k)
		cause := context.Cause(k.ctx)
		k.finish()
		switch {
		case err == nil:
			return raw, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case errors.Is(cause, ErrTimeout):
			c.stalled.Store(true)
			return nil, s.failure(cause)
		case c.ctx.Err() != nil:
			return nil, s.failure(context.Cause(c.ctx))
		case sessionExpired(err) && !retried:
			c.end(errRestarted) // it has forgotten the session, so it ran nothing
			continue
		case unreachable(err):
			c.end(phrase.Errorf("cannot be reached: %w", plain(err)))
			return nil, s.failure(context.Cause(c.ctx))
		}
		return nil, s.failure(phrase.Errorf("failed: %w", plain(err)))
	}
}

type progressFunc = func(done, total float64, message string)

// A call is one request in flight, with a deadline that progress restarts and
// a limit that it does not. Both stand still while the user is being asked something.
type call struct {
	conn   *conn
	token  string
	isTool bool
	ctx    context.Context
	finish func()

	mu       sync.Mutex
	timer    *time.Timer
	limit    *time.Timer
	left     time.Duration // of the limit, as it was at since
	since    time.Time
	pauses   int
	progress progressFunc // nil for other requests than a tool's, and once finished
}

type callKey struct{}

func (c *conn) begin(ctx context.Context, progress progressFunc) *call {
	k := &call{conn: c, token: rand.Text(), isTool: progress != nil, progress: progress}
	ctx, unlink := within(context.WithValue(ctx, callKey{}, k), c.ctx)
	ctx, expire := context.WithCancelCause(ctx)
	k.ctx = ctx
	k.timer = time.AfterFunc(c.server.timeout, func() { expire(phrase.Errorf("%w within %v", ErrTimeout, c.server.timeout)) })
	maxTime := max(c.server.hub.opts.MaxTime, c.server.timeout+time.Second) // so that silence is named as silence
	k.left, k.since = maxTime, time.Now()
	k.limit = time.AfterFunc(maxTime, func() {
		expire(phrase.Errorf("%w within %v, though it reported progress; if it needs longer, raise mcp.max_time in settings.toml", ErrTimeout, maxTime))
	})
	k.finish = func() {
		c.mu.Lock()
		c.calls = slices.DeleteFunc(c.calls, func(o *call) bool { return o == k })
		c.mu.Unlock()
		k.pause(1)
		k.mu.Lock()
		k.progress = nil
		k.mu.Unlock()
		unlink()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, k)
	return k
}

func (c *conn) running() []*call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.calls)
}

func (k *call) progressed(done, total float64, message string) {
	k.pause(0)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.progress != nil {
		k.progress(done, total, message)
	}
}

// pause adds delta to the reasons for the deadline to stand still. With none
// left, the deadline starts afresh.
func (k *call) pause(delta int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	now := time.Now()
	if k.pauses == 0 {
		k.left -= now.Sub(k.since)
	}
	k.since = now
	if k.pauses += delta; k.pauses > 0 {
		k.timer.Stop()
		k.limit.Stop()
	} else {
		k.limit.Reset(k.left)
		k.timer.Reset(k.conn.server.timeout)
	}
}

// attend prepares to involve the user on the server's behalf. It stops the
// deadlines until done, and returns a context with the values of the call that
// is asking, which ends once no call that could be asking is left.
func (c *conn) attend(ctx context.Context) (_ context.Context, done func()) {
	paused, askers := c.running(), c.askers(ctx)
	for _, k := range paused {
		k.pause(1)
	}
	withdraw := func() {}
	if len(askers) > 0 {
		ctx, withdraw = within(context.WithoutCancel(askers[len(askers)-1].ctx), ctx)
		go func() {
			for _, k := range askers {
				wait(ctx, k.ctx.Done())
			}
			withdraw()
		}()
	}
	return ctx, func() {
		withdraw()
		for _, k := range paused {
			k.pause(-1)
		}
	}
}

// askers returns the calls that a server's question may belong to, oldest
// first. Stdio does not say, so there it is every running tool.
func (c *conn) askers(ctx context.Context) []*call {
	if k, ok := ctx.Value(callKey{}).(*call); ok {
		return []*call{k}
	}
	return slices.DeleteFunc(c.running(), func(k *call) bool { return !k.isTool })
}
