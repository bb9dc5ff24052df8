package desktop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os/exec"
	"time"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/standin"
	"agentforge/internal/home"
	"agentforge/mcpx/contract"
)

// stepLimit is many times what a step of the self-test takes.
const stepLimit = 20 * time.Second

// A rehearsal is a made-up family with one child and one game.
type rehearsal struct {
	*desktop
	game   func() *exec.Cmd
	warned chan [2]error // of the notification and of the chime
}

// SelfTest plays a stand-in game against the guard that dial reaches, which
// must have no family yet. It reports on each step, with what went wrong or nil.
func SelfTest(ctx context.Context, env contract.Env, dial func(context.Context) (net.Conn, error), game func() *exec.Cmd, report func(step string, err error)) error {
	d := open(env, home.At(env.DataDir), dial)
	r := &rehearsal{desktop: d, game: game, warned: make(chan [2]error, 8)}
	d.deliver = func(ctx context.Context, notices ...link.Notice) error {
		r.warned <- [2]error{d.alerts.show(ctx, notices), d.alerts.sound(ctx, false)}
		return nil
	}
	defer d.start()() //nolint:errcheck // it never fails
	parent := &guard{dial: dial}
	defer parent.close()
	if err := r.setUp(ctx, parent); err != nil {
		return err
	}

	polite, err := r.play(ctx, parent)
	if report("a game is seen", err); err != nil {
		return nil
	}
	defer polite.Quit()
	failures, err := await(ctx, r.warned, "the guard gave no warning")
	report("a warning is shown", cmp.Or(err, failures[0]))
	report("a chime is played", cmp.Or(err, failures[1]))
	_, err = await(ctx, polite.Asked, "the game was not asked to close")
	polite.Quit()
	report("a game is closed politely", err)

	stubborn, err := r.play(ctx, parent)
	if err == nil {
		defer stubborn.Quit()
		_, err = await(ctx, stubborn.Ended, "the game is still running")
	}
	report("a game is closed by force", err)
	return nil
}

func (r *rehearsal) setUp(ctx context.Context, parent *guard) error {
	pin := rand.Text()
	var unlocked struct{ Token string }
	if err := cmp.Or(
		parent.call(ctx, "", "setup", map[string]any{"pin": pin, "child": "Self-test", "path": r.game().Path}, new(any)),
		parent.call(ctx, "", "unlock", map[string]any{"secret": pin}, &unlocked),
	); err != nil {
		return err
	}
	parent.token = unlocked.Token
	return parent.call(ctx, "", "set_rules", map[string]any{"grace_seconds": 2, "close_seconds": 4}, new(any))
}

// play starts the game, waits until the guard has seen it, and stops the child's play.
func (r *rehearsal) play(ctx context.Context, parent *guard) (*standin.Game, error) {
	if err := cmp.Or(r.untilPlaying(ctx, parent, false), parent.call(ctx, "", "resume", nil, new(any))); err != nil {
		return nil, err
	}
	game, err := standin.Start(r.game())
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(r.untilPlaying(ctx, parent, true), parent.call(ctx, "", "stop_play", map[string]any{"minutes": 5}, new(any))); err != nil {
		game.Quit()
		return nil, err
	}
	return game, nil
}

func (r *rehearsal) untilPlaying(ctx context.Context, parent *guard, playing bool) error {
	for deadline := time.Now().Add(stepLimit); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		var status struct{ Playing []string }
		if err := parent.call(ctx, "", "status", nil, &status); err != nil || len(status.Playing) > 0 == playing {
			return err
		}
	}
	return errors.New("the guard did not notice the game")
}

func await[T any](ctx context.Context, event <-chan T, otherwise string) (v T, err error) {
	select {
	case v = <-event:
		return v, nil
	case <-time.After(stepLimit):
		return v, errors.New(otherwise)
	case <-ctx.Done():
		return v, ctx.Err()
	}
}
