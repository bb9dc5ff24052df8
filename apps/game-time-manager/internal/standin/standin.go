// Package standin is a game that does nothing, for the self-test to close.
package standin

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"agentforge/internal/atomicfile"
)

// Play is the game's side. It says when it is ready and each time that it is
// asked to close, and ends only when its standard input does.
func Play() error {
	failed := make(chan error, 2)
	go func() { failed <- listen(func() { fmt.Println("ready") }, func() { fmt.Println("asked") }) }()
	go func() {
		_, err := io.Copy(io.Discard, os.Stdin)
		failed <- err
	}()
	return <-failed
}

// Install copies this program into dir under a game's name, and returns its path.
func Install(dir string) (string, error) {
	path := filepath.Join(dir, "stand-in-game")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return path, atomicfile.Copy(self, path, 0o755)
}

// A Game is a running stand-in.
type Game struct {
	Asked <-chan struct{} // closed once it has been asked to close
	Ended <-chan struct{}
	input io.Closer
}

// Start runs a command that calls [Play], and waits until it is ready.
func Start(cmd *exec.Cmd) (*Game, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(output)
	if !lines.Scan() {
		return nil, fmt.Errorf("the stand-in game ended at once: %w", cmd.Wait())
	}
	asked, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		if lines.Scan() {
			close(asked)
		}
		_, _ = io.Copy(io.Discard, output)
		_ = cmd.Wait() // it may well have been killed
	}()
	return &Game{asked, ended, input}, nil
}

// Quit lets the game end, as if it had saved, and waits for that.
func (g *Game) Quit() {
	_ = g.input.Close() // it is closed already if the game has ended
	<-g.Ended
}
