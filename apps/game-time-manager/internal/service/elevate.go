package service

import (
	"context"
	"errors"
	"os"
	"strings"
)

// ErrDeclined means that nobody gave an administrator's approval.
var ErrDeclined = errors.New("no administrator approved it, so nothing changed")

// Elevate runs this binary with args as an administrator, after the OS has
// asked for approval in its own dialog, and waits for it.
func Elevate(ctx context.Context, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return runElevated(ctx, self, args)
}

// elevation is the command that asks for approval on Linux or macOS.
func elevation(goos, program string, args []string) []string {
	if goos == "darwin" {
		return []string{
			"/usr/bin/osascript", "-e", "on run argv", "-e", "do shell script (item 1 of argv) with administrator privileges",
			"-e", "end run", shellLine(program, args),
		}
	}
	return append([]string{"pkexec", program}, args...)
}

func shellLine(program string, args []string) string {
	var words []string
	for _, word := range append([]string{program}, args...) {
		words = append(words, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(words, " ")
}
