//go:build !linux

package shell

// unmapCode is left to the OS, whose webview draws in processes of its own.
func unmapCode() {}
