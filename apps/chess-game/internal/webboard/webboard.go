// Package webboard serves the board as an ordinary web page, for MCP hosts that
// cannot show an MCP App. It listens on loopback only, and answers only under a
// random path, which is all that keeps other local programs and pages out.
package webboard

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxRequest = 16 << 10
	policy     = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'"
)

// A CallFunc runs one of the tools that the page may use.
type CallFunc func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)

// A Site is the page, being served.
type Site struct {
	URL    string
	server *http.Server
}

// Start serves page, and takes its tool calls at "call" beside it.
func Start(page string, call CallFunc) (*Site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	host, secret := listener.Addr().String(), rand.Text()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page) // fails only if the browser has gone
	})
	routes.Handle("POST /call", call)
	server := &http.Server{Handler: guard(host, secret, routes), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it returns only when closed
	return &Site{URL: "http://" + host + "/" + secret + "/", server: server}, nil
}

// Close stops serving.
func (s *Site) Close() error { return s.server.Close() }

// guard also checks the Host header, so that a name which resolves to loopback
// gains a web page nothing.
func guard(host, secret string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, _, under := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if r.Host != host || !under || subtle.ConstantTimeCompare([]byte(first), []byte(secret)) != 1 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// A host may frame the page in a sandbox, which makes its own calls cross-origin.
		w.Header().Set("Access-Control-Allow-Origin", "null")
		http.StripPrefix("/"+secret, next).ServeHTTP(w, r)
	})
}

func (call CallFunc) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request mcp.CallToolRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request.Params); err != nil {
		http.Error(w, "send {name, arguments} as JSON, in at most 16 KiB", http.StatusBadRequest)
		return
	}
	result, err := call(r.Context(), request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // fails only if the browser has gone
}
