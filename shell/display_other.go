//go:build !linux

package shell

// Windows and macOS always have a display, a webview and a tray.

// CheckDisplay says why no window can open.
func CheckDisplay() error { return nil }

func trayPossible() bool { return true }
func trayWatched() bool  { return true }
