package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentforge/internal/phrase"
	"agentforge/internal/settings"
)

// language is the user's, or the system's if the settings cannot be read.
func (h *host) language() *phrase.Language {
	h.reading.Do(func() {
		shared, err := settings.Load(h.home)
		if err != nil {
			shared = settings.Default()
		}
		h.spoken = shared.Lang()
	})
	return h.spoken
}

func (h *host) translate(id string) string { return h.language().Wording(id) }

func (h *host) tell(err error) string { return h.language().Tell(err) }

// flagError puts the commonest of the flag parser's errors into phrases.
func flagError(_ *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		return phrase.Errorf("unknown flag: %s", "--"+unknown.GetSpecifiedName())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return phrase.Errorf("flag needs an argument: %s", "--"+bare.GetFlag().Name)
	}
	return err
}

// subcommand is the check of arguments for a command that takes only its sub-commands.
func subcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var hint error
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		hint = phrase.Errorf("; did you mean %q?", near[0])
	}
	return phrase.Errorf("unknown command %q for %q%s", args[0], cmd.CommandPath(), hint)
}

// translateHelp waits until help is asked for, so that no other command pays for it.
func (p Program) translateHelp(root *cobra.Command) {
	show := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if h, err := p.host(); err == nil {
			reword(root, h.translate)
			root.SetUsageTemplate(rewordHeadings(root.UsageTemplate(), h.translate))
		}
		show(cmd, args)
	})
}

func reword(cmd *cobra.Command, translate func(string) string) {
	cmd.Short, cmd.Long = translate(cmd.Short), translate(cmd.Long)
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Usage = translate(f.Usage) })
	for _, group := range cmd.Groups() {
		group.Title = translate(group.Title)
	}
	for _, sub := range cmd.Commands() {
		reword(sub, translate)
	}
}

func rewordHeadings(template string, translate func(string) string) string {
	for _, heading := range []string{
		"Usage:", "Examples:", "Available Commands:", "Additional Commands:", "Global Flags:", "Flags:",
		`Use "{{.CommandPath}} [command] --help" for more information about a command.`,
	} {
		template = strings.ReplaceAll(template, heading, translate(heading))
	}
	return template
}
