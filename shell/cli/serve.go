package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentforge/internal/home"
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
		return fmt.Errorf("there is no built-in server %q; %s", name, tomlfile.Hint(name, h.serverNames()))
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
		Language: cmp.Or(os.Getenv(contract.LanguageVar), shared.Lang()),
	}
	if err := json.Unmarshal(env.Settings, new(map[string]any)); err != nil {
		return env, fmt.Errorf("%s must be a JSON object: %w", contract.SettingsVar, err)
	}
	return env, nil
}

func (p Program) guardCommand() *cobra.Command {
	command := func(use, short, done string, do Job) *cobra.Command {
		return &cobra.Command{
			Use:   use,
			Short: short,
			Args:  cobra.NoArgs,
			RunE: p.action(func(ctx context.Context, h *host, _ []string) error {
				// Spoiling settings.toml must not be a way to keep the guard from starting.
				if err := h.configure("guard"); err != nil {
					h.settings = settings.Default()
					h.openLog("guard")
					h.log.Warn("using the default log settings", "error", err)
				}
				err := do(ctx, h.home, h.log)
				if err != nil {
					h.log.Error(use+" failed", "error", err)
				} else if done != "" {
					say("%s", h.translate(done))
				}
				return err
			}),
		}
	}
	var asService bool
	cmd := command("guard", "Run the guard in the foreground, or install it as a service", "", func(ctx context.Context, h home.Home, log *slog.Logger) error {
		if asService {
			return p.Guard.Service(ctx, h, log)
		}
		return p.Guard.Run(ctx, h, log)
	})
	cmd.Flags().BoolVar(&asService, "service", false, "run as the system service; the OS passes this")
	standIn := command("stand-in", "", "", p.Guard.StandIn) // the self-test's game
	standIn.Hidden = true
	cmd.AddCommand(
		standIn,
		command("install", "Install the guard as a system service (needs an administrator)", "The guard is installed as a system service.", p.Guard.Install),
		command("uninstall", "Remove the system service (needs an administrator)", "The guard's system service is removed.", p.Guard.Uninstall),
	)
	return cmd
}
