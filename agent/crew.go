package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/agent/llm"
	"agentforge/agent/skill"
	"agentforge/agent/team"
	"agentforge/apps"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// runTeam is the host tool that hands work to an app's [team].
const runTeam = "run_team"

// A crew is a turn as the host of a team. Members work side by side, so it
// guards what they share.
type crew struct {
	*turn
	mu sync.Mutex
	// presented is set once the finish tool has shown a card, which the board then leaves up.
	presented bool
	refused   bool // the user did not allow the finish tool
	finished  bool
}

// unfinishedRun returns this task's run, if it was interrupted.
func (t *turn) unfinishedRun() (event.Run, bool) {
	now := t.conversation.now()
	if now.run == nil || now.run.Task != t.task || now.run.Run.Phase.Over() {
		return event.Run{}, false
	}
	return *now.run.Run, true
}

func (t *turn) runTeam(ctx context.Context, args struct{ Goal string }) (string, error) {
	if !t.kit.app.Team.On() {
		return "", errors.New("this app has no team")
	}
	run, resumed := t.unfinishedRun()
	if !resumed {
		run = event.Run{Goal: args.Goal}
	}
	c := &crew{turn: t}
	report, err := team.Work(ctx, c, t.kit.app.Team, run)
	c.leave(err)
	// The turn ends too, so that Retry or Continue resumes the run.
	t.halted = err
	return report, err
}

// leave tells the app of a run that did not finish, so that it can put its own screen back.
func (c *crew) leave(halted error) {
	name := c.kit.app.Team.Unfinished
	if name == "" || c.finished {
		return
	}
	reason := "failed"
	if halted != nil {
		reason = "stopped"
	} else if c.refused {
		reason = "refused"
	}
	ctx := c.agent.life // the turn's own has ended, if it was stopped
	told := call{tool: c.agent.find(ctx, c.kit, name), args: encode(map[string]string{"reason": reason})}
	c.agent.fetch(ctx, c.kit, c.seat, told, func(*scene) bool { return true })
}

// resumeTeam goes on with an interrupted run. The model need not be asked to.
func (t *turn) resumeTeam(ctx context.Context) error {
	run, ok := t.unfinishedRun()
	if !ok {
		return nil
	}
	t.gather(ctx)
	c := call{tool: t.find(ctx, runTeam), args: encode(map[string]string{"goal": run.Goal}), caller: contract.Model, role: t.role}
	_, err := t.agent.step(ctx, t.kit, t.conversation, t.task, "resume_"+rand.Text()[:12], c)
	return errors.Join(err, t.halted)
}

func (c *crew) Ask(ctx context.Context, member string, r llm.Request) (*llm.Reply, error) {
	c.mu.Lock()
	why := c.overspent(ctx)
	c.mu.Unlock()
	if why != "" {
		return nil, limitReached(why)
	}
	model := member
	if len(c.kit.settings.Models[member]) == 0 {
		model = c.model()
	}
	b := c.kit.budget(model)
	if size := budget.Estimate(r); size > b.Room() {
		return nil, &budget.TooSmallError{What: "the " + member + "'s task", Needs: size, Room: b.Room()}
	}
	c.agent.touch()
	r.MaxTokens, r.Temperature = b.ReplyRoom(), c.kit.app.Agent.Temperature
	reply, err := c.kit.models.Complete(ctx, model, r)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.spend(ctx, reply)
	}
	return reply, err
}

func (c *crew) Call(ctx context.Context, tc team.Call) (string, bool, error) {
	asked := call{tool: c.agent.find(ctx, c.kit, tc.Tool), caller: contract.Host, role: c.role, aside: true, conversation: c.conversation.now().id}
	args := object(encode(tc.Args))
	if tc.Acts {
		asked.caller = contract.Model
	} else if _, takesFiles := parseSchema(asked.tool.Schema).Properties["files"]; !takesFiles {
		delete(args, "files") // a check of the whole project
	}
	asked.args = encode(args)
	var result Result
	var err error
	if tc.Tool == c.kit.app.Team.Read { // too small a step to show, and a file that is not there yet is no failure
		result = c.agent.gate(ctx, c.kit, asked)
	} else {
		result, err = c.agent.step(ctx, c.kit, c.conversation, c.task, "team_"+rand.Text()[:12], asked)
	}
	if tc.Tool == c.kit.app.Team.Finish {
		c.presented, c.refused = result.screen.Cards != nil, result.declined
	}
	return result.Text, result.Outcome == event.OK, errors.Join(err, ctx.Err(), asked.tool.missing)
}

func (c *crew) Tools(patterns []string) (offer []llm.Tool) {
	for _, t := range c.tools {
		if apps.Match(patterns, t.ID()) {
			offer = append(offer, t.forModel())
		}
	}
	return offer
}

func (c *crew) Skills(text string) (texts []string) {
	for _, s := range skill.Select(c.kit.skills, text, c.kit.budget(c.model()).Room()) {
		texts = append(texts, s.Text())
	}
	return texts
}

func (c *crew) Decide(ctx context.Context, job event.Job, request, objection string) (bool, error) {
	a := c.agent
	q := Question{
		Kind: AskApproval, Title: a.say("Make the reviewer's change?", nil),
		Text:   a.say("The team cannot agree about ${task}. Allow the change, or deny it to keep the work as it is.", deck.Vars{"task": job.Title}),
		Fields: []Field{{Name: team.Reviewer, Title: a.say("Reviewer", nil), Value: request}},
	}
	if objection != "" {
		q.Fields = append(q.Fields, Field{Name: team.Coder, Title: a.say("Coder", nil), Value: objection})
	}
	return a.dialogs.ask(ctx, q).Yes, ctx.Err()
}

func (c *crew) Accuracy(ctx context.Context, change func(team.Accuracy)) (team.Accuracy, error) {
	const key = "team/accuracy"
	c.mu.Lock()
	defer c.mu.Unlock()
	record := team.Accuracy{}
	stored, err := c.agent.store.Choice(ctx, key)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &record)
	}
	if err != nil || change == nil {
		return record, err
	}
	change(record)
	return record, c.agent.store.Choose(ctx, key, string(encode(record)))
}

func (c *crew) Save(run event.Run) error {
	conv := c.conversation
	c.finished = run.Phase == event.Finished
	var board []event.Event
	if !c.presented {
		board = c.agent.board(c.kit, run)
	}
	return conv.do(func() error {
		defer conv.flash(board...)
		return conv.record(c.task, event.Event{Kind: event.KindRun, Run: &run})
	})
}
