//go:build !windows && !darwin

package settings

// osLanguage has nothing to add to the locale variables.
func osLanguage() string { return "" }
