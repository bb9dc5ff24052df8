package cli

import (
	"testing"

	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

func TestAllHelpHasChinese(t *testing.T) {
	check := func(english string) string {
		if english != "" && !phrase.In("zh").Has(english) {
			t.Errorf("no Chinese for %q", english)
		}
		return english
	}
	for _, cmd := range (Program{Policy: nobody{}}).root().Commands() {
		if cmd.GroupID != "" { // the others are cobra's own
			reword(cmd, check)
		}
	}
	rewordHeadings("", check)
}

type nobody struct{ contract.AccessPolicy }

func (nobody) Command() contract.Subcommand { return contract.Subcommand{Name: "none"} }
