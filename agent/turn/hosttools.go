package turn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kaptinlin/jsonrepair"

	"agentforge/agent/budget"
	"agentforge/agent/event"
	"agentforge/agent/gate"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/llm"
	"agentforge/agent/seat"
	"agentforge/apps"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// The host's own tools change only the conversation, so they need no approval.
// Each is described in tools/NAME.json.
const (
	updatePlan    = "update_plan"
	findTools     = "find_tools"
	searchHistory = "search_history"
	remember      = "remember"
)

func (t *turn) hostTool(name string) (gate.Tool, bool) {
	run, ok := map[string]func(context.Context, json.RawMessage) (string, error){
		llm.SetVariables: typed(t.setVariables),
		llm.ShowCard:     typed(t.showCard),
		llm.OpenPanel:    typed(t.openPanel),
		updatePlan:       typed(t.updatePlan),
		findTools:        typed(t.findTools),
		budget.ReadTool:  typed(t.readResult),
		searchHistory:    typed(t.searchHistory),
		remember:         typed(t.remember),
		runTeam:          typed(t.runTeam),
	}[name]
	if !ok {
		return gate.Tool{}, false
	}
	described := mcpx.Tool{Name: name, WireName: name, ForModel: true}
	if err := json.Unmarshal(mustRead("tools/"+name+".json"), &described); err != nil {
		panic(err)
	}
	described.Title, described.Schema = t.Kit.Say(described.Title), jsonval.Encode(described.Schema)
	return gate.Tool{Tool: described, Run: run}, true
}

func typed[T any](run func(context.Context, T) (string, error)) func(context.Context, json.RawMessage) (string, error) {
	return func(ctx context.Context, raw json.RawMessage) (string, error) {
		var args T
		if err := json.Unmarshal(raw, &args); err != nil {
			return "", err
		}
		return run(ctx, args)
	}
}

// presents reports whether a tool only changes what is on screen.
func presents(t gate.Tool) bool {
	return t.Run != nil && slices.Contains([]string{llm.SetVariables, llm.ShowCard, llm.OpenPanel}, t.Name)
}

// maxVariables is the most that an app's variables may hold together, as JSON.
const maxVariables = 64 << 10

func stateOf(variables event.Variables) (state string) {
	if json.Unmarshal(variables[apps.StateVariable], &state) != nil {
		return string(variables[apps.StateVariable])
	}
	return state
}

// setVariables applies all of a change or none of it.
func (t *turn) setVariables(_ context.Context, args struct{ Changes event.Variables }) (string, error) {
	now, app := t.Conversation.Now(), t.Kit.App
	before, next := now.Values(app.Variables), make(event.Variables)
	maps.Copy(next, now.Variables)
	maps.Copy(next, args.Changes)
	if _, moves := args.Changes[apps.StateVariable]; moves && len(app.States) > 0 {
		if err := app.CheckMove(stateOf(before), stateOf(next)); err != nil {
			return "", fmt.Errorf("%w. No variable was changed", err)
		}
	}
	if size := len(jsonval.Encode(next)); size > maxVariables {
		return "", fmt.Errorf("the variables would hold %d bytes, and the limit is %d; keep less in them", size, maxVariables)
	}
	return "Done.", t.log(event.Event{Kind: event.KindVariables, Variables: next})
}

type cardArgs struct {
	Slot event.Slot
	Card json.RawMessage
}

// cardRepairs is how often a card that cannot render goes to the model role "ui".
const cardRepairs = 2

func (t *turn) showCard(ctx context.Context, args cardArgs) (string, error) {
	if !t.Kit.App.Agent.Cards {
		return "", errors.New("this app shows no cards of yours; answer in words")
	}
	body := args.Card
	e, err := seat.CardEvent(args.Slot, body, "")
	for range cardRepairs {
		if err == nil || len(body) > maxVariables {
			break
		}
		reply, failure := t.Kit.Models.Complete(ctx, "ui", llm.Request{Verbatim: true, MaxTokens: t.Kit.App.Agent.MaxTokens, Messages: []llm.Message{
			{Role: llm.System, Text: prompt("fix_card")},
			{Role: llm.User, Text: fmt.Sprintf("Error: %v\n\nCard: %s", err, body)},
		}})
		if failure != nil {
			return "", errors.Join(err, failure)
		}
		// An empty answer must not be taken for a wish to clear the slot.
		if repaired, _ := jsonrepair.Repair(reply.Text[max(strings.Index(reply.Text, "{"), 0):]); len(jsonval.Object([]byte(repaired))) > 0 {
			body = []byte(repaired)
			e, err = seat.CardEvent(args.Slot, body, "")
		}
	}
	if err != nil {
		return "", fmt.Errorf("the card cannot be shown: %w", err)
	}
	return "Done.", t.log(e)
}

func (t *turn) openPanel(_ context.Context, web contract.Webview) (string, error) {
	return "Done.", t.OpenPage(t.task, web)
}

func (t *turn) updatePlan(_ context.Context, plan event.Plan) (string, error) {
	if len(jsonval.Encode(plan)) > seat.MaxResult {
		return "", errors.New("the plan is too long; use a few short steps")
	}
	return "Done.", t.log(event.Event{Kind: event.KindPlan, Plan: &plan})
}
