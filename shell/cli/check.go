package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"agentforge/internal/check"
)

func (p Program) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check PATH...",
		Short: "Validate an app folder, mcp.json, card or SKILL.md",
		Long: "Validate an app folder (or an app by name), an mcp.json, an Adaptive Card, a\n" +
			"SKILL.md or an eval, and name each server found. Nothing is started.\nWarnings do not fail the command.",
		Args: takes("PATH..."),
		RunE: p.action(func(_ context.Context, h *host, args []string) (err error) {
			for _, path := range args {
				if !h.printReport(path, h.check(path)) {
					err = errReported
				}
			}
			return err
		}),
	}
}

func (h *host) check(path string) check.Report {
	if _, err := os.Stat(path); err != nil {
		if app, err := h.catalog.Find(path); err == nil {
			return check.App(app, h.serverNames())
		}
	}
	return check.Path(path, h.serverNames())
}

func (h *host) printReport(path string, r check.Report) (ok bool) {
	for _, server := range r.Servers {
		say(h.translate("server %s"), server)
	}
	for _, warning := range r.Warnings {
		h.warn(warning)
	}
	for _, fault := range r.Faults {
		note(h.translate("error: %s"), h.explain(fault))
	}
	if len(r.Faults) > 0 {
		note(h.translate("%s: failed"), path)
		return false
	}
	say(h.translate("%s: ok (%s)"), path, h.explain(r.Subject))
	return true
}

func (h *host) warn(english string) { note(h.translate("warning: %s"), h.explain(english)) }
