package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	system "github.com/kardianos/service"
)

// Flag is the argument after "guard" with which the OS starts the service.
const Flag = "--service"

func config(goos string, p Place) *system.Config {
	c := &system.Config{
		Name:        "agentforge-guard",
		DisplayName: "AgentForge Guard",
		Description: "Counts and limits game time.",
		Executable:  p.Program,
		Arguments:   []string{"guard", Flag, "--home", p.Store}, // a service is given no HOME, and would not start
	}
	switch goos {
	case "windows":
		c.Option = system.KeyValue{"StartType": "automatic", "OnFailure": "restart", "OnFailureDelayDuration": "2s"}
	case "darwin":
		c.Option = system.KeyValue{"KeepAlive": true, "RunAtLoad": true, "LogDirectory": p.Store}
	default:
		// The library's own unit waits two minutes before a restart.
		c.Option = system.KeyValue{"SystemdScript": fmt.Sprintf(unit, c.Description, p.Program, Flag, p.Store)}
	}
	return c
}

const unit = `[Unit]
Description=%s
StartLimitIntervalSec=0

[Service]
ExecStart="%s" guard %s --home "%s"
Restart=always
RestartSec=2
NoNewPrivileges=yes

[Install]
WantedBy=multi-user.target
`

// A supervisor is the OS's service manager, as it deals with the guard.
type supervisor interface {
	Install() error
	Uninstall() error
	Start() error
	Stop() error
	Status() (system.Status, error)
}

// Install makes the running binary the guard service, or updates the service
// to it. If the service has no set-up yet it takes over the one in the folder
// from, which may be empty. It needs an administrator.
func Install(ctx context.Context, from string) error {
	p, s, err := supervise("install")
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return p.install(ctx, s, self, from)
}

// Uninstall removes the service and everything it installed but its data.
func Uninstall() error {
	p, s, err := supervise("uninstall")
	if err != nil {
		return err
	}
	return p.uninstall(s)
}

func supervise(verb string) (Place, supervisor, error) {
	if !elevated() {
		return Place{}, nil, fmt.Errorf("only an administrator can %s the guard service; %s", verb, howToElevate)
	}
	p := Machine()
	s, err := system.New(&program{}, config(runtime.GOOS, p))
	if err != nil {
		return p, nil, fmt.Errorf("this system has no service manager that the guard can use: %w", err)
	}
	return p, s, nil
}

func (p Place) install(ctx context.Context, s supervisor, binary, from string) error {
	if err := p.prepare(); err != nil {
		return fmt.Errorf("making the service's folders: %w", err)
	}
	if err := unregister(s); err != nil {
		return err
	}
	copied, err := p.takeOver(ctx, from)
	if err == nil {
		err = p.copyProgram(binary)
	}
	if err == nil {
		err = s.Install()
	}
	if err == nil {
		err = s.Start()
	}
	if err == nil {
		return nil
	}
	// A half-installed service would keep each account's own guard from
	// starting, and the next try would take a stale copy for the set-up.
	for _, file := range copied {
		_ = os.Remove(file)
	}
	return errors.Join(fmt.Errorf("installing the guard service: %w", err), p.uninstall(s))
}

// copyProgram gives the service a binary that no standard account can replace.
func (p Place) copyProgram(binary string) error {
	if err := makeDir(filepath.Dir(p.Program), everyoneReads); err != nil {
		return err
	}
	if err := copyFile(binary, p.Program); err != nil {
		return err
	}
	return restrict(p.Program, everyoneReads)
}

func (p Place) uninstall(s supervisor) error {
	return errors.Join(unregister(s), os.RemoveAll(filepath.Dir(p.Program)), os.RemoveAll(filepath.Dir(p.Socket)))
}

func unregister(s supervisor) error {
	if _, err := s.Status(); errors.Is(err, system.ErrNotInstalled) {
		return nil
	}
	_ = s.Stop() // fails when it is stopped already
	if err := s.Uninstall(); err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("removing the guard service: %w", err)
	}
	return nil
}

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
