package mcpx

import (
	"context"
	"errors"
	"io"

	"agentforge/mcpx/contract"
)

// Serve offers a built-in server to another host, until in ends or ctx does.
func Serve(ctx context.Context, b contract.Builtin, env contract.Env, in io.Reader, out io.Writer) error {
	env, err := prepare(env)
	if err != nil {
		return err
	}
	if b.Dial != nil {
		return relay(ctx, b, env, in, out)
	}
	s, stop, err := b.New(env)
	if err != nil {
		return err
	}
	err = contract.Serve(ctx, s, in, out)
	if stop != nil {
		err = errors.Join(err, stop())
	}
	return err
}

// relay joins another host to a resident server.
func relay(ctx context.Context, b contract.Builtin, env contract.Env, in io.Reader, out io.Writer) error {
	conn, err := b.Dial(ctx, env)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { conn.Close() })
	go func() {
		_, _ = io.Copy(conn, in) // a broken connection shows in the other direction
		// Closing one direction lets the answers still on their way arrive.
		if half, ok := conn.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
			hangUp()
		}
	}()
	if _, err := io.Copy(out, conn); ctx.Err() == nil {
		return err
	}
	return nil
}
