package release

import "os/exec"

// Restart starts the installed program with args. The caller then exits.
func Restart(args ...string) error { return exec.Command(program, args...).Start() }
