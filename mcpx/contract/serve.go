package contract

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// MaxMessage is the size of the largest MCP message that either side reads.
const MaxMessage = 32 << 20

// drainTime is how long requests may run on after the input has ended, so
// that a script which pipes in a few lines still gets its answers.
const drainTime = 5 * time.Second

// Serve speaks MCP as on stdio until in ends or ctx does. Handlers see the
// values of ctx. Unlike mcp-go's stdio server, which has one session for the
// whole process, it can serve many connections at once. The caller closes the
// connection afterwards, which ends a read or write that is still blocked.
func Serve(ctx context.Context, s *server.MCPServer, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := &peer{server: s, outbox: make(chan any), gone: make(chan struct{}), pending: map[string]chan message{}}
	p.session = server.NewInProcessSessionWithHandlers(rand.Text(), p, p, p)
	if err := s.RegisterSession(ctx, p.session); err != nil {
		return err
	}
	defer s.UnregisterSession(ctx, p.session.SessionID())
	ctx = s.WithContext(ctx, p.session)

	read, written := make(chan error, 1), make(chan error, 1)
	go func() { written <- p.write(ctx, out) }()
	go func() {
		read <- p.read(ctx, in)
		close(p.gone)
		late := time.AfterFunc(drainTime, stop)
		defer late.Stop()
		p.running.Wait()
		p.send(ctx, nil)
	}()
	var err error
	select {
	case err = <-written:
	case <-ctx.Done():
	}
	select {
	case <-p.gone:
		return <-read // a client that has hung up cannot be written to, which is no fault
	default:
		return err
	}
}

// A peer is one connected client.
type peer struct {
	server     *server.MCPServer
	session    *server.InProcessSession
	outbox     chan any      // nil ends the writer
	gone       chan struct{} // closed when the input ends
	running    sync.WaitGroup
	subscribed sync.Map // URIs

	mu      sync.Mutex
	pending map[string]chan message // the server's own requests, by id
}

// A message is as much of any JSON-RPC message as routing needs.
type message struct {
	ID     mcp.RequestId `json:"id"`
	Method mcp.MCPMethod `json:"method"`
	Params struct {
		URI string `json:"uri"`
	} `json:"params"`
	Result json.RawMessage          `json:"result"`
	Error  *mcp.JSONRPCErrorDetails `json:"error"`
}

func (p *peer) read(ctx context.Context, in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, MaxMessage)
	for lines.Scan() && ctx.Err() == nil {
		if len(lines.Bytes()) > 0 {
			p.route(ctx, []byte(lines.Text()))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the client sent a message over the limit of %d MiB", MaxMessage>>20)
	}
	return lines.Err()
}

func (p *peer) route(ctx context.Context, line []byte) {
	var m message
	err := json.Unmarshal(line, &m)
	switch m.Method {
	case mcp.MethodResourcesSubscribe:
		p.subscribed.Store(m.Params.URI, true)
	case mcp.MethodResourcesUnsubscribe:
		p.subscribed.Delete(m.Params.URI)
	}
	switch {
	case err == nil && (m.Result != nil || m.Error != nil):
		p.answered(m)
	case m.Method == mcp.MethodServerDiscover:
		// This sends a client to the handshake of 2025-11-25, the last version
		// in which a handler can ask for roots or input and wait for them.
		p.send(ctx, mcp.NewJSONRPCError(m.ID, mcp.METHOD_NOT_FOUND, "use initialize", nil))
	case m.ID.IsNil() || m.Method == mcp.MethodInitialize:
		p.handle(ctx, m.ID, line) // later messages depend on these
	default:
		p.running.Go(func() { p.handle(ctx, m.ID, line) })
	}
}

func (p *peer) handle(ctx context.Context, id mcp.RequestId, line []byte) {
	defer func() {
		if v := recover(); v != nil {
			p.send(ctx, mcp.NewJSONRPCError(id, mcp.INTERNAL_ERROR, fmt.Sprint("internal error: ", v), nil))
		}
	}()
	if response := p.server.HandleMessage(ctx, line); response != nil {
		p.send(ctx, response)
	}
}

func (p *peer) send(ctx context.Context, m any) {
	select {
	case p.outbox <- m:
	case <-ctx.Done():
	}
}

func (p *peer) write(ctx context.Context, out io.Writer) error {
	enc, notes := json.NewEncoder(out), p.session.ClientNotifications()
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case n := <-notes:
			err = p.notify(enc, n)
		case m := <-p.outbox:
			// What a handler announced goes out before its result.
			for err == nil && len(notes) > 0 {
				err = p.notify(enc, <-notes)
			}
			if err != nil || m == nil {
				return err
			}
			err = enc.Encode(m)
		}
		if err != nil {
			return err
		}
	}
}

func (p *peer) notify(enc *json.Encoder, n mcp.JSONRPCNotification) error {
	if n.Method == mcp.MethodNotificationResourceUpdated {
		uri, _ := n.Params.AdditionalFields["uri"].(string)
		if _, ok := p.subscribed.Load(uri); !ok {
			return nil
		}
	}
	return enc.Encode(n)
}
