package team

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm"
)

// reviewSteps is how many requests a reviewer has to try the work and decide.
const reviewSteps = 6

// findings is what the hard rules say of a job's files.
type findings struct {
	files  []artefact
	text   string
	broken bool
}

func (t *team) check(ctx context.Context, job event.Job) (f findings, err error) {
	if f.files, err = t.read(ctx, job.Files); err != nil {
		return f, err
	}
	for _, output := range job.Outputs {
		if !slices.ContainsFunc(f.files, func(a artefact) bool { return a.path == output }) {
			f.text, f.broken = output+" has not been written.", true
			return f, nil
		}
	}
	var texts []string
	for _, tool := range t.config.Checks {
		text, ok, err := t.host.Call(ctx, Call{Tool: tool, Args: map[string][]string{"files": job.Files}})
		if err != nil || !ok {
			f.text, f.broken = text, true
			return f, err
		}
		texts = append(texts, text)
	}
	f.text = strings.Join(texts, "\n")
	return f, nil
}

// review applies the hard rules and then, if they hold, the reviewer's judgement.
func (t *team) review(ctx context.Context, job event.Job) error {
	f, err := t.check(ctx, job)
	if err != nil {
		return err
	}
	answer := event.Message{Job: job.ID, From: Reviewer, To: Coder, Kind: Acceptance, Artefacts: each(f.files, artefact.id)}
	if f.broken {
		answer.Kind, answer.Topic, answer.Body = ChangeRequest, Rules, f.text
	} else if !job.Final {
		if err := t.judge(ctx, job, f, &answer); err != nil {
			return err
		}
	}
	return t.change(func(r *event.Run) {
		job := &r.Jobs[job.ID-1]
		// The same request about the same files again means that another round would not help.
		spent := !post(r, answer) || job.Final || job.Round+1 >= t.config.Rounds
		switch {
		case answer.Kind == Acceptance:
			job.Stage = event.Accepted
		case !spent:
			job.Stage, job.Round = event.Coding, job.Round+1
		case f.broken:
			job.Stage = event.Rejected
			post(r, event.Message{Job: job.ID, From: Rules, To: Planner, Kind: Rejection, Body: f.text})
		default:
			job.Stage = event.Disputed
		}
	})
}

// judge has the reviewer fill in the answer. One who never decides has not accepted.
func (t *team) judge(ctx context.Context, job event.Job, f findings, answer *event.Message) error {
	answer.Kind, answer.Topic, answer.Body = ChangeRequest, "behaviour", "The reviewer reached no verdict. Check the work against each criterion."
	decided, extra := false, t.host.Tools(t.config.Review)
	trying := false
	defer func() {
		if trying {
			t.trial.Unlock()
		}
	}()
	take := func(ctx context.Context, c llm.Call) (string, error) {
		args, err := decode[struct{ Kind, Request string }](c)
		switch {
		case c.Broken == "" && slices.ContainsFunc(extra, func(tool llm.Tool) bool { return tool.Name == c.Name }):
			if !trying {
				t.trial.Lock()
				trying = true
			}
			text, _, err := t.host.Call(ctx, Call{Tool: c.Name, Args: c.Args, Acts: true})
			return text, err
		case err != nil:
			return fmt.Sprint("Error: ", err), nil
		case c.Name == "accept":
			decided, answer.Kind, answer.Topic, answer.Body = true, Acceptance, "", ""
		case c.Name == "request_change" && args.Request != "":
			decided, answer.Kind, answer.Body = true, ChangeRequest, args.Request
			if answer.Topic = args.Kind; !slices.Contains([]string{"content", "style"}, args.Kind) {
				answer.Topic = "behaviour"
			}
		default:
			return "Error: call accept, or request_change with a request.", nil
		}
		return "Noted.", nil
	}
	return t.sit(ctx, sitting{
		member: Reviewer, prompt: t.config.Reviewer, matter: t.evidence(job, f), steps: reviewSteps,
		tools: append(toolsNamed("accept", "request_change"), extra...), take: take,
		owed: func() string {
			if decided {
				return ""
			}
			return "Call accept or request_change."
		},
	})
}

// evidence is what anyone who judges a job is shown.
func (t *team) evidence(job event.Job, f findings) []string {
	return slices.Concat([]string{t.now().Brief, describe(job)}, each(f.files, artefact.String), []string{"# Checks\n" + f.text})
}
