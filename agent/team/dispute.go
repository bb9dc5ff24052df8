package team

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"agentforge/agent/event"
	"agentforge/agent/llm"
)

// Accuracy is how often each member has proved right, by "member/topic". Only a
// hard rule or the user can prove one right: a vote that counted itself would
// make the winner ever stronger.
type Accuracy map[string]struct{ Right, Asked int }

// weight starts at one half, and nears the share of times that the member was right.
func (a Accuracy) weight(member, topic string) float64 {
	r := a[member+"/"+topic]
	return float64(r.Right+1) / float64(r.Asked+2)
}

// A ballot says which of Coder and Reviewer each member sides with.
type ballot map[string]string

// tie is the difference in weight below which a vote decides nothing.
const tie = 0.05

// winner returns the side with more weight, or "" for a tie.
func (b ballot) winner(a Accuracy, topic string) string {
	weights := make(map[string]float64)
	for member, side := range b {
		weights[side] += a.weight(member, topic)
	}
	switch lead := weights[Coder] - weights[Reviewer]; {
	case math.Abs(lead) < tie:
		return ""
	case lead > 0:
		return Coder
	}
	return Reviewer
}

// record counts who was on the side that proved right.
func (b ballot) record(topic, right string) func(Accuracy) {
	return func(a Accuracy) {
		for member, side := range b {
			r := a[member+"/"+topic]
			if r.Asked++; side == right {
				r.Right++
			}
			a[member+"/"+topic] = r
		}
	}
}

// settle ends a dispute: by the hard rules, else by a weighted vote, else by the user.
func (t *team) settle(ctx context.Context, job event.Job) error {
	request, _ := last(t.now(), job.ID, ChangeRequest)
	objection, _ := last(t.now(), job.ID, Objection)
	f, err := t.check(ctx, job)
	if err != nil {
		return err
	}
	votes := ballot{Coder: Coder, Reviewer: Reviewer}
	winner, judge, why := Reviewer, Rules, "A check fails: "+f.text
	if !f.broken {
		if winner, err = t.vote(ctx, job, f, votes, request, objection); err != nil {
			return err
		}
		why = "By a vote weighted by each member's record."
	}
	if winner == "" {
		change, err := t.host.Decide(ctx, job, request.Body, objection.Body)
		if err != nil {
			return err
		}
		winner, judge, why = map[bool]string{true: Reviewer, false: Coder}[change], User, "The vote was tied."
	}
	if f.broken || judge == User {
		if _, err := t.host.Accuracy(ctx, votes.record(request.Topic, winner)); err != nil {
			return err
		}
	}
	return t.change(func(r *event.Run) {
		post(r, event.Message{Job: job.ID, From: judge, To: Coder, Kind: Verdict, Topic: winner, Body: why})
		if job := &r.Jobs[job.ID-1]; winner == Coder {
			job.Stage = event.Accepted
		} else {
			job.Stage, job.Final = event.Coding, true
		}
	})
}

// vote adds the planner's side to votes, and counts them.
func (t *team) vote(ctx context.Context, job event.Job, f findings, votes ballot, request, objection event.Message) (string, error) {
	var cast struct{ Side, Reason string }
	matter := append(t.evidence(job, f), fmt.Sprintf("# Dispute\nThe reviewer asks: %s\nThe coder says: %s\nWho is right? Call vote.",
		request.Body, cmp.Or(objection.Body, "The work meets the criteria as it is.")))
	err := t.sit(ctx, sitting{
		member: Planner, prompt: t.config.Planner, matter: matter, tools: toolsNamed("vote"), steps: 1,
		take: func(_ context.Context, c llm.Call) (string, error) {
			cast, _ = decode[struct{ Side, Reason string }](c) // a vote that cannot be read abstains
			return "Noted.", nil
		},
		owed: func() string { return "" },
	})
	if err != nil {
		return "", err
	}
	if cast.Side == Coder || cast.Side == Reviewer {
		votes[Planner] = cast.Side
	}
	if err := t.move(job.ID, event.Disputed, event.Message{From: Planner, To: Rules, Kind: Vote, Topic: votes[Planner], Body: cast.Reason}); err != nil {
		return "", err
	}
	accuracy, err := t.host.Accuracy(ctx, nil)
	return votes.winner(accuracy, request.Topic), err
}
