package team

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm"
)

// A draft is what a coder has done in one sitting.
type draft struct {
	team      *team
	job       event.Job
	revising  bool
	written   []artefact
	objection string
	refused   bool // a call of the latest reply failed, and the coder has yet to hear of it
}

// code has a coder deliver a job, or contest the change that was asked for. They
// see the job, its files and the matching skills, and nothing else.
func (t *team) code(ctx context.Context, job event.Job) error {
	files, err := t.read(ctx, cleanAll(slices.Concat(job.Inputs, job.Files)))
	if err != nil {
		return err
	}
	d := &draft{team: t, job: job}
	run, offered := t.now(), []string{"write"}
	matter := slices.Concat([]string{run.Brief}, t.host.Skills(describe(job)), []string{describe(job)}, each(files, artefact.String))
	if request, ok := last(run, job.ID, ChangeRequest); ok {
		d.revising, matter = true, append(matter, "# Change requested by the "+request.From+"\n"+request.Body)
		if !job.Final {
			offered = append(offered, "dispute")
		}
	}
	err = t.sit(ctx, sitting{
		member: Coder, prompt: t.config.Coder, matter: matter, tools: toolsNamed(offered...), steps: len(job.Files) + 2,
		take: d.take, owed: d.owed,
	})
	switch {
	case err != nil:
		return err
	case d.objection != "":
		return t.move(job.ID, event.Disputed, event.Message{From: Coder, To: Reviewer, Kind: Objection, Body: d.objection})
	}
	return t.move(job.ID, event.Reviewing, event.Message{From: Coder, To: Reviewer, Kind: Delivery, Artefacts: each(d.written, artefact.id)})
}

func (d *draft) take(ctx context.Context, c llm.Call) (string, error) {
	refuse := func(format string, args ...any) (string, error) {
		d.refused = true
		return "Error: " + fmt.Sprintf(format, args...), nil
	}
	args, err := decode[struct{ Path, Content, Reason string }](c)
	path := clean(args.Path)
	switch {
	case err != nil:
		return refuse("%v", err)
	case c.Name == "dispute" && d.revising && !d.job.Final && args.Reason != "":
		d.objection = args.Reason
		return "Noted.", nil
	case c.Name != "write":
		return refuse("%s cannot be used now", c.Name)
	case !slices.Contains(d.job.Files, path) || !d.team.locks.held(d.job.ID, path):
		return refuse("%s is outside this task, and was not written. You may write: %s", path, strings.Join(d.job.Files, ", "))
	}
	text, ok, err := d.team.host.Call(ctx, Call{Tool: d.team.config.Write, Args: map[string]string{"path": path, "content": args.Content}, Acts: true})
	if err != nil || !ok {
		text, _ = refuse("%s", text)
		return text, err
	}
	d.written = append(d.written, artefact{path, args.Content})
	return "Written.", nil
}

func (d *draft) owed() string {
	refused := d.refused
	d.refused = false
	missing := slices.DeleteFunc(slices.Clone(d.job.Outputs), func(path string) bool {
		return slices.ContainsFunc(d.written, func(a artefact) bool { return a.path == path })
	})
	if d.objection != "" || len(missing) == 0 || d.revising && len(d.written) > 0 && !refused {
		return ""
	}
	return "Call write for: " + strings.Join(missing, ", ")
}
