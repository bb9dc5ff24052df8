// Package cli is the command line. It is a front end like the window: it knows
// no app, and reaches tools only through the agent.
//
// Results go to standard output and everything else to standard error.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agentforge/apps"
	"agentforge/internal/home"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
	"agentforge/shell/window"
)

// A Program is what one binary has built in.
type Program struct {
	Apps       fs.FS  // a folder for each app
	DefaultApp string // unless settings.toml names another
	Servers    map[string]contract.Builtin
	Policy     contract.AccessPolicy

	envFile *string // the value of --env-file, once the command line is read
}

// The exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// A failure is an error of a command that was used rightly. Every other error,
// cobra's own included, is wrong usage.
type failure struct{ error }

// A misuse is wrong usage that only a command's body can see.
type misuse struct{ error }

func (m misuse) Unwrap() error { return m.error }

// errReported fails a command that has already said why.
var errReported = errors.New("")

// Main runs the command in os.Args and ends the process. Call it from the
// main goroutine, which a window needs.
func (p Program) Main() { exit(p.execute()) }

func (p Program) execute() (code int) {
	if slices.Equal(os.Args[1:], []string{window.Command}) {
		if err := window.Main(); err != nil {
			note("agentforge: %s", err)
			return exitFailure
		}
		return exitOK
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once

	p.envFile = new(string)
	root := p.root()
	if len(os.Args) == 2 && apps.IsPack(os.Args[1]) { // as a file manager opens one
		root.SetArgs([]string{"open", "--", os.Args[1]})
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	h, noHome := p.host()
	if noHome != nil {
		h = &host{}
	}
	switch failed, ok := errors.AsType[failure](err); {
	case !ok:
		note("agentforge: %s", h.tell(err))
		note(h.translate("Usage: %s\nRun '%s --help' for more."), cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	case errors.Is(failed.error, context.Canceled):
		note("agentforge: %s", h.translate("stopped"))
	case !errors.Is(failed.error, errReported):
		note("agentforge: %s", h.tell(failed.error))
	}
	return exitFailure
}

func (p Program) root() *cobra.Command {
	// Left alone, cobra refuses to start from a double click on Windows.
	cobra.MousetrapHelpText = ""

	var dir string
	root := &cobra.Command{
		Use:   "agentforge",
		Short: "Run small desktop apps made of a prompt and MCP servers",
		Long: "AgentForge runs small desktop apps made of a prompt and MCP servers.\n" +
			"With no command it opens the default app.\n\n" +
			"APP is a built-in or installed app's name, or a folder.\n" +
			"TOOL is server/tool, or the bare name if only one server has it.",
		Version:                    version(),
		Args:                       subcommand,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if dir == "" {
				return nil
			}
			return os.Setenv(home.Var, dir)
		},
		RunE: p.action(func(ctx context.Context, h *host, _ []string) error { return h.run(ctx, "", runFlags{}) }),
	}
	root.PersistentFlags().StringVar(&dir, "home", "", "keep settings, data and logs in `FOLDER`, as "+home.Var+" does")
	root.PersistentFlags().StringVar(cmp.Or(p.envFile, new(string)), "env-file", "", "also read variables from `FILE`, such as .env")
	root.SetFlagErrorFunc(flagError)
	root.SetVersionTemplate("agentforge {{.Version}}\n")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Use an app:", p.runCommand(), p.askCommand(), p.callCommand(), p.toolsCommand(), p.undoCommand())
	group("Make and manage apps:", p.newCommand(), p.checkCommand(), p.evalCommand(), p.packCommand(), p.listCommand(), p.installCommand(), p.openCommand(), p.removeCommand())
	group("Operate:", p.policyCommand(), p.serveCommand(), p.logCommand(), p.doctorCommand(), p.versionCommand())

	// Cobra answers an unknown topic or shell with help and success.
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if found, _, err := root.Find(topic); err != nil || found != root {
			return err
		}
		return subcommand(root, topic)
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
	p.translateHelp(root)
	return root
}

// action adapts a command's body, giving it the user's home and marking its errors.
func (p Program) action(body func(context.Context, *host, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		h, err := p.host()
		if err != nil {
			return failure{err}
		}
		err = body(cmd.Context(), h, args)
		if _, wrongUsage := errors.AsType[misuse](err); err == nil || wrongUsage {
			return err
		}
		return failure{err}
	}
}

// takes checks a command's arguments against their names. A name in brackets is
// optional, and one that ends in ... may repeat.
func takes(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		repeats := len(names) > 0 && strings.Contains(names[len(names)-1], "...")
		switch {
		case len(args) > len(names) && !repeats:
			return phrase.Errorf("unexpected argument %q; put quotes around one that has spaces", args[len(names)])
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return phrase.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
		}
		return nil
	}
}

// completeApp offers the apps by name for the first argument.
func (p Program) completeApp(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	h, err := p.host()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return h.catalog.IDs(), cobra.ShellCompDirectiveDefault
}

// optional returns the argument at i, or "".
func optional(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}
