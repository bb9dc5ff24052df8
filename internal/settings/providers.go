package settings

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"agentforge/internal/phrase"
	"agentforge/internal/tomlfile"
)

// The kinds of provider. Each but Compatible is also a built-in provider's name.
const (
	OpenAI     = "openai"
	Gemini     = "gemini"
	Anthropic  = "anthropic"
	DeepSeek   = "deepseek"
	OpenRouter = "openrouter"
	Ollama     = "ollama"
	LMStudio   = "lmstudio"
	LlamaCpp   = "llamacpp"
	Compatible = "compatible"
)

// Roles that have a meaning of their own.
const (
	Orchestrator = "orchestrator" // stands in for any chat role that has no models
	Embedding    = "embedding"    // has no stand-in: a chat model cannot do its work
)

// Roles returns the roles that every app may ask for.
func Roles() []string { return []string{Orchestrator, "education", "ui", "summary", Embedding} }

// ModelVar names the variable that gives every chat role one model.
const ModelVar = "AGENTFORGE_MODEL"

// An Endpoint is a provider with defaults, settings and variables applied. It holds no key.
type Endpoint struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Kind    string `json:"kind"`
	BaseURL string `json:"base_url"`
	// KeyVars are the variables that may hold its key.
	KeyVars  []string `json:"key_variables"`
	NeedsKey bool     `json:"needs_key"`
	// KeyFrom is the variable that holds the key, [FromKeyring], or "" if there is none.
	KeyFrom string `json:"key_from"`
	// DefaultModel is used when the user has given a key and chosen no model.
	DefaultModel string            `json:"default_model"`
	Headers      map[string]string `json:"-"`
}

func builtins() []Endpoint {
	hosted := func(name, title, address, model string, vars ...string) Endpoint {
		return Endpoint{Name: name, Title: title, Kind: name, BaseURL: address, KeyVars: vars, NeedsKey: true, DefaultModel: model}
	}
	local := func(name, title, address string, vars ...string) Endpoint {
		return Endpoint{Name: name, Title: title, Kind: name, BaseURL: address, KeyVars: vars}
	}
	return []Endpoint{
		hosted(OpenAI, "OpenAI", "https://api.openai.com/v1", "gpt-6-luna", "OPENAI_API_KEY"),
		hosted(Gemini, "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.8-flash", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
		hosted(Anthropic, "Claude", "https://api.anthropic.com/v1", "claude-sonnet-5-5", "ANTHROPIC_API_KEY"),
		hosted(DeepSeek, "DeepSeek", "https://api.deepseek.com", "deepseek-flash", "DEEPSEEK_API_KEY"),
		hosted(OpenRouter, "OpenRouter", "https://openrouter.ai/api/v1", "openrouter/auto", "OPENROUTER_API_KEY"),
		local(Ollama, "Ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY"),
		local(LMStudio, "LM Studio", "http://localhost:1234/v1", "LM_API_TOKEN", "LMSTUDIO_API_KEY"),
		local(LlamaCpp, "llama.cpp", "http://localhost:8080/v1", "LLAMACPP_API_KEY"),
	}
}

func kinds() []string {
	var names []string
	for _, e := range builtins() {
		names = append(names, e.Name)
	}
	return append(names, Compatible)
}

// Endpoints returns the built-in providers, then the user's own.
func (s *Settings) Endpoints() []Endpoint {
	var all []Endpoint
	for _, name := range s.providerNames() {
		if e, err := s.Endpoint(name); err == nil {
			all = append(all, e)
		}
	}
	return all
}

func (s *Settings) providerNames() []string {
	names := slices.DeleteFunc(kinds(), func(kind string) bool { return kind == Compatible })
	for _, name := range slices.Sorted(maps.Keys(s.Providers)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Endpoint finds a provider by name. NAME_BASE_URL moves it, or is enough to define it.
func (s *Settings) Endpoint(name string) (Endpoint, error) {
	p, listed := s.Providers[name]
	e := Endpoint{Name: name, Title: name, Kind: Compatible, KeyVars: []string{variable(name, "API_KEY")}}
	if i := slices.IndexFunc(builtins(), func(b Endpoint) bool { return b.Name == canonical(name) }); i >= 0 {
		e = builtins()[i]
		if !listed {
			p = s.Providers[e.Name]
		}
	}
	urlVar := variable(name, "BASE_URL")
	if s.Getenv(urlVar) == "" {
		urlVar = variable(e.Name, "BASE_URL")
	}
	if moved := strings.TrimRight(cmp.Or(s.Getenv(urlVar), p.BaseURL), "/"); moved != "" && moved != e.BaseURL {
		e.BaseURL, e.NeedsKey = moved, false
	}
	switch {
	case e.BaseURL == "" && listed:
		return Endpoint{}, phrase.Errorf("provider %q has no address; set its base_url in settings.toml", name)
	case e.BaseURL == "":
		return Endpoint{}, phrase.Errorf("unknown provider %q; %s", name, tomlfile.Hint(name, s.providerNames()))
	case !isWebAddress(e.BaseURL):
		return Endpoint{}, phrase.Errorf("%s must start with http:// or https://", urlVar)
	}
	e.Kind, e.Headers = cmp.Or(p.Kind, e.Kind), p.Headers
	if p.KeyVar != "" {
		e.KeyVars = []string{p.KeyVar}
	}
	e.KeyFrom = s.keySource(e, p.Keyring, s.vars.fromNamed(urlVar))
	return e, nil
}

// canonical accepts the other names that people use for the built-in providers.
func canonical(name string) string {
	switch name = strings.ToLower(name); name {
	case "google":
		return Gemini
	case "claude":
		return Anthropic
	case "llama.cpp", "llama-cpp":
		return LlamaCpp
	case "lm-studio", "lm_studio":
		return LMStudio
	}
	return name
}

func variable(provider, suffix string) string {
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(provider)) + "_" + suffix
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// SplitModel splits "provider/model". The model's own name may hold more slashes.
func SplitModel(model string) (provider, name string, err error) {
	provider, name, _ = strings.Cut(strings.TrimSpace(model), "/")
	if provider == "" || name == "" {
		return "", "", phrase.Errorf(`the model %q must be written as "provider/model", such as "openai/gpt-6-luna"`, model)
	}
	return provider, name, nil
}

// InUse returns every model that some role may ask, and those of these further roles.
func (s *Settings) InUse(roles ...string) (models []string) {
	for _, role := range slices.Concat(roles, []string{Orchestrator}, slices.Collect(maps.Keys(s.Models))) {
		models = append(models, s.Chain(role)...)
	}
	slices.Sort(models)
	return slices.Compact(models)
}

// Chain returns the models to try for a role, in order, or none if nothing is
// set up. In place of a role it takes one "provider/model".
func (s *Settings) Chain(role string) []string {
	if role == Embedding {
		return s.Models[role]
	}
	switch forced := s.Getenv(ModelVar); {
	case forced != "":
		return []string{forced}
	case strings.Contains(role, "/"):
		return []string{role}
	case len(s.Models[role]) > 0:
		return s.Models[role]
	case len(s.Models[Orchestrator]) > 0:
		return s.Models[Orchestrator]
	}
	// Only the first: a conversation goes to a second company only if the user says so.
	for _, e := range s.Endpoints() {
		if e.KeyFrom != "" && e.DefaultModel != "" {
			return []string{e.Name + "/" + e.DefaultModel}
		}
	}
	return nil
}
