package gametime

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"agentforge/apps/game-time-manager/desktop"
	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/standin"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// SelfTest has a guard of its own, in the empty home scratch, count and close a
// stand-in game. That guard sees no other program, and the family's never hears of it.
func (Policy) SelfTest(ctx context.Context, scratch home.Home, report func(step string, err error)) error {
	program, err := standin.Install(scratch.Data)
	if err != nil {
		return err
	}
	socket := link.Socket(scratch)
	door, err := openDoor(socket)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- serve(ctx, door, engine.Config{
			Dir: dataDir(scratch), Spare: spareFile(scratch), Scope: scratch.Data, Log: slog.New(slog.DiscardHandler),
		})
	}()
	dial := func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", socket) }
	game := func() *exec.Cmd {
		cmd := exec.Command(program, "--home", filepath.Join(scratch.Data, "game"), "guard", "stand-in")
		cmd.Env = append(os.Environ(), games.ScopeVar+"="+scratch.Data)
		return cmd
	}
	err = desktop.SelfTest(ctx, contract.Env{DataDir: scratch.Data, Language: "en"}, dial, game, report)
	stop()
	return errors.Join(err, <-served)
}

// standIn is the game that [Policy.SelfTest] starts.
func standIn(context.Context, home.Home, *slog.Logger) error { return standin.Play() }
