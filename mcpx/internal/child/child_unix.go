//go:build unix

package child

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

//go:embed warden.sh
var wardenScript string

// startBound starts cmd in a process group that a warden leads. The warden
// comes first, so there is no moment at which the server is unwatched, and it
// dies last, so the group's id cannot pass to a stranger.
func startBound(cmd *exec.Cmd) (sweep func(), err error) {
	warden := exec.Command("/bin/sh", "-c", wardenScript)
	warden.Dir, warden.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := warden.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := warden.Start(); err != nil {
		return nil, err
	}
	sweep = func() {
		lifeline.Close()
		_ = warden.Wait() // it ends by killing its own group
	}
	mark := "AGENTFORGE_RUN=" + rand.Text()
	cmd.Env = append(cmd.Env, mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: warden.Process.Pid}
	if _, err = fmt.Fprintln(lifeline, mark); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		sweep()
		return nil, err
	}
	return sweep, nil
}

// loginPath returns the PATH that the user has in a terminal.
func loginPath(ctx context.Context) []string {
	const marker = "agentforge-path"
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// Interactive too, as version managers add themselves to .bashrc and .zshrc.
	shell := exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-i", "-l", "-c", "echo "+marker+"; printenv PATH")
	shell.Env = environment(os.Environ(), nil).list()
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or it would take over the terminal
	shell.WaitDelay = time.Second
	out, _ := shell.Output() // a profile with an error in it may still set PATH
	_, after, _ := strings.Cut(string(out), marker+"\n")
	path, _, _ := strings.Cut(after, "\n")
	return filepath.SplitList(path)
}
