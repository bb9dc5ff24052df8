package contract

import (
	"strings"

	"agentforge/internal/phrase"
)

// UnknownArgument is how the gate and the built-in servers refuse an argument that a tool has not got.
func UnknownArgument(name string, known []string) error {
	if len(known) == 0 {
		return phrase.New("There is no argument named ${field}; it takes none.", "field", name)
	}
	return phrase.New("There is no argument named ${field}; there are: ${want}.", "field", name, "want", strings.Join(known, ", "))
}
