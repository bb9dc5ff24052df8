package settings

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gofrs/flock"

	"agentforge/internal/atomicfile"
	"agentforge/internal/home"
	"agentforge/internal/phrase"
	"agentforge/internal/textfile"
	"agentforge/internal/tomlfile"
)

// Load reads settings.toml, the .env files and the environment. Any of them may be missing.
func Load(h home.Home) (*Settings, error) {
	s, _, err := load(h)
	return s, err
}

func load(h home.Home) (*Settings, []byte, error) {
	vars, err := readVariables(h)
	if err != nil {
		return nil, nil, err
	}
	data, err := textfile.Read(h.Settings(), textfile.MaxConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	s, err := parse(h.Settings(), data)
	if err != nil {
		return nil, nil, err
	}
	s.vars = vars
	return s, data, nil
}

func parse(name string, data []byte) (*Settings, error) {
	s := Default()
	file, err := tomlfile.Decode(name, data, s)
	if err != nil {
		return nil, err
	}
	c := checker{file: file}
	c.general(s)
	c.models(s)
	return s, errors.Join(c.faults...)
}

// Update applies change to what settings.toml holds now, and saves it if the
// result is valid. Comments cannot be carried over, so a file that has any is
// kept as settings.toml.bak.
func Update(h home.Home, change func(*Settings)) error {
	if err := os.MkdirAll(h.Config, 0o700); err != nil {
		return err
	}
	// Each open app is a process with a settings screen of its own.
	lock := flock.New(h.Settings() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	s, old, err := load(h)
	if err != nil {
		return err
	}
	change(s)
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	if err := encoder.Encode(s); err != nil {
		return err
	}
	if _, err := parse("settings.toml", text.Bytes()); err != nil {
		return phrase.Errorf("nothing was saved: %w", err)
	}
	if bytes.ContainsRune(old, '#') {
		if err := atomicfile.Write(h.Settings()+".bak", old, 0o600); err != nil {
			return err
		}
	}
	return atomicfile.Write(h.Settings(), text.Bytes(), 0o600)
}

// A checker collects the faults of values that have the right type.
type checker struct {
	file   *tomlfile.File
	faults []error
}

func (c *checker) general(s *Settings) {
	if tag, ok := phrase.Installed().Match(s.Language); ok {
		s.Language = tag
	} else if strings.EqualFold(s.Language, "auto") {
		s.Language = system
	} else {
		c.oneOf(&s.Language, append([]string{system}, phrase.Installed().Tags()...), "language")
	}
	c.oneOf(&s.Theme, []string{system, "light", "dark"}, "theme")
	c.oneOf(&s.Log.Level, []string{"debug", "info", "warn", "error"}, "log", "level")
	c.need(s.Log.MaxMB > 0, "must be at least 1", "log", "max_mb")
	c.need(s.Log.Files > 0, "must be at least 1", "log", "files")
	c.need(s.MCP.Timeout > 0, "must be more than 0", "mcp", "timeout")
	c.need(s.MCP.MaxTime > 0, "must be more than 0", "mcp", "max_time")
	c.need(s.Requests.MaxTime > 0, "must be more than 0", "requests", "max_time")
	c.need(s.MCP.Concurrency > 0, "must be at least 1", "mcp", "concurrency")
	c.need(s.Requests.Timeout > 0, "must be more than 0", "requests", "timeout")
	c.need(s.Requests.Retries >= 0 && s.Requests.Retries <= 10, "must be from 0 to 10", "requests", "retries")
	c.need(s.Limits.DailyTokens >= 0, "cannot be negative", "limits", "daily_tokens")
	c.need(s.Limits.DailyCost >= 0, "cannot be negative", "limits", "daily_cost")
	c.need((s.Lock.App == "") == (s.Lock.Role == ""), "needs both app and role", "lock")
}

func (c *checker) models(s *Settings) {
	for _, name := range slices.Sorted(maps.Keys(s.Providers)) {
		p := s.Providers[name]
		c.oneOf(&p.Kind, kinds(), "providers", name, "kind")
		c.need(p.BaseURL == "" || isWebAddress(p.BaseURL), "must start with http:// or https://", "providers", name, "base_url")
		s.Providers[name] = p
	}
	for _, role := range slices.Sorted(maps.Keys(s.Models)) {
		for _, model := range s.Models[role] {
			if _, _, err := SplitModel(model); err != nil {
				c.faults = append(c.faults, c.file.Errorf([]string{"models", role}, "%w", err))
			}
		}
	}
	for _, model := range slices.Sorted(maps.Keys(s.ModelOptions)) {
		o := s.ModelOptions[model]
		_, _, err := SplitModel(model)
		c.need(err == nil, `must be named like [model_options."provider/model"]`, "model_options", model)
		c.oneOf(&o.API, []string{"chat", "responses"}, "model_options", model, "api")
		c.need(min(float64(o.ContextTokens), float64(o.MaxTokens), *cmp.Or(o.InputPrice, new(0.0)), o.CachedPrice, *cmp.Or(o.OutputPrice, new(0.0))) >= 0, "cannot hold a negative number", "model_options", model)
		s.ModelOptions[model] = o
	}
}

func (c *checker) need(ok bool, rule string, key ...string) {
	if !ok {
		c.faults = append(c.faults, c.file.Errorf(key, "%q %s", strings.Join(key, "."), phrase.New(rule)))
	}
}

// oneOf also puts the value in lower case.
func (c *checker) oneOf(value *string, choices []string, key ...string) {
	*value = strings.ToLower(*value)
	if *value != "" && !slices.Contains(choices, *value) {
		c.faults = append(c.faults, c.file.Errorf(key, "%q cannot be %q; %s", strings.Join(key, "."), *value, tomlfile.Hint(*value, choices)))
	}
}
