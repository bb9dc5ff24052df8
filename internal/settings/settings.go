// Package settings holds what all apps share: settings.toml, the variables of
// the environment and of .env files, and keys in the OS keyring.
package settings

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"agentforge/internal/phrase"
)

// Settings mirrors settings.toml, with defaults filled in. Variables never
// change these fields, so that saving cannot make a passing override
// permanent; the methods take both into account.
type Settings struct {
	DefaultApp string `toml:"default_app" json:"default_app"`
	Theme      string `toml:"theme" json:"theme"`       // system, light or dark
	Language   string `toml:"language" json:"language"` // system, en or zh
	Animations bool   `toml:"animations" json:"animations"`

	Providers map[string]Provider `toml:"providers" json:"providers"`
	// Models gives each role its models, as "provider/model", in the order to try.
	Models       map[string]Fallbacks    `toml:"models" json:"models"`
	ModelOptions map[string]ModelOptions `toml:"model_options" json:"model_options"`

	Requests Requests `toml:"requests" json:"requests"`
	MCP      MCP      `toml:"mcp" json:"mcp"`
	Log      Log      `toml:"log" json:"log"`
	Limits   Limits   `toml:"limits" json:"limits"`
	Lock     Lock     `toml:"lock" json:"lock"`

	vars variables
}

// A Provider adds an endpoint, or changes a built-in one.
type Provider struct {
	// Kind names the built-in provider whose ways this one shares.
	Kind    string            `toml:"kind,omitempty" json:"kind,omitempty"`
	BaseURL string            `toml:"base_url,omitempty" json:"base_url,omitempty"`
	KeyVar  string            `toml:"key_variable,omitempty" json:"key_variable,omitempty"`
	Headers map[string]string `toml:"headers,omitempty" json:"headers,omitempty"`
	// Keyring says that the OS keyring holds a key. Without it the keyring is
	// left alone, because opening it may ask the user for a password.
	Keyring bool `toml:"keyring,omitempty" json:"keyring,omitempty"`
}

// Fallbacks is a list of models. A list of one may be written as a plain string.
type Fallbacks []string

// UnmarshalTOML implements toml.Unmarshaler.
func (f *Fallbacks) UnmarshalTOML(value any) error {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	*f = Fallbacks{}
	for _, item := range items {
		model, ok := item.(string)
		if !ok {
			return errors.New(`write "provider/model", or a list of them`)
		}
		*f = append(*f, model)
	}
	return nil
}

// ModelOptions is what the user knows about one model.
type ModelOptions struct {
	ContextTokens   int    `toml:"context_tokens,omitzero" json:"context_tokens,omitempty"`
	MaxTokens       int    `toml:"max_tokens,omitzero" json:"max_tokens,omitempty"` // the longest reply, whatever an app asks for
	TextProtocol    bool   `toml:"text_protocol,omitempty" json:"text_protocol,omitempty"`
	API             string `toml:"api,omitempty" json:"api,omitempty"` // chat or responses; chosen by name if empty
	ReasoningEffort string `toml:"reasoning_effort,omitempty" json:"reasoning_effort,omitempty"`
	// Prices are US dollars for a million tokens. A price of 0 is free, and nil is unknown.
	InputPrice  *float64 `toml:"input_price" json:"input_price,omitempty"`
	CachedPrice float64  `toml:"cached_price,omitzero" json:"cached_price,omitempty"`
	OutputPrice *float64 `toml:"output_price" json:"output_price,omitempty"`
}

// Requests is the patience shown to a model.
type Requests struct {
	Retries int           `toml:"retries" json:"retries"`   // for each model, after the first attempt
	Timeout time.Duration `toml:"timeout" json:"timeout"`   // the longest silence
	MaxTime time.Duration `toml:"max_time" json:"max_time"` // the longest reply, however steadily it comes
}

// MCP limits tool calls.
type MCP struct {
	Timeout     time.Duration `toml:"timeout" json:"timeout"`
	MaxTime     time.Duration `toml:"max_time" json:"max_time"` // the longest call, whatever progress it reports
	Concurrency int           `toml:"concurrency" json:"concurrency"`
}

// Log sets the level and the rotation of logs. See also [Settings.LogLevel].
type Log struct {
	Level string `toml:"level" json:"level"`
	MaxMB int    `toml:"max_mb" json:"max_mb"`
	Files int    `toml:"files" json:"files"`
}

// Limits caps a day's use of models. Zero is no cap.
type Limits struct {
	DailyTokens int     `toml:"daily_tokens" json:"daily_tokens"`
	DailyCost   float64 `toml:"daily_cost" json:"daily_cost"`
}

// Lock puts the settings, and the other apps, behind one app's guarded role.
// It is off while App is empty.
type Lock struct {
	App  string   `toml:"app,omitempty" json:"app"`
	Role string   `toml:"role,omitempty" json:"role"`
	Open []string `toml:"open,omitempty" json:"open"` // apps that open without the secret
	Chat []string `toml:"chat,omitempty" json:"chat"` // apps that may use a model without it
}

// system is the theme or language that follows the OS.
const system = "system"

// Default returns the settings of a new user, with no variables.
func Default() *Settings {
	return &Settings{
		Theme:        system,
		Language:     system,
		Animations:   true,
		Providers:    map[string]Provider{},
		Models:       map[string]Fallbacks{},
		ModelOptions: map[string]ModelOptions{},
		Requests:     Requests{Retries: 3, Timeout: 5 * time.Minute, MaxTime: 6 * time.Hour},
		MCP:          MCP{Timeout: 30 * time.Second, MaxTime: time.Hour, Concurrency: 10},
		Log:          Log{Level: "info", MaxMB: 10, Files: 5},
	}
}

// LogLevel returns debug, info, warn or error: LOG_LEVEL, or else the file's
// level. Other programs read that variable too, so a strange value is ignored.
func (s *Settings) LogLevel() string {
	switch level := strings.ToLower(s.Getenv("LOG_LEVEL")); level {
	case "debug", "info", "warn", "error":
		return level
	case "warning":
		return "warn"
	}
	return cmp.Or(s.Log.Level, "info")
}

// Lang returns the language that is set, or else the OS's.
func (s *Settings) Lang() *phrase.Language {
	if s.Language != "" && s.Language != system {
		return phrase.In(s.Language)
	}
	first, _, _ := strings.Cut(cmp.Or(s.locale(), osLanguage()), ":")
	return phrase.In(first)
}

// locale reads the POSIX variables in the order that gettext does.
func (s *Settings) locale() string {
	locale := cmp.Or(s.Getenv("LC_ALL"), s.Getenv("LC_MESSAGES"), s.Getenv("LANG"))
	if locale == "C" || locale == "POSIX" {
		return locale
	}
	return cmp.Or(s.Getenv("LANGUAGE"), locale)
}
