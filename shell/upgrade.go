package shell

import (
	"context"
	"slices"

	"agentforge/internal/release"
)

// quitForUpgrade ends the app once another release is installed and no turn is
// running. It returns false if the app ends for any other reason.
func (h *host) quitForUpgrade(ctx context.Context) bool {
	if !release.Replaced(ctx) {
		return false
	}
	for range h.agent.Watch(ctx) {
		if state := h.agent.State(); !state.Busy && len(state.Questions) == 0 {
			h.log.Info("restarting as the release that was installed")
			h.quit()
			return true
		}
	}
	return false
}

// restartArgs is this process's command line, changed to leave the window as it is now.
func restartArgs(args []string, hidden bool) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--hidden" })
	if !hidden {
		return args
	}
	if i := slices.Index(args, "run"); i >= 0 {
		return slices.Insert(args, i+1, "--hidden")
	}
	return append([]string{"run", "--hidden"}, args...)
}
