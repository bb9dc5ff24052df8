// Package child runs a server's process so that neither it nor its descendants
// outlive the host, even when the host is killed.
//
// On Windows a job object does this. Elsewhere a small shell, the warden, waits
// on a pipe from the host. When the pipe closes it ends the server's process
// group, and every process that left the group but still has the server's mark
// in its environment.
package child

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"agentforge/internal/phrase"
)

// grace is how long a server has to exit by itself once its input is closed.
const grace = 2 * time.Second

// A Command describes a process to start.
type Command struct {
	Name   string
	Args   []string
	Base   string            // where a relative Name is looked for, before Dir
	Dir    string            // the working folder
	Env    map[string]string // added to a minimal environment
	Stderr func(line string)
}

// A Process reads from a child's stdout and writes to its stdin.
type Process struct {
	stdin, stdout, stderr *os.File

	cmd    *exec.Cmd
	sweep  func()        // ends the whole tree; safe to call again
	exited chan struct{} // closed once cmd.ProcessState is set
	quiet  chan struct{} // closed at the end of stderr
}

// Start starts c. The context only bounds the search for the program.
func Start(ctx context.Context, c Command) (*Process, error) {
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return nil, phrase.Errorf(`its working folder %s does not exist; check "cwd" in mcp.json`, c.Dir)
	}
	env := environment(os.Environ(), c.Env)
	path, err := find(ctx, c, env)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.Command(path, c.Args...), exited: make(chan struct{}), quiet: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env = c.Dir, env.list()
	if err := p.start(); err != nil {
		p.closePipes()
		return nil, err
	}
	go func() {
		defer close(p.quiet)
		readLines(p.stderr, c.Stderr)
	}()
	go func() {
		_ = p.cmd.Wait() // Ended reports the status
		close(p.exited)
		p.sweep() // a descendant that holds stdout would hide the exit
	}()
	return p, nil
}

// start uses pipes of its own, as exec's are closed by Wait while the last
// words of a crashed server may still be in them.
func (p *Process) start() error {
	stdin, in, errIn := os.Pipe()
	out, stdout, errOut := os.Pipe()
	log, stderr, errLog := os.Pipe()
	p.stdin, p.stdout, p.stderr = in, out, log
	defer stdin.Close()
	defer stdout.Close()
	defer stderr.Close()
	if err := errors.Join(errIn, errOut, errLog); err != nil {
		return err
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = stdin, stdout, stderr
	sweep, err := startBound(p.cmd)
	if err != nil {
		return err
	}
	p.sweep = sync.OnceFunc(sweep)
	return nil
}

// readLines hands over an endless line in pieces, so that it costs no memory.
func readLines(r io.Reader, each func(string)) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		each(string(line))
	}
}

func (p *Process) Read(b []byte) (int, error)  { return p.stdout.Read(b) }
func (p *Process) Write(b []byte) (int, error) { return p.stdin.Write(b) }

// Ended says why stdout has ended, once the last of stderr has been delivered.
func (p *Process) Ended() error {
	if !awaits(p.exited) {
		return errors.New("closed its output")
	}
	awaits(p.quiet)
	return phrase.Errorf("exited (%v)", p.cmd.ProcessState)
}

// Terminate ends the process and its descendants without waiting for it to leave by itself.
func (p *Process) Terminate() { p.sweep() }

// Close ends the process and its descendants, politely first, and waits for that.
func (p *Process) Close() error {
	go p.stdin.Close() // on Windows this waits for a blocked write, which the sweep ends
	awaits(p.exited)
	p.sweep()
	_ = p.cmd.Process.Kill() // it has normally gone
	<-p.exited
	awaits(p.quiet)
	p.closePipes()
	return nil
}

func (p *Process) closePipes() {
	p.stdin.Close()
	p.stdout.Close()
	p.stderr.Close()
}

func awaits(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}
