package team

import (
	"reflect"
	"slices"

	"agentforge/agent/event"
	"agentforge/internal/words"
)

// The kinds of message.
const (
	Assignment    = "assignment"
	Delivery      = "delivery"
	ChangeRequest = "change"
	Acceptance    = "acceptance"
	Objection     = "objection"
	Vote          = "vote"
	Verdict       = "verdict"
	Rejection     = "rejection"
	PhaseChange   = "phase" // the only kind that goes to everyone
)

// maxBody keeps a message a message: contents travel as artefacts.
const maxBody = 1500

// post delivers m, and reports false if it was dropped as a duplicate.
func post(run *event.Run, m event.Message) bool {
	m.Body = words.Clip(m.Body, maxBody)
	if len(m.Artefacts) == 0 {
		m.Artefacts = nil // as it is after a restart
	}
	if slices.ContainsFunc(run.Messages, func(sent event.Message) bool { return reflect.DeepEqual(sent, m) }) {
		return false
	}
	run.Messages = append(run.Messages, m)
	return true
}

// last returns a job's latest message of a kind.
func last(run event.Run, job int, kind string) (event.Message, bool) {
	for _, m := range slices.Backward(run.Messages) {
		if m.Job == job && m.Kind == kind {
			return m, true
		}
	}
	return event.Message{}, false
}

// move puts a job in a stage and posts the messages that go with that, as one checkpoint.
func (t *team) move(job int, stage event.Stage, messages ...event.Message) error {
	return t.change(func(r *event.Run) {
		r.Jobs[job-1].Stage = stage
		for _, m := range messages {
			m.Job = job
			post(r, m)
		}
	})
}
