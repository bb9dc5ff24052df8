package agent

import (
	"embed"
	"strings"
)

// files holds the host's own words: to the model in prompts and tools, and to
// the user in cards and locales.
//
//go:embed prompts tools cards locales board.json
var files embed.FS

func mustRead(path string) []byte {
	data, err := files.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return data
}

func prompt(name string) string {
	return strings.TrimSpace(string(mustRead("prompts/" + name + ".md")))
}
