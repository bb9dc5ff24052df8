package browser

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// A Dialer makes, or refuses, each connection that a page asks for.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// serveProxy is the browser's only way to the network, until ctx ends. Deciding
// at the dial covers redirects, workers, sockets and names that change their address.
func serveProxy(ctx context.Context, dial Dialer) (address string, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	forward := &httputil.ReverseProxy{
		Rewrite:      func(*httputil.ProxyRequest) {},
		Transport:    &http.Transport{DialContext: dial, DisableKeepAlives: true},
		ErrorLog:     log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { refuse(w, err) },
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(ctx, w, r, dial)
		} else {
			forward.ServeHTTP(w, r)
		}
	})}
	go server.Serve(listener) //nolint:errcheck // it ends only when it is closed
	context.AfterFunc(ctx, func() { server.Close() })
	return listener.Addr().String(), nil
}

func refuse(w http.ResponseWriter, err error) { http.Error(w, err.Error(), http.StatusBadGateway) }

func tunnel(ctx context.Context, w http.ResponseWriter, r *http.Request, dial Dialer) {
	remote, err := dial(r.Context(), "tcp", r.Host)
	if err != nil {
		refuse(w, err)
		return
	}
	defer remote.Close()
	defer context.AfterFunc(ctx, func() { remote.Close() })()
	local, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer local.Close()
	if _, err := io.WriteString(local, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(remote, buffered)
		remote.Close()
	}()
	_, _ = io.Copy(local, remote)
}

// Only returns a dialer that reaches one host and port, and refuses all others.
func Only(allowed string) Dialer {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != allowed {
			return nil, fmt.Errorf("%s cannot be reached from this page", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}
