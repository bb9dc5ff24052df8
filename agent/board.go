package agent

import (
	"fmt"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/team"
	"agentforge/internal/deck"
)

// board draws a run: its tasks, its latest messages and the tokens used.
func (a *Agent) board(k *kit, run event.Run) []event.Event {
	english := object(mustRead("board.json"))
	word := func(group, name string) string { return a.say(plain(english[group+"/"+name]), nil) }
	styles := map[event.Stage]string{event.Accepted: "good", event.Rejected: "attention", event.Disputed: "warning", event.Waiting: "default"}
	var jobs, messages []deck.Vars
	accepted := 0
	for _, job := range run.Jobs {
		if job.Stage == event.Accepted {
			accepted++
		}
		style, ok := styles[job.Stage]
		if !ok {
			style = "accent"
		}
		jobs = append(jobs, deck.Vars{"id": job.ID, "title": job.Title, "files": strings.Join(job.Files, ", "), "stage": word("stage", string(job.Stage)), "style": style})
	}
	for _, m := range slices.Backward(tail(run.Messages, 30)) {
		what, body := word("kind", m.Kind), m.Body
		switch m.Kind {
		case team.PhaseChange:
			what, body = word("phase", m.Body), ""
		case team.Verdict, team.Vote:
			what = fmt.Sprintf("%s: %s", what, word("side", m.Topic))
		}
		messages = append(messages, deck.Vars{"job": m.Job, "from": word("member", m.From), "to": word("member", m.To), "what": what, "body": body})
	}
	body, err := a.wording.Card(k.language, "board", deck.Vars{
		"phase": word("phase", string(run.Phase)), "jobs": jobs, "accepted": accepted, "total": len(jobs),
		"messages": messages, "tokens": run.Usage.Input + run.Usage.Output,
	})
	a.warn("draw the team's board", err)
	return a.serverCard(tool{}, event.Global, body)
}
