package turn

import (
	"embed"
	"strings"
)

// files holds the host's own words to the model.
//
//go:embed prompts tools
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
