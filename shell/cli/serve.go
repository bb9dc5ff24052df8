package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentforge/internal/phrase"
	"agentforge/internal/settings"
	"agentforge/internal/tomlfile"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

func (p Program) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "serve SERVER",
		Short:     "Offer a built-in MCP server to another host, on stdio",
		Example:   "  agentforge serve " + strings.Join(p.serverNames(), "\n  agentforge serve "),
		Args:      takes("SERVER"),
		ValidArgs: p.serverNames(),
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			return h.serve(ctx, args[0])
		}),
	}
}

func (h *host) serve(ctx context.Context, name string) error {
	builtin, ok := h.Servers[name]
	if !ok {
		return phrase.Errorf("there is no built-in server %q; %s", name, tomlfile.Hint(name, h.serverNames()))
	}
	env, err := h.serverEnv(name)
	if err != nil {
		return err
	}
	if err := mcpx.Serve(ctx, builtin, env, os.Stdin, os.Stdout); ctx.Err() == nil {
		return err
	}
	return nil // a signal is how hosts end their servers
}

// serverEnv takes what the other host's configuration sets, as a child process
// would, and otherwise keeps the server's data apart from every app's.
func (h *host) serverEnv(name string) (contract.Env, error) {
	shared, err := settings.Load(h.home)
	if err != nil {
		return contract.Env{}, err
	}
	env := contract.Env{
		DataDir:  cmp.Or(os.Getenv(contract.DataDirVar), filepath.Join(h.home.Data, "served", name)),
		Settings: json.RawMessage(cmp.Or(os.Getenv(contract.SettingsVar), "{}")),
		Language: cmp.Or(os.Getenv(contract.LanguageVar), shared.Lang().Tag()),
	}
	if err := json.Unmarshal(env.Settings, new(map[string]any)); err != nil {
		return env, phrase.Errorf("%s must be a JSON object: %w", contract.SettingsVar, err)
	}
	return env, nil
}
