package mcpx_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/server"
	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"

	"agentforge/internal/phrase"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

func streamable() http.Handler {
	return server.NewStreamableHTTPServer(newFixture(contract.Env{}), server.WithStateful(true))
}

func sse() http.Handler {
	return server.NewSSEServer(newFixture(contract.Env{}), server.WithSSEEndpoint("/mcp"))
}

func remote(t *testing.T, handler http.Handler) (*httptest.Server, mcpx.ServerConfig) {
	t.Helper()
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return web, mcpx.ServerConfig{Name: "fx", Transport: mcpx.HTTP, URL: web.URL + "/mcp"}
}

func TestSSEWorksWhetherOrNotItIsNamed(t *testing.T) {
	t.Parallel()
	for _, transport := range []mcpx.Transport{mcpx.SSE, mcpx.HTTP} {
		web, c := remote(t, sse())
		c.Transport = transport
		h := open(t, mcpx.Options{}, c)
		checkWatch(t, h)
		checkProgressAndCancel(t, h)
		web.CloseClientConnections()
		eventually(t, "the loss is logged", func() bool {
			return strings.Contains(fmt.Sprint(h.Servers(phrase.In(phrase.English))[0].Log), "closed the connection")
		})
		revive(t, h)
	}
}

func TestAStatelessOnlyRemoteServerWorks(t *testing.T) {
	t.Parallel()
	handler := streamable()
	_, c := remote(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") != "2026-07-28" {
			http.Error(w, "unsupported protocol version", http.StatusBadRequest)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	h := open(t, mcpx.Options{}, c)
	checkProgressAndCancel(t, h)
	say(t, h, "grow", "")
	wantText(t, say(t, h, "echo", `{"text":"hi"}`), "hi")
}

func TestARemoteServerThatForgetsItsSessionIsJoinedAgain(t *testing.T) {
	t.Parallel()
	var current atomic.Value
	current.Store(streamable())
	web, c := remote(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().(http.Handler).ServeHTTP(w, r) }))
	h := open(t, mcpx.Options{}, c)
	say(t, h, "count", "")
	current.Store(streamable())
	if got := say(t, h, "count", ""); got != "1" {
		t.Errorf("the new server counted %s calls", got)
	}
	web.Listener.Close()
	web.CloseClientConnections()
	wantError(t, try(t, h, "count", ""), `server "fx" cannot be reached`)
	waitForState(t, h, mcpx.Failed)
}

func TestHeadersGoOnlyWhereTheyWereMeantTo(t *testing.T) {
	t.Parallel()
	elsewhere, _ := remote(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	handler := streamable()
	_, c := remote(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") {
		case "Bearer right":
			handler.ServeHTTP(w, r)
		case "Bearer moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case "Bearer flood":
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"result":"`+strings.Repeat("x", contract.MaxMessage))
		case "Bearer lost":
			http.NotFound(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	c.Headers = map[string]string{"Authorization": "Bearer ${KEY}"}
	for key, want := range map[string]string{
		"right": "<nil>", "wrong": `refused the credentials (401); check "headers"`, "moved": "redirects to another site",
		"flood": "over the limit of 32 MiB", "lost": "neither streamable HTTP nor SSE",
	} {
		h := open(t, mcpx.Options{LookupEnv: func(string) (string, bool) { return key, true }}, c)
		wantText(t, fmt.Sprint(try(t, h, "fx/pid", "")), want)
	}
}

// An issuer is a protected MCP server and its authorization server. It checks
// PKCE and the resource, and its refresh tokens work once.
type issuer struct {
	mcp      http.Handler
	resource string // what it claims to be, if not itself

	mu                         sync.Mutex
	challenge, access, refresh string
	signIns, refreshes         int
}

func (s *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.access != "" && r.Header.Get("Authorization") == "Bearer "+s.access {
		s.mu.Unlock()
		s.mcp.ServeHTTP(w, r)
		return
	}
	defer s.mu.Unlock()
	root := "http://" + r.Host
	reply := func(v map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(v)
	}
	switch r.URL.Path {
	case "/.well-known/oauth-protected-resource/mcp":
		reply(map[string]any{"resource": root + "/mcp" + s.resource, "authorization_servers": []string{root}})
	case "/.well-known/oauth-authorization-server":
		reply(map[string]any{"issuer": root, "authorization_endpoint": root + "/a?tenant=1", "token_endpoint": root + "/t", "registration_endpoint": root + "/r"})
	case "/r":
		reply(map[string]any{"client_id": "host"})
	case "/a":
		s.signIns++
		s.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	case "/t":
		refreshed := r.FormValue("grant_type") == "refresh_token" && r.FormValue("refresh_token") == s.refresh
		proved := r.FormValue("code") == "c" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.challenge
		if !refreshed && !proved || r.FormValue("resource") != root+"/mcp" || r.FormValue("client_id") != "host" {
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		if refreshed {
			s.refreshes++
		}
		s.access, s.refresh = strings.Repeat(rand.Text(), 150), rand.Text() // longer than one keyring entry
		reply(map[string]any{"access_token": s.access, "refresh_token": s.refresh, "token_type": "bearer"})
	default:
		w.WriteHeader(http.StatusUnauthorized)
	}
}

// expire ends the access token, and the refresh token too if revoke is set.
func (s *issuer) expire(revoke bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.access = ""; revoke {
		s.refresh = "revoked"
	}
}

func (s *issuer) want(t *testing.T, signIns, refreshes int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.signIns != signIns || s.refreshes != refreshes {
		t.Errorf("%d sign-ins and %d refreshes, want %d and %d", s.signIns, s.refreshes, signIns, refreshes)
	}
}

// browse plays the browser, in which another page first tries a forged answer.
func browse(_ context.Context, _, address string) error {
	u, _ := url.Parse(address)
	for _, address := range []string{u.Query().Get("redirect_uri") + "?code=forged&state=guess", address} {
		res, err := http.Get(address)
		if err != nil {
			return err
		}
		res.Body.Close()
	}
	return nil
}

func TestSignInIsKeptInTheKeyringAndRefreshed(t *testing.T) {
	keyring.MockInit()
	for _, handler := range []http.Handler{streamable(), sse()} {
		s := &issuer{mcp: handler}
		_, c := remote(t, s)
		opts := mcpx.Options{DataDir: t.TempDir(), Host: mcpx.Host{OpenURL: browse}}
		say(t, open(t, opts, c), "fx/pid", "")
		h := open(t, opts, c)
		say(t, h, "fx/pid", "")
		s.want(t, 1, 0)

		s.expire(false)
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() { wantText(t, fmt.Sprint(try(t, h, "fx/pid", "")), "<nil>") })
		}
		calls.Wait()
		s.want(t, 1, 1)

		s.expire(true)
		say(t, h, "fx/pid", "")
		s.want(t, 2, 1)

		wantError(t, try(t, open(t, mcpx.Options{}, c), "fx/pid", ""), "you need to sign in", "open the app's window")
	}
}

func TestWithoutAKeyringASignInLastsUntilTheAppCloses(t *testing.T) {
	keyring.MockInitWithError(errors.New("no secret service"))
	defer keyring.MockInit()
	s := &issuer{mcp: streamable()}
	_, c := remote(t, s)
	h := open(t, mcpx.Options{Host: mcpx.Host{OpenURL: browse}}, c)
	if err := errors.Join(try(t, h, "fx/pid", ""), h.Restart(t.Context(), "fx")); err != nil {
		t.Fatal(err)
	}
	s.want(t, 1, 0)
	wantText(t, fmt.Sprint(h.Servers(phrase.In(phrase.English))[0].Log), "lasts only until the app closes")
}

func TestNoTokenIsSoughtForAnotherResource(t *testing.T) {
	s := &issuer{mcp: streamable(), resource: "-other"}
	_, c := remote(t, s)
	wantError(t, try(t, open(t, mcpx.Options{Host: mcpx.Host{OpenURL: browse}}, c), "fx/pid", ""), "meant for another server")
	s.want(t, 0, 0)
}
