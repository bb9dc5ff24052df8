package shell

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"agentforge/agent/display"
)

// glance is how long the focus may be elsewhere before the window counts as
// left. Moving a window or switching the keyboard's layout takes it briefly.
const glance = time.Second

// errand marks a function that may itself put another window in front: a file
// dialog, or the OS asking for an administrator's password.
func (s *showing) errand(f function) function {
	return func(ctx context.Context, args json.RawMessage) (any, error) {
		s.errands.Add(1)
		defer s.errands.Add(-1)
		return f(ctx, args)
	}
}

// blurred ends a guarded role, unless the focus comes straight back or is away on an errand.
func (h *host) blurred(ctx context.Context, s *showing) {
	blur := s.blurs.Add(1)
	for excused := false; h.agent.State().Role.Guarded; {
		select {
		case <-time.After(glance):
		case <-ctx.Done():
			return
		}
		if s.blurs.Load() != blur || h.shown.Load() != s || s.window.Focused(ctx) {
			return
		}
		// The focus is given one more glance to return from an errand that has just ended.
		was := excused
		if excused = s.errands.Load() > 0 && !asksLeave(h.agent.State()); !excused && !was {
			h.agent.Lock(ctx)
			return
		}
	}
}

// asksLeave reports whether a question is open that a passer-by could answer.
// A revealed code is not one, and the user needs another window to save it.
func asksLeave(state display.State) bool {
	return slices.ContainsFunc(state.Questions, func(q display.Question) bool { return q.Kind != display.AskReveal })
}
