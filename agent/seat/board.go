package seat

import (
	"fmt"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/gate"
	"agentforge/agent/team"
	"agentforge/internal/deck"
	"agentforge/internal/phrase"
)

// Board draws a run: its tasks, its latest messages and the tokens used.
func (s Seat) Board(run event.Run) []event.Event {
	k := s.Kit
	word := func(group, name string) string {
		if id := "team." + group + "." + name; phrase.In(phrase.English).Has(id) {
			return k.Say(id)
		}
		return ""
	}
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
	for _, m := range slices.Backward(run.Messages[max(len(run.Messages)-30, 0):]) {
		what, body := word("kind", m.Kind), m.Body
		switch m.Kind {
		case team.PhaseChange:
			what, body = word("phase", m.Body), ""
		case team.Verdict, team.Vote:
			what = fmt.Sprintf("%s: %s", what, word("side", m.Topic))
		}
		messages = append(messages, deck.Vars{"job": m.Job, "from": word("member", m.From), "to": word("member", m.To), "what": what, "body": body})
	}
	body, err := cards().Card(k.Language, "board", deck.Vars{
		"phase": word("phase", string(run.Phase)), "jobs": jobs, "accepted": accepted, "total": len(jobs),
		"messages": messages, "tokens": run.Usage.Input + run.Usage.Output,
	})
	k.Warn("draw the team's board", err)
	return s.serverCard(gate.Tool{}, event.Global, body)
}
