//go:build !linux

package shell

import "unsafe"

// Windows and macOS always have a display, a webview and a tray, and Wails
// itself reports a minimised window there.

// CheckDisplay says why no window can open.
func CheckDisplay() error { return nil }

func trayPossible() bool { return true }
func trayWatched() bool  { return true }

type stateSignal struct{}

func (*stateSignal) connect(unsafe.Pointer, func()) {}
