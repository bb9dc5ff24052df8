package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"agentforge/agent/display"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/kit"
	"agentforge/apps"
	"agentforge/internal/words"
	"agentforge/mcpx/contract"
)

// approve puts a call to the user, and reports whether it may run.
func (g *Gate) approve(ctx context.Context, k *kit.Kit, c Call, preview contract.Preview) bool {
	q, _ := approval(k, c, preview)
	// A role that locked while the dialog was open approves nothing. A command's role is its own, and never held.
	return g.confirm(ctx, k, c.Tool.ID(), q) && (c.Caller == contract.Command || g.Desk.Role().Token == c.Role.Token)
}

// asks reports whether the user must be asked about a call.
func (g *Gate) asks(ctx context.Context, k *kit.Kit, c Call, preview contract.Preview) bool {
	q, needed := approval(k, c, preview)
	return needed && !g.allowed(ctx, k, c.Tool.ID(), q)
}

// approval is the question that a call raises, unless its caller or the app has settled it.
func approval(k *kit.Kit, c Call, preview contract.Preview) (q display.Question, needed bool) {
	if c.Caller != contract.Model && !preview.Confirm || c.Tool.Server == "" {
		return q, false
	}
	everyTime := preview.Confirm || preview.Sensitive || apps.Match(k.App.Tools.Confirm, c.Tool.ID())
	if !everyTime && apps.Match(k.App.Tools.Allow, c.Tool.ID()) {
		return q, false
	}
	q = display.Question{
		Kind: display.AskApproval, Title: c.Tool.Title, Text: preview.Summary, Diff: preview.Diff,
		Always: !everyTime && !preview.Permanent, Place: preview.Place, Sensitive: preview.Sensitive,
		InPerson:  preview.Sensitive && c.Caller == contract.Model,
		Permanent: preview.Permanent || !c.Tool.ReadOnly && len(preview.Paths) == 0 && preview.Summary == "",
	}
	if q.Confirm = preview.Confirm; q.Confirm {
		q.Verb = preview.Verb
		if c.Caller == contract.Button { // a model may have called its button anything
			q.Verb = cmp.Or(q.Verb, c.Button)
		}
	}
	if preview.Summary == "" && preview.Diff == "" {
		q.Fields = describe(k, c.Tool, c.Args)
	}
	return q, true
}

// describe lays a call's arguments out for someone who does not read JSON.
func describe(k *kit.Kit, t Tool, args json.RawMessage) (fields []display.Field) {
	values, s := jsonval.Object(t.redact(args)), parseSchema(t.Schema)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, display.Field{Name: name, Title: label(k, s, name), Value: jsonval.Plain(values[name])})
	}
	return fields
}

func label(k *kit.Kit, s schema, name string) string {
	return k.Translate(cmp.Or(s.Properties[name].Title, words.Title(name)))
}
