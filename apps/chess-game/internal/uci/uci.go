// Package uci talks to a chess engine in another process.
//
// The rules library has a UCI client too, but it cannot be cancelled and does
// not report an engine that has died.
package uci

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentforge/apps/chess-game/internal/engine"
)

// patience is how long an engine may take over any answer. Nothing asked of it
// here should take a tenth of that.
const patience = 10 * time.Second

// An Engine is a running engine, for one goroutine at a time. After any error it
// is only good for closing.
type Engine struct {
	Name string
	// MinElo and MaxElo are the ratings that it can imitate, or zero.
	MinElo, MaxElo int

	process *exec.Cmd
	in      io.Writer
	out     io.Closer
	lines   *bufio.Scanner
}

// Start runs the program at path and greets it.
func Start(ctx context.Context, path string) (*Engine, error) {
	process := exec.Command(path)
	process.Env = slices.DeleteFunc(os.Environ(), isSecret)
	hideConsole(process)
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	e := &Engine{Name: "UCI engine", process: process, in: in, out: out, lines: bufio.NewScanner(out)}
	if _, err := e.ask(ctx, "uci", "uciok", e.learn); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func isSecret(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	return slices.ContainsFunc([]string{"_KEY", "_TOKEN", "_SECRET", "_PASSWORD", "_PIN"}, func(end string) bool {
		return strings.HasSuffix(name, end)
	})
}

func (e *Engine) learn(words []string) {
	switch line := strings.Join(words, " "); {
	case strings.HasPrefix(line, "id name "):
		e.Name = strings.Join(words[2:], " ")
	case strings.HasPrefix(line, "option name UCI_Elo "):
		e.MinElo, _ = number(words, "min")
		e.MaxElo, _ = number(words, "max")
	}
}

// Close ends the process. An engine keeps nothing that needs saving.
func (e *Engine) Close() {
	_ = e.process.Process.Kill() // it may be dead already
	_ = e.process.Wait()         // this only reports the kill
}

// Search is [engine.Search] at this engine's full strength. The engine first
// forgets its earlier searches, which would otherwise colour the answer.
func (e *Engine) Search(ctx context.Context, p engine.Position, limits engine.Limits) ([]engine.Line, error) {
	count, order := 1, fmt.Sprintf("nodes %d", limits.Nodes)
	if limits.Margin > 0 {
		count = 8
	}
	if limits.Depth > 0 {
		order += fmt.Sprintf(" depth %d", limits.Depth)
	}
	lines := make([]engine.Line, count)
	best, err := e.think(ctx, p, fmt.Sprintf(options+"ucinewgame\n", count, false), order, func(words []string) {
		if rank, line, ok := parseInfo(words); ok && rank >= 1 && rank <= count {
			lines[rank-1] = line
		}
	})
	if err != nil {
		return nil, err
	}
	if len(lines[0].Moves) == 0 || lines[0].Moves[0] != best {
		lines[0].Moves = []string{best}
	}
	floor := lines[0].Score - limits.Margin
	return slices.DeleteFunc(lines, func(l engine.Line) bool { return len(l.Moves) == 0 || l.Score < floor }), nil
}

const options = "setoption name MultiPV value %d\nsetoption name UCI_LimitStrength value %t\n"

// Imitate plays as the engine thinks a player of that rating would. Above
// MaxElo it plays as well as it can.
func (e *Engine) Imitate(ctx context.Context, p engine.Position, elo int, think time.Duration) (string, error) {
	setup := fmt.Sprintf(options+"setoption name UCI_Elo value %d\n", 1, elo <= e.MaxElo, min(elo, e.MaxElo))
	return e.think(ctx, p, setup, fmt.Sprintf("movetime %d", think.Milliseconds()), func([]string) {})
}

func (e *Engine) think(ctx context.Context, p engine.Position, setup, order string, heard func([]string)) (string, error) {
	command := fmt.Sprintf("%sposition fen %s moves %s\ngo %s", setup, p.FEN, strings.Join(p.Moves, " "), order)
	words, err := e.ask(ctx, command, "bestmove", heard)
	if err != nil {
		return "", err
	}
	if len(words) < 2 {
		return "", errors.New("it gave no move")
	}
	return words[1], nil
}

// ask sends a command and passes on each line until the one that starts with last.
func (e *Engine) ask(ctx context.Context, command, last string, heard func([]string)) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("it stopped answering"))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		_ = e.process.Process.Kill() // frees a blocked write
		_ = e.out.Close()            // frees a blocked read, even if a child of the engine holds the pipe
	})()
	if _, err := fmt.Fprintln(e.in, command); err == nil {
		for e.lines.Scan() {
			words := strings.Fields(e.lines.Text())
			if len(words) > 0 && words[0] == last {
				return words, context.Cause(ctx)
			}
			heard(words)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, errors.New("its process ended")
}

// parseInfo reads "info ... multipv 2 score cp 31 ... pv e2e4 e7e5".
func parseInfo(words []string) (rank int, line engine.Line, ok bool) {
	pv := slices.Index(words, "pv")
	if pv < 0 || words[0] != "info" || slices.Contains(words, "lowerbound") || slices.Contains(words, "upperbound") {
		return 0, line, false
	}
	line.Moves = words[pv+1:]
	if rank, ok = number(words, "multipv"); !ok {
		rank = 1
	}
	if moves, ok := number(words, "mate"); ok && moves > 0 {
		line.Score = engine.Mate - engine.Score(2*moves-1)
	} else if ok {
		line.Score = -engine.Mate - engine.Score(2*moves)
	} else {
		points, _ := number(words, "cp")
		line.Score = engine.Score(points)
	}
	return rank, line, true
}

// number is the integer that follows a word.
func number(words []string, name string) (int, bool) {
	i := slices.Index(words, name)
	if i < 0 || i+1 == len(words) {
		return 0, false
	}
	n, err := strconv.Atoi(words[i+1])
	return n, err == nil
}
