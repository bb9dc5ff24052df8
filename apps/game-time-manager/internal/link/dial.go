package link

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/home"
)

// Socket is where an account's own guard listens, when there is no service.
func Socket(h home.Home) string { return h.Socket("guard") }

// Connect connects to the service if it is installed, or else to the
// account's own guard. It starts nothing.
func Connect(ctx context.Context, h home.Home) (net.Conn, error) {
	socket := Socket(h)
	if machine := service.Machine(); machine.Installed() {
		socket = machine.Socket
	}
	return new(net.Dialer).DialContext(ctx, "unix", socket)
}

// Dial is [Connect], but starts the account's own guard if that is missing.
// Two callers may each start one; the guard's lock keeps the first.
func Dial(ctx context.Context, h home.Home) (net.Conn, error) {
	conn, err := Connect(ctx, h)
	if err == nil {
		return conn, nil
	}
	advice := "restart the computer, or run `agentforge guard install` again as an administrator"
	if !service.Machine().Installed() {
		advice = "run `agentforge guard` to see why"
		if err := StartSelf("guard"); err != nil {
			return nil, fmt.Errorf("starting the guard: %w", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	for wait := 10 * time.Millisecond; ; wait = min(2*wait, 200*time.Millisecond) {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the guard does not answer (%w); %s", err, advice)
		case <-time.After(wait):
		}
		if conn, err = Connect(ctx, h); err == nil {
			return conn, nil
		}
	}
}

// StartSelf starts this binary with args, to outlive the caller.
func StartSelf(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return Detach(exec.Command(self, args...))
}

// Detach starts a command that outlives the caller and its terminal, and that
// inherits none of the host's secrets.
func Detach(cmd *exec.Cmd) error {
	cmd.Env = Environ(cmd.Environ())
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only reaps it
	return nil
}
