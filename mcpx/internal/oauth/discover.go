package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"agentforge/internal/phrase"
)

// resourceMetadata is how a server describes its protection (RFC 9728).
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// An authority is an authorization server's description of itself (RFC 8414).
type authority struct {
	Issuer           string   `json:"issuer"`
	AuthURL          string   `json:"authorization_endpoint"`
	TokenURL         string   `json:"token_endpoint"`
	RegisterURL      string   `json:"registration_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	AuthMethods      []string `json:"token_endpoint_auth_methods_supported"`
	ChallengeMethods []string `json:"code_challenge_methods_supported"`
	TakesMetadataURL bool     `json:"client_id_metadata_document_supported"`
	NamesItself      bool     `json:"authorization_response_iss_parameter_supported"`
}

// discover finds who issues tokens for the server at address.
func discover(ctx context.Context, address string, c challenge) (resourceMetadata, authority, error) {
	var resource resourceMetadata
	server, err := url.Parse(address)
	if err != nil {
		return resource, authority{}, err
	}
	const wellKnown = "/.well-known/oauth-protected-resource"
	path := strings.TrimSuffix(server.EscapedPath(), "/")
	fetchFirst(ctx, server, &resource, c.metadataURL, origin(server)+wellKnown+path, origin(server)+wellKnown)
	resource.Resource = cmp.Or(resource.Resource, origin(server)+path)
	if !covers(resource.Resource, server) {
		return resource, authority{}, phrase.Errorf("it asks for a token that is meant for another server, %s", resource.Resource)
	}
	// Before 2025-06-18 a server was its own authority.
	auth, err := describe(ctx, server, append(resource.Issuers, origin(server))[0])
	return resource, auth, err
}

func describe(ctx context.Context, server *url.URL, issuer string) (authority, error) {
	var auth authority
	u, err := url.Parse(issuer)
	if err != nil {
		return auth, err
	}
	root, path := origin(u), strings.TrimSuffix(u.EscapedPath(), "/")
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	if !fetchFirst(ctx, server, &auth, root+oauth+path, root+openID+path, root+path+openID) {
		auth = authority{AuthURL: root + "/authorize", TokenURL: root + "/token", RegisterURL: root + "/register"}
	}
	if auth.Issuer != "" && !strings.HasPrefix(auth.Issuer+"/", root+"/") {
		return auth, phrase.Errorf("its authorization server %s claims to be %s", root, auth.Issuer)
	}
	if len(auth.ChallengeMethods) > 0 && !slices.Contains(auth.ChallengeMethods, "S256") {
		return auth, errors.New("its authorization server does not support PKCE with S256")
	}
	for _, endpoint := range []string{auth.AuthURL, auth.TokenURL, cmp.Or(auth.RegisterURL, auth.TokenURL)} {
		if !trusted(server, endpoint) {
			return auth, phrase.Errorf("its authorization server uses %q, which is not an https address", endpoint)
		}
	}
	return auth, nil
}

func origin(u *url.URL) string { return u.Scheme + "://" + strings.ToLower(u.Host) }

// covers reports whether resource names server, or a folder above it.
func covers(resource string, server *url.URL) bool {
	u, err := url.Parse(resource)
	return err == nil && origin(u) == origin(server) && strings.HasPrefix(server.Path+"/", strings.TrimSuffix(u.Path, "/")+"/")
}

// trusted reports whether server may direct the host to address. A remote
// server may not direct it to this computer, nor to any plain connection.
func trusted(server *url.URL, address string) bool {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "":
		return false
	case isLoopback(u):
		return isLoopback(server) && (u.Scheme == "http" || u.Scheme == "https")
	}
	return u.Scheme == "https" || origin(u) == origin(server)
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

// fetchFirst decodes the first of the addresses that holds JSON.
func fetchFirst(ctx context.Context, server *url.URL, into any, addresses ...string) bool {
	return slices.ContainsFunc(slices.Compact(addresses), func(address string) bool {
		return trusted(server, address) && exchange(ctx, http.MethodGet, address, nil, into) == nil
	})
}

func exchange(ctx context.Context, method, address string, body io.Reader, into any) error {
	req, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "application/json")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	res, err := web().Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode/100 != 2 {
		return errors.New(res.Status)
	}
	return json.NewDecoder(io.LimitReader(res.Body, 1<<20)).Decode(into)
}

// web returns a client that a redirect cannot lead away with a code or a secret.
func web() *http.Client {
	return &http.Client{Timeout: 30 * time.Second, CheckRedirect: SameOrigin}
}

func withWeb(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, web())
}

// SameOrigin is a redirect policy that keeps a request, and any key in it, at
// the origin it was meant for.
func SameOrigin(req *http.Request, via []*http.Request) error {
	if origin(req.URL) != origin(via[0].URL) {
		return phrase.Errorf("it redirects to another site, %s", origin(req.URL))
	}
	if len(via) >= 10 {
		return errors.New("it redirects in a circle")
	}
	return nil
}
