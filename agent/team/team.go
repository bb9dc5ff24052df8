// Package team runs a planner, coders and a reviewer on one goal. Each member
// has a context of its own, and learns of the others' work only through
// addressed messages and the files that those name.
package team

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/apps"
)

// The members of a team. The first three are also the model roles that they use.
const (
	Planner  = "planner"
	Coder    = "coder"
	Reviewer = "reviewer"
	Rules    = "rules" // the app's checks, and the count of a vote
	User     = "user"
	Everyone = "everyone"
)

// A Host is what a team needs of the app that it works in. An error from any
// method stops the run, which can then resume from its last checkpoint.
type Host interface {
	// Ask sends a member's request to its model.
	Ask(ctx context.Context, member string, r llm.Request) (*llm.Reply, error)
	// Call runs a tool through the gate.
	Call(ctx context.Context, c Call) (text string, ok bool, err error)
	// Tools lists the model's tools that match patterns.
	Tools(patterns []string) []llm.Tool
	// Skills returns the know-how that matches text.
	Skills(text string) []string
	// Decide asks the user to break a tie. It reports whether they side with the reviewer.
	Decide(ctx context.Context, job event.Job, request, objection string) (bool, error)
	// Save stores a checkpoint and shows it.
	Save(event.Run) error
	// Accuracy returns the record so far, after applying change to it if that is not nil.
	Accuracy(ctx context.Context, change func(Accuracy)) (Accuracy, error)
}

// A Call is one use of a tool by a team.
type Call struct {
	Tool string
	Args any
	// Acts marks a call that changes something on a model's word, and so needs
	// the approval of a model's call. Others are the app's own checks and reads.
	Acts bool
}

type team struct {
	host   Host
	config apps.Team
	locks  locks
	// trial is held by a reviewer from their first use of a review tool to their
	// verdict: such tools keep state, like a browser's one tab.
	trial sync.Mutex

	mu  sync.Mutex
	run event.Run
}

// Work takes a run from wherever it is to its end, and returns the report. A
// new run has only a Goal.
func Work(ctx context.Context, host Host, config apps.Team, run event.Run) (report string, err error) {
	run.Jobs, run.Messages = slices.Clone(run.Jobs), slices.Clone(run.Messages)
	t := &team{host: host, config: config, run: run}
	var closing string
	for !t.now().Phase.Over() {
		next := event.Planning
		switch t.now().Phase {
		case event.Planning:
			next, closing, err = t.plan(ctx)
		case event.Building:
			next, err = t.build(ctx)
		case event.Finishing:
			next, closing, err = t.finish(ctx)
		}
		if err == nil {
			err = t.change(func(r *event.Run) {
				r.Phase = next
				post(r, event.Message{From: Rules, To: Everyone, Kind: PhaseChange, Body: string(next)})
			})
		}
		if err != nil {
			return "", err
		}
	}
	return summary(t.now(), closing), nil
}

func (t *team) now() event.Run {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.snapshotLocked()
}

func (t *team) snapshotLocked() event.Run {
	run := t.run
	run.Jobs, run.Messages = slices.Clone(run.Jobs), slices.Clone(run.Messages)
	return run
}

// change edits the run and makes that a checkpoint.
func (t *team) change(edit func(*event.Run)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit(&t.run)
	return t.host.Save(t.snapshotLocked())
}

func (t *team) finish(ctx context.Context) (event.Phase, string, error) {
	if t.config.Finish == "" {
		return event.Finished, "", nil
	}
	text, ok, err := t.host.Call(ctx, Call{Tool: t.config.Finish, Acts: true})
	if !ok {
		return event.Abandoned, text, err
	}
	return event.Finished, text, err
}

func summary(run event.Run, closing string) string {
	lines := []string{"The team finished."}
	if run.Phase == event.Abandoned {
		lines[0] = "The team did not finish."
	}
	for _, job := range run.Jobs {
		line := fmt.Sprintf("- %s: %s", job.Title, job.Stage)
		if why, ok := last(run, job.ID, Rejection); ok {
			line += " (" + why.Body + ")"
		}
		lines = append(lines, line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + closing)
}

// decode reads a call's arguments, which are always a JSON object.
func decode[T any](c llm.Call) (args T, err error) {
	if c.Broken != "" {
		return args, fmt.Errorf("the call cannot be used: %s", c.Broken)
	}
	return args, json.Unmarshal(c.Args, &args)
}
