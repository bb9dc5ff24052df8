package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentforge/internal/settings"
	"agentforge/mcpx/contract"
)

// policyCommand runs the resident process of the access policy. Its log has its name.
func (p Program) policyCommand() *cobra.Command {
	top := p.Policy.Command()
	return p.residentCommand(top, top.Name)
}

func (p Program) residentCommand(s contract.Subcommand, log string) *cobra.Command {
	cmd := &cobra.Command{Use: s.Name, Short: s.About, Hidden: s.About == "", Args: subcommand}
	for _, other := range s.Switches {
		cmd.Flags().Bool(other.Name, false, other.About)
	}
	for _, inner := range s.Commands {
		cmd.AddCommand(p.residentCommand(inner, log))
	}
	cmd.RunE = p.action(func(ctx context.Context, h *host, _ []string) error {
		chosen := s
		for _, other := range s.Switches {
			if on, _ := cmd.Flags().GetBool(other.Name); on {
				chosen = other
			}
		}
		// Spoiling settings.toml must not be a way to keep the policy from being held.
		if err := h.configure(log); err != nil {
			h.settings = settings.Default()
			h.openLog(log)
			h.log.Warn("using the default log settings", "error", err)
		}
		err := chosen.Run(ctx, h.home, h.log)
		if err != nil {
			h.log.Error(s.Name+" failed", "error", err)
		} else if chosen.Done != "" {
			say("%s", h.translate(chosen.Done))
		}
		return err
	})
	return cmd
}
