package shell

import (
	"cmp"
	_ "embed"
	"encoding/json"

	"agentforge/internal/translate"
)

//go:embed zh.json
var chinese []byte

// say returns the shell's own wording in the user's language.
func (h *host) say(english string) string {
	var words map[string]string
	if h.settings.Load().Lang() == "zh" {
		h.warn("translating", json.Unmarshal(chinese, &words))
	}
	return cmp.Or(words[english], english)
}

// explain puts an error's text into the user's language.
func (h *host) explain(english string) string {
	return translate.Message(h.settings.Load().Lang(), english)
}
