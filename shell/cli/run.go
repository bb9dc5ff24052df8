package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentforge/internal/settings"
	"agentforge/shell"
)

type runFlags struct {
	hidden, dev bool
	dir         string
}

func (p Program) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:               "run [APP]",
		Short:             "Open an app's window",
		Example:           "  agentforge run ./my-app --dev",
		Args:              takes("[APP]"),
		ValidArgsFunction: p.completeApp,
		RunE: p.action(func(ctx context.Context, h *host, args []string) error {
			return h.run(ctx, optional(args, 0), flags)
		}),
	}
	cmd.Flags().BoolVar(&flags.hidden, "hidden", false, "start in the tray")
	cmd.Flags().BoolVar(&flags.dev, "dev", false, "reload when the folder changes, with devtools and the inspector")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "the `FOLDER` that the app works in")
	return cmd
}

func (h *host) run(ctx context.Context, name string, flags runFlags) (err error) {
	if h.settings, err = settings.Load(h.home); err != nil {
		return err
	}
	app, err := h.find(name)
	if err != nil {
		return err
	}
	h.openLog("app-" + app.ID)
	config := h.config(app)
	config.Dev, config.Workspace = flags.dev, flags.dir
	if err = shell.Run(ctx, shell.Options{Agent: config, Hidden: flags.hidden}); err != nil {
		// Started from an icon, the log is the only place that this can be read.
		config.Log.Error("the window could not run", "error", err)
	}
	return err
}
