package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"agentforge/internal/release"
)

func (p Program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  takes(),
		Run:   func(*cobra.Command, []string) { say("agentforge %s", version()) },
	}
}

func version() string { return release.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH }
