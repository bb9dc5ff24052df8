// Package languages embeds the languages that come with the program. Each is a
// folder named by its tag; package phrase describes the files in it.
package languages

import "embed"

// Files holds TAG/NAME.json for each language.
//
//go:embed */*.json
var Files embed.FS
