package cli

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agentforge/internal/notify"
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

func (h *host) run(ctx context.Context, name string, flags runFlags) error {
	return h.announce(ctx, h.show(ctx, name, flags))
}

// announce puts a failure on the desktop too. Started from an icon or at login, nobody reads standard error.
func (h *host) announce(ctx context.Context, err error) error {
	if err != nil && !isTerminal(os.Stderr) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		note := notify.Note{From: "AgentForge", Title: h.translate("AgentForge could not start"), Body: h.tell(err), Urgent: true}
		_ = note.Show(ctx) // with no desktop, standard error is all there is
	}
	return err
}

func (h *host) show(ctx context.Context, name string, flags runFlags) (err error) {
	if h.settings, err = settings.Load(h.home); err != nil {
		return err
	}
	app, err := h.find(name)
	if err != nil {
		return err
	}
	h.dev = flags.dev
	h.openLog("app-" + app.ID)
	config := h.config(app)
	config.Dev, config.Workspace = flags.dev, flags.dir
	if err = shell.Run(ctx, shell.Options{Agent: config, Hidden: flags.hidden}); err != nil {
		config.Log.Error("the window could not run", "error", err)
	}
	return err
}
