// Console is agentforge.com, which a Windows terminal runs when it is given
// "agentforge". The program itself is built to open no console, and a terminal
// does not wait for such a one. It waits for this, which waits for the program.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

func main() {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the program gets Ctrl-C too, and decides
	err := run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "agentforge:", err)
		os.Exit(1)
	}
}

func run() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(filepath.Dir(self), "agentforge.exe"), os.Args[1:]...)
	cmd.Env = append(os.Environ(), "AGENTFORGE_CONSOLE=1") // see shell/console_windows.go
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
