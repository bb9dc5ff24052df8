package team

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm"
)

//go:embed tools
var tools embed.FS

// toolsNamed returns tools that only a team's members have.
func toolsNamed(names ...string) (found []llm.Tool) {
	for _, name := range names {
		tool := llm.Tool{Name: name}
		data, err := tools.ReadFile("tools/" + name + ".json")
		if err == nil {
			err = json.Unmarshal(data, &tool)
		}
		if err != nil {
			panic(err)
		}
		found = append(found, tool)
	}
	return found
}

// A sitting is one member's work on one matter. Its context ends with it.
type sitting struct {
	member string
	prompt string
	matter []string // what the member is told, in sections
	tools  []llm.Tool
	steps  int
	// take handles a call and returns its result.
	take func(context.Context, llm.Call) (string, error)
	// owed returns what the member has yet to do, or "" once they are done.
	owed func() string
}

// sit asks a member until they owe nothing or run out of steps. No request is
// spent on hearing them say that they are done.
func (t *team) sit(ctx context.Context, s sitting) error {
	messages := []llm.Message{{Role: llm.System, Text: s.prompt}, {Role: llm.User, Text: strings.Join(s.matter, "\n\n")}}
	for range s.steps {
		reply, err := t.host.Ask(ctx, s.member, llm.Request{Messages: messages, Tools: s.tools})
		if err != nil {
			return err
		}
		t.mu.Lock()
		t.run.Usage = t.run.Usage.Plus(reply.Usage)
		t.mu.Unlock()
		if reply.Text != "" || len(reply.Calls) > 0 {
			messages = append(messages, llm.Message{Role: llm.Assistant, Text: reply.Text, Calls: reply.Calls, Opaque: reply.Opaque})
		}
		for _, c := range reply.Calls {
			result, err := s.take(ctx, c)
			if err != nil {
				return err
			}
			messages = append(messages, llm.Message{Role: llm.ToolResult, CallID: c.ID, Text: result})
		}
		owed := s.owed()
		if owed == "" {
			return nil
		}
		if len(reply.Calls) == 0 {
			messages = append(messages, llm.Message{Role: llm.User, Text: owed})
		}
	}
	return nil
}

// describe is a job as its coder and its reviewer read it.
func describe(job event.Job) string {
	return strings.TrimSpace(fmt.Sprintf("# Task %d: %s\n%s", job.ID, job.Title, job.Instructions)) +
		"\nFiles that may be written: " + strings.Join(job.Files, ", ") +
		"\nAcceptance criteria:\n- " + strings.Join(job.Criteria, "\n- ")
}

// An artefact is one version of a file.
type artefact struct{ path, text string }

func (a artefact) id() string { return fmt.Sprintf("%s@%.4x", a.path, sha256.Sum256([]byte(a.text))) }

func (a artefact) String() string { return fmt.Sprintf("<file path=%q>\n%s\n</file>", a.path, a.text) }

// read returns those of the files that exist.
func (t *team) read(ctx context.Context, paths []string) (found []artefact, err error) {
	for _, path := range paths {
		text, ok, err := t.host.Call(ctx, Call{Tool: t.config.Read, Args: map[string]string{"path": path}})
		if err != nil {
			return nil, err
		}
		if ok {
			found = append(found, artefact{path, text})
		}
	}
	return found, nil
}

func each(artefacts []artefact, form func(artefact) string) (texts []string) {
	for _, a := range artefacts {
		texts = append(texts, form(a))
	}
	return texts
}
