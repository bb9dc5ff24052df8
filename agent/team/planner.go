package team

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm"
)

const maxJobs = 40

func (t *team) plan(ctx context.Context) (event.Phase, string, error) {
	var brief string
	if t.config.Start != "" {
		text, ok, err := t.host.Call(ctx, Call{Tool: t.config.Start})
		if !ok {
			return event.Abandoned, text, err
		}
		brief = text
	}
	var jobs []event.Job
	fault := errors.New("call assign with the tasks")
	err := t.sit(ctx, sitting{
		member: Planner, prompt: t.config.Planner, matter: []string{"# Goal\n" + t.now().Goal, brief}, tools: toolsNamed("assign"), steps: 3,
		take: func(_ context.Context, c llm.Call) (string, error) {
			var args struct{ Tasks []event.Job }
			if args, fault = decode[struct{ Tasks []event.Job }](c); fault == nil {
				jobs, fault = tidy(args.Tasks)
			}
			return fmt.Sprint("Error: ", fault), nil // read only if there is one
		},
		owed: func() string {
			if fault == nil {
				return ""
			}
			return fault.Error()
		},
	})
	if err != nil || fault != nil {
		return event.Abandoned, fmt.Sprint("The planner made no usable plan: ", fault), err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// The first paragraph of the brief is what every member needs; the rest was for the planner.
	t.run.Brief, _, _ = strings.Cut(brief, "\n\n")
	t.run.Jobs = jobs
	for _, job := range jobs {
		post(&t.run, event.Message{Job: job.ID, From: Planner, To: Coder, Kind: Assignment, Body: job.Title})
	}
	return event.Building, "", nil
}

// tidy numbers the planner's tasks and puts their paths in one form, or says why they cannot be used.
func tidy(tasks []event.Job) ([]event.Job, error) {
	if len(tasks) == 0 || len(tasks) > maxJobs {
		return nil, fmt.Errorf("give 1 to %d tasks", maxJobs)
	}
	for i := range tasks {
		job := &tasks[i]
		job.ID, job.Stage, job.Round, job.Final = i+1, event.Waiting, 0, false
		job.Files = slices.Concat(job.Files, job.Outputs)
		if len(job.Outputs) == 0 {
			job.Outputs = job.Files
		}
		job.Inputs, job.Files, job.Outputs = cleanAll(job.Inputs), cleanAll(job.Files), cleanAll(job.Outputs)
		if job.Title == "" || len(job.Files) == 0 || len(job.Criteria) == 0 {
			return nil, fmt.Errorf("task %d needs a title, files and criteria", job.ID)
		}
		for _, p := range slices.Concat(job.Inputs, job.Files) {
			if !fs.ValidPath(p) || p == "." {
				return nil, fmt.Errorf("task %d: %q is not a relative path to a file", job.ID, p)
			}
		}
	}
	return tasks, nil
}

func clean(p string) string { return path.Clean(strings.ReplaceAll(strings.TrimSpace(p), `\`, "/")) }

func cleanAll(paths []string) (cleaned []string) {
	for _, p := range paths {
		if !slices.Contains(cleaned, clean(p)) {
			cleaned = append(cleaned, clean(p))
		}
	}
	return cleaned
}
