package guard

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"agentforge/apps/game-time-manager/internal/service"
)

// These keep one account from using up the guard's files or memory, which would stop it for all.
const (
	mostConnections = 32
	longestMessage  = 256 << 10
)

// Accept serves each client of a local socket, until the listener is closed.
func (g *Guard) Accept(ctx context.Context, listener net.Listener) {
	var serving sync.WaitGroup
	defer serving.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			g.config.Log.Warn("cannot accept a client", "err", err)
			time.Sleep(tickEvery)
			continue
		}
		serving.Go(func() {
			defer conn.Close()
			account, err := service.Caller(conn)
			if err == nil {
				err = g.Serve(ctx, conn, account)
			}
			if err != nil {
				g.config.Log.Debug("a client was dropped", "err", err)
			}
		})
	}
}

// shortLines fails once a line grows past longestMessage.
type shortLines struct {
	io.Reader
	length int
}

func (r *shortLines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for _, b := range p[:n] {
		if r.length++; b == '\n' {
			r.length = 0
		} else if r.length > longestMessage {
			return 0, errors.New("a message to the guard can be at most 256 KiB")
		}
	}
	return n, err
}
