package oauth

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"agentforge/internal/phrase"
)

// signInTime is how long the user has in the browser.
const signInTime = 5 * time.Minute

//go:embed done.html
var donePage []byte

// signIn has the user approve the host in the browser, if anyone is waiting for req.
func (t *Transport) signIn(req *http.Request, old *grant, c challenge) (*grant, error) {
	if c.stepUp && old != nil {
		if c.scopes = union(old.Scopes, c.scopes); slices.Equal(c.scopes, old.Scopes) {
			return nil, nil // the user has been asked for all this already
		}
	}
	ctx, done := t.Attend(req)
	if ctx == nil {
		return nil, ErrSignIn
	}
	defer done()
	ctx, cancel := context.WithTimeoutCause(ctx, signInTime, errors.New("the browser did not come back in time"))
	defer cancel()
	g, err := t.authorize(ctx, c)
	if err != nil {
		return nil, phrase.Errorf("%w, and that did not work: %s", ErrSignIn, err.Error())
	}
	t.Account.save(g)
	return g, nil
}

func (t *Transport) authorize(ctx context.Context, c challenge) (*grant, error) {
	client := t.Account.client
	resource, auth, err := discover(ctx, t.Account.resource, c)
	if err != nil {
		return nil, err
	}
	back, err := listen(client.CallbackPort)
	if err != nil {
		return nil, err
	}
	defer back.server.Close()
	config := &oauth2.Config{RedirectURL: back.url, Scopes: chooseScopes(c, client, resource, auth)}
	if err := identify(ctx, config, client, auth); err != nil {
		return nil, err
	}
	verifier, audience := oauth2.GenerateVerifier(), oauth2.SetAuthURLParam("resource", resource.Resource)
	if err := t.Open(ctx, config.AuthCodeURL(back.state, oauth2.S256ChallengeOption(verifier), audience)); err != nil {
		return nil, err
	}
	code, err := back.code(ctx, auth)
	if err != nil {
		return nil, err
	}
	token, err := config.Exchange(withWeb(ctx), code, oauth2.VerifierOption(verifier), audience)
	if err != nil {
		return nil, err
	}
	return &grant{
		Access: token.AccessToken, Refresh: token.RefreshToken, Scopes: config.Scopes, Resource: resource.Resource,
		TokenURL: auth.TokenURL, ClientID: config.ClientID, Secret: config.ClientSecret, Style: config.Endpoint.AuthStyle,
	}, nil
}

// chooseScopes asks for what the refusal or mcp.json names, or else for all
// that the server lists.
func chooseScopes(c challenge, client Client, resource resourceMetadata, auth authority) []string {
	scopes := union(c.scopes, client.Scopes)
	if len(scopes) == 0 {
		scopes = resource.Scopes
	}
	if len(scopes) > 0 && slices.Contains(auth.Scopes, "offline_access") {
		return union(scopes, []string{"offline_access"}) // or there may be no refresh token
	}
	return union(scopes)
}

// identify fills in who the host is: the client in mcp.json, a metadata
// document, or a new registration, in that order.
func identify(ctx context.Context, config *oauth2.Config, client Client, auth authority) error {
	// RFC 8414 makes Basic the method of a server that names none.
	methods := []string{"client_secret_basic"}
	if len(auth.AuthMethods) > 0 {
		methods = auth.AuthMethods
	}
	switch {
	case client.ID != "":
		config.ClientID, config.ClientSecret = client.ID, client.Secret
	case client.MetadataURL != "" && auth.TakesMetadataURL:
		config.ClientID = client.MetadataURL
	case auth.RegisterURL != "":
		r, err := register(ctx, config.RedirectURL, auth)
		if err != nil {
			return phrase.Errorf(`registering failed (%w); if the service gave you a client ID, add "oauth": {"clientId": "..."} to mcp.json`, err)
		}
		config.ClientID, config.ClientSecret, methods = r.ID, r.Secret, []string{cmp.Or(r.Method, methods[0])}
	default:
		return errors.New(`the service does not register apps by itself; get a client ID from it and add "oauth": {"clientId": "..."} to mcp.json`)
	}
	config.Endpoint = oauth2.Endpoint{AuthURL: auth.AuthURL, TokenURL: auth.TokenURL, AuthStyle: oauth2.AuthStyleInParams}
	if config.ClientSecret != "" && slices.Contains(methods, "client_secret_basic") {
		config.Endpoint.AuthStyle = oauth2.AuthStyleInHeader
	}
	return nil
}

type registration struct {
	ID     string `json:"client_id"`
	Secret string `json:"client_secret"`
	Method string `json:"token_endpoint_auth_method"`
}

func register(ctx context.Context, redirectURL string, auth authority) (registration, error) {
	r := registration{Method: "none"}
	for _, method := range []string{"client_secret_post", "client_secret_basic", "none"} { // the last is best
		if slices.Contains(auth.AuthMethods, method) {
			r.Method = method
		}
	}
	body, err := json.Marshal(map[string]any{
		"client_name": "AgentForge", "application_type": "native", "redirect_uris": []string{redirectURL},
		"grant_types": []string{"authorization_code", "refresh_token"}, "response_types": []string{"code"},
		"token_endpoint_auth_method": r.Method,
	})
	if err == nil {
		err = exchange(ctx, http.MethodPost, auth.RegisterURL, bytes.NewReader(body), &r)
	}
	return r, err
}

// A callback is where the browser comes back to.
type callback struct {
	url, state string
	server     *http.Server
	answer     chan url.Values
}

func listen(port int) (*callback, error) {
	l, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	b := &callback{url: fmt.Sprintf("http://%s/callback", l.Addr()), state: rand.Text(), answer: make(chan url.Values, 1)}
	b.server = &http.Server{Handler: b, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = b.server.Serve(l) }() // until it is closed
	return b, nil
}

// ServeHTTP ignores a request without the state, as any page could send one.
func (b *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("state") != b.state {
		http.NotFound(w, r)
		return
	}
	// The page goes out first, as the answer leads to this server being closed.
	http.ServeContent(w, r, "done.html", time.Time{}, bytes.NewReader(donePage))
	_ = http.NewResponseController(w).Flush()
	select {
	case b.answer <- r.URL.Query():
	default:
	}
}

func (b *callback) code(ctx context.Context, auth authority) (string, error) {
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case q := <-b.answer:
		if iss := q.Get("iss"); auth.Issuer != "" && iss != auth.Issuer && (iss != "" || auth.NamesItself) {
			return "", phrase.Errorf("the answer came from %q rather than %s", iss, auth.Issuer)
		}
		if q.Get("code") == "" {
			return "", phrase.Errorf("the service answered %q", cmp.Or(q.Get("error_description"), q.Get("error")))
		}
		return q.Get("code"), nil
	}
}
