package uci

import "os/exec"

// FindStockfish returns the path of an installed Stockfish, or "".
func FindStockfish() string {
	// Debian's folder is not on root's PATH, nor Homebrew's on that of an app
	// started from the Finder.
	for _, folder := range []string{"", "/usr/games/", "/usr/local/games/", "/usr/local/bin/", "/opt/homebrew/bin/", "/snap/bin/"} {
		if path, err := exec.LookPath(folder + "stockfish"); err == nil {
			return path
		}
	}
	return ""
}
