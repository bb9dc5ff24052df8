package eval

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"agentforge/internal/home"
	"agentforge/internal/phrase"
)

const (
	residentPatience = 10 * time.Second
	residentPoll     = 20 * time.Millisecond
)

// A scratch is the home and the workspace of one run.
type scratch struct {
	dir    string
	before map[string]string // the variables to put back
}

// newScratch also points home.Var at the new home, because that is how a
// resident server is found, and what one that is started inherits.
func newScratch(files map[string]string, vars []string) (*scratch, error) {
	dir, err := os.MkdirTemp("", "agentforge-eval-")
	if err != nil {
		return nil, err
	}
	s := &scratch{dir: dir, before: map[string]string{}}
	err = errors.Join(s.setenv(home.Var, s.home().Data), os.Mkdir(s.workspace(), 0o700))
	for _, name := range vars {
		err = errors.Join(err, s.setenv(name, filepath.Join(dir, name)))
	}
	for name, text := range files {
		path := filepath.Join(s.workspace(), name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *scratch) home() home.Home   { return home.At(filepath.Join(s.dir, "home")) }
func (s *scratch) workspace() string { return filepath.Join(s.dir, "work") }

func (s *scratch) setenv(name, value string) error {
	s.before[name] = os.Getenv(name)
	return os.Setenv(name, value)
}

func (s *scratch) close() error {
	err := errors.Join(s.endResidents(), os.RemoveAll(s.dir))
	for name, value := range s.before {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// endResidents kills the servers that outlive the agent by design. What they
// hold is about to be deleted, so there is nothing for them to save.
func (s *scratch) endResidents() error {
	ctx, cancel := context.WithTimeout(context.Background(), residentPatience)
	defer cancel()
	for {
		residents, err := s.residents(ctx)
		if len(residents) == 0 {
			return err
		}
		for _, p := range residents {
			_ = p.KillWithContext(ctx) // the next pass shows whether it ended
		}
		select {
		case <-time.After(residentPoll):
		case <-ctx.Done():
			return phrase.Errorf("process %d, which the scenario started, would not end", residents[0].Pid)
		}
	}
}

// residents finds the other runs of this program that have the scratch home.
func (s *scratch) residents(ctx context.Context) ([]*process.Process, error) {
	self := &process.Process{Pid: int32(os.Getpid())}
	program, err := self.ExeWithContext(ctx)
	if err != nil {
		return nil, err
	}
	all, err := process.ProcessesWithContext(ctx)
	return slices.DeleteFunc(all, func(p *process.Process) bool {
		// A process that cannot be read has ended, or is another user's.
		if exe, _ := p.ExeWithContext(ctx); exe != program || p.Pid == self.Pid {
			return true
		}
		env, _ := p.EnvironWithContext(ctx)
		return !slices.Contains(env, home.Var+"="+s.home().Data)
	}), err
}
