package settings

import (
	"errors"
	"strings"

	"github.com/zalando/go-keyring"

	"agentforge/internal/home"
	"agentforge/internal/phrase"
)

// FromKeyring is the [Endpoint.KeyFrom] of a key that the OS keyring holds.
const FromKeyring = "keyring"

const service = "AgentForge"

// Secret reads the OS keyring. A name that it does not hold gives "".
func Secret(name string) (string, error) {
	value, err := keyring.Get(service, name)
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return "", phrase.Errorf("the system keyring cannot be read: %w", err)
	}
	return value, nil
}

// SetSecret writes to the OS keyring. An empty value removes the name.
// For a provider's key, use [SetKey].
func SetSecret(name, value string) error {
	var err error
	if value == "" {
		err = keyring.Delete(service, name)
	} else {
		err = keyring.Set(service, name, value)
	}
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return phrase.Errorf("the system keyring cannot be written: %w", err)
	}
	return nil
}

// SetKey saves a provider's key in the OS keyring and notes in settings.toml
// that it is there. An empty key removes it.
func SetKey(h home.Home, provider, key string) error {
	key = strings.TrimSpace(key)
	if err := SetSecret(provider, key); err != nil {
		return phrase.Errorf("%w; put %s=… in the file .env in %s instead", err, variable(provider, "API_KEY"), h.Config)
	}
	return Update(h, func(s *Settings) {
		p := s.Providers[provider]
		p.Keyring = key != ""
		s.Providers[provider] = p
	})
}

// Key returns an endpoint's key, or "" if it has none.
func (s *Settings) Key(e Endpoint) (string, error) {
	switch e.KeyFrom {
	case "":
		return "", nil
	case FromKeyring:
		return Secret(e.Name)
	}
	return s.Getenv(e.KeyFrom), nil
}

// keySource prefers a variable to the keyring. A named file may come from anywhere,
// so an address in it never gets a key that the user saved in their home.
func (s *Settings) keySource(e Endpoint, inKeyring, namedAddress bool) string {
	for _, name := range e.KeyVars {
		saved := s.vars.inherited(name) == "" && s.vars.named[name] == ""
		if s.Getenv(name) != "" && (!saved || !namedAddress) {
			return name
		}
	}
	if inKeyring && !namedAddress {
		return FromKeyring
	}
	return ""
}
