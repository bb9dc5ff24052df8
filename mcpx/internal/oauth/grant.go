package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"agentforge/internal/phrase"
)

// A grant is the outcome of a sign-in. It names its own token endpoint, so the
// refresh token can only ever go back to where it came from.
type grant struct {
	Access   string           `json:"access"`
	Refresh  string           `json:"refresh,omitempty"`
	Scopes   []string         `json:"scopes,omitempty"`
	Resource string           `json:"resource"`
	TokenURL string           `json:"token_url"`
	ClientID string           `json:"client_id"`
	Secret   string           `json:"secret,omitempty"`
	Style    oauth2.AuthStyle `json:"style"`
}

// refresh trades old's refresh token for a new grant.
func (a *Account) refresh(ctx context.Context, old *grant, c challenge) (*grant, error) {
	if old == nil || old.Refresh == "" || c.stepUp {
		return nil, nil
	}
	// oauth2's own refresh cannot name the resource, which MCP requires.
	request := clientcredentials.Config{
		ClientID: old.ClientID, ClientSecret: old.Secret, TokenURL: old.TokenURL, AuthStyle: old.Style,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {old.Refresh}, "resource": {old.Resource}},
	}
	// Giving up halfway would lose a refresh token that works only once.
	token, err := request.Token(withWeb(context.WithoutCancel(ctx)))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < 500 {
		a.log.Note("the sign-in has expired")
		return nil, nil
	} else if err != nil {
		return nil, phrase.Errorf("its sign-in could not be renewed: %w", err)
	}
	g := *old
	g.Access, g.Refresh = token.AccessToken, token.RefreshToken
	a.save(&g)
	return &g, nil
}

const (
	service = "AgentForge"
	// partSize fits the smallest keyring entry, Windows' 2,560 bytes. A grant
	// is often longer, so it is kept in parts, and a short part is the last.
	partSize = 2000
)

func keyringName(owner, resource string) string {
	sum := sha256.Sum256([]byte(owner + "\x00" + resource))
	return fmt.Sprintf("mcp-%x", sum[:12])
}

func (a *Account) partName(i int) string { return fmt.Sprintf("%s-%d", a.name, i) }

// recall returns the grant in the keyring, if it is not the one just refused.
// Reading only on a refusal spares the users of open servers an unlock prompt.
func (a *Account) recall(_ context.Context, old *grant, _ challenge) (*grant, error) {
	var stored strings.Builder
	for i := 0; stored.Len() == i*partSize; i++ {
		part, _ := keyring.Get(service, a.partName(i)) // no keyring and no entry both mean signing in
		stored.WriteString(part)
	}
	var g grant
	data, _ := base64.StdEncoding.DecodeString(stored.String())
	if complete := json.Unmarshal(data, &g) == nil; complete && (old == nil || g.Access != old.Access) {
		return &g, nil
	}
	return nil, nil
}

func (a *Account) save(g *grant) {
	data, err := json.Marshal(g)
	parts := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, data), partSize))
	for i := 0; i < len(parts) && err == nil; i++ {
		err = keyring.Set(service, a.partName(i), string(parts[i]))
	}
	if err != nil {
		a.log.Note("the sign-in lasts only until the app closes, as the system keyring cannot be written: " + err.Error())
		return
	}
	for i := len(parts); err == nil; i++ {
		err = keyring.Delete(service, a.partName(i)) // the rest of a longer grant
	}
}
