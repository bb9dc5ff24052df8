package link

import (
	"slices"
	"strings"
)

// Environ returns env without provider keys and the PIN, and without the
// variables that the window library sets for its own webview, which would
// change how a game draws.
func Environ(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return name == "GDK_BACKEND" || strings.HasPrefix(name, "WEBKIT_") || strings.HasPrefix(name, "WEBVIEW2_") ||
			slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
				return slices.Contains([]string{"KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PIN"}, word)
			})
	})
}
