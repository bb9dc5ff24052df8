package service

import (
	"context"
	"fmt"
	"os"
	"runtime"

	system "github.com/kardianos/service"
)

// Run runs guard under the OS's service manager, and cancels it when the
// manager stops the service. If guard fails the process exits, so that the
// manager starts it again.
func Run(ctx context.Context, guard func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s, err := system.New(&program{ctx: ctx, cancel: cancel, guard: guard, done: make(chan error, 1)}, config(runtime.GOOS, Machine()))
	if err != nil {
		return err
	}
	return s.Run()
}

type program struct {
	ctx    context.Context
	cancel func()
	guard  func(context.Context) error
	done   chan error
}

func (p *program) Start(system.Service) error {
	go func() {
		err := p.guard(p.ctx)
		if p.ctx.Err() == nil {
			fmt.Fprintln(os.Stderr, "the guard stopped:", err)
			os.Exit(1)
		}
		p.done <- err
	}()
	return nil
}

func (p *program) Stop(system.Service) error {
	p.cancel()
	return <-p.done
}
