package cli

import (
	"embed"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentforge/internal/deck"
	"agentforge/internal/settings"
	"agentforge/internal/translate"
)

//go:embed locales
var locales embed.FS

// translate gives the command line's own wording in the user's language, or in
// the system's if the settings cannot be read.
func (h *host) translate(english string) string {
	h.reading.Do(h.readLanguage)
	return h.wording.Say(h.language, english, nil)
}

// explain does the same for the text of an error.
func (h *host) explain(english string) string {
	h.reading.Do(h.readLanguage)
	return translate.Message(h.language, english)
}

func (h *host) readLanguage() {
	h.wording, _ = deck.Load(locales) // a test reads the same files
	shared, err := settings.Load(h.home)
	if err != nil {
		shared = settings.Default()
	}
	h.language = shared.Lang()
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
