package turn

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"

	"agentforge/agent/budget"
	"agentforge/agent/conversation"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/gate"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/llm"
	"agentforge/agent/skill"
	"agentforge/agent/team"
	"agentforge/apps"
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
	now := t.Conversation.Now()
	if now.Run == nil || now.Run.Task != t.task || now.Run.Run.Phase.Over() {
		return event.Run{}, false
	}
	return *now.Run.Run, true
}

func (t *turn) runTeam(ctx context.Context, args struct{ Goal string }) (string, error) {
	if !t.Kit.App.Team.On() {
		return "", errors.New("this app has no team")
	}
	run, resumed := t.unfinishedRun()
	if !resumed {
		run = event.Run{Goal: args.Goal}
	}
	c := &crew{turn: t}
	report, err := team.Work(ctx, c, t.Kit.App.Team, run)
	c.leave(err)
	// The turn ends too, so that Retry or Continue resumes the run.
	t.halted = err
	return report, err
}

// leave tells the app of a run that did not finish, so that it can put its own screen back.
func (c *crew) leave(halted error) {
	name := c.Kit.App.Team.Unfinished
	if name == "" || c.finished {
		return
	}
	reason := "failed"
	if halted != nil {
		reason = "stopped"
	} else if c.refused {
		reason = "refused"
	}
	// The turn's own context has ended, if it was stopped.
	c.Fetch(c.Kit.Life, name, jsonval.Encode(map[string]string{"reason": reason}))
}

// resumeTeam goes on with an interrupted run. The model need not be asked to.
func (t *turn) resumeTeam(ctx context.Context) error {
	run, ok := t.unfinishedRun()
	if !ok {
		return nil
	}
	t.tools = gate.ForModel(ctx, t.Kit, t.Role)
	c := gate.Call{Tool: t.find(ctx, runTeam), Args: jsonval.Encode(map[string]string{"goal": run.Goal}), Caller: contract.Model, Role: t.Role}
	_, err := t.Step(ctx, t.task, "resume_"+rand.Text()[:12], c)
	return errors.Join(err, t.halted)
}

func (c *crew) Ask(ctx context.Context, member string, r llm.Request) (*llm.Reply, error) {
	model := member
	if len(c.Kit.Settings.Models[member]) == 0 {
		model = c.model()
	}
	b := c.Kit.Budget(model)
	if size := budget.Estimate(r); size > b.Room() {
		return nil, &budget.TooSmallError{What: "the " + member + "'s task", Needs: size, Room: b.Room()}
	}
	c.attend()
	r.MaxTokens, r.Temperature = b.ReplyRoom(), c.Kit.App.Agent.Temperature
	return c.Kit.Models.Complete(ctx, model, r)
}

func (c *crew) Call(ctx context.Context, tc team.Call) (string, bool, error) {
	asked := c.NewCall(ctx, contract.Host, tc.Tool, nil)
	asked.Aside = true
	args := jsonval.Object(jsonval.Encode(tc.Args))
	if tc.Acts {
		asked.Caller = contract.Model
	} else if !asked.Tool.Takes("files") {
		delete(args, "files") // a check of the whole project
	}
	asked.Args = jsonval.Encode(args)
	var result gate.Result
	var err error
	if tc.Tool == c.Kit.App.Team.Read { // too small a step to show, and a file that is not there yet is no failure
		result = c.Gate.Call(ctx, c.Kit, asked)
	} else {
		result, err = c.Step(ctx, c.task, "team_"+rand.Text()[:12], asked)
	}
	if tc.Tool == c.Kit.App.Team.Finish {
		c.presented, c.refused = result.Screen.Cards != nil, result.Declined
	}
	return result.Text, result.Outcome == event.OK, errors.Join(err, ctx.Err(), asked.Tool.Missing)
}

func (c *crew) Tools(patterns []string) (offer []llm.Tool) {
	for _, t := range c.tools {
		if apps.Match(patterns, t.ID()) {
			offer = append(offer, t.Offer())
		}
	}
	return offer
}

func (c *crew) Skills(text string) (texts []string) {
	for _, s := range skill.Select(c.Kit.Skills, text, c.Kit.Budget(c.model()).Room()) {
		texts = append(texts, s.Text())
	}
	return texts
}

func (c *crew) Decide(ctx context.Context, job event.Job, request, objection string) (bool, error) {
	q := display.Question{
		Kind: display.AskApproval, Title: c.Kit.Say("Make the reviewer's change?"),
		Text:   c.Kit.Say("The team cannot agree about ${task}. Allow the change, or deny it to keep the work as it is.", "task", job.Title),
		Fields: []display.Field{{Name: team.Reviewer, Title: c.Kit.Say("Reviewer"), Value: request}},
	}
	if objection != "" {
		q.Fields = append(q.Fields, display.Field{Name: team.Coder, Title: c.Kit.Say("Coder"), Value: objection})
	}
	return c.Gate.Dialogs.Ask(ctx, q).Yes, ctx.Err()
}

func (c *crew) Accuracy(ctx context.Context, change func(team.Accuracy)) (team.Accuracy, error) {
	const key = "team/accuracy"
	c.mu.Lock()
	defer c.mu.Unlock()
	record := team.Accuracy{}
	stored, err := c.Kit.Store.Choice(ctx, key)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &record)
	}
	if err != nil || change == nil {
		return record, err
	}
	change(record)
	return record, c.Kit.Store.Choose(ctx, key, string(jsonval.Encode(record)))
}

func (c *crew) Save(run event.Run) error {
	c.finished = run.Phase == event.Finished
	err := c.Conversation.Append(c.task, event.Event{Kind: event.KindRun, Run: &run})
	if !c.presented {
		c.Conversation.Flash(conversation.Just(c.Board(run)...))
	}
	return err
}
