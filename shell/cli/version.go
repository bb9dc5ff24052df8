package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func (p Program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  takes(),
		Run:   func(*cobra.Command, []string) { say("agentforge %s", p.version()) },
	}
}

// version falls back on the one that Go derives from the commit.
func (p Program) version() string {
	version := p.Version
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		version = info.Main.Version
	}
	return version + " " + runtime.GOOS + "/" + runtime.GOARCH
}
