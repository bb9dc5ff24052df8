package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"agentforge/apps"
	"agentforge/internal/words"
	"agentforge/mcpx/contract"
)

// approve reports whether the call may run, asking the user if the model
// wants it or its preview calls for that.
func (a *Agent) approve(ctx context.Context, k *kit, c call, preview contract.Preview) bool {
	q, needed := k.approval(c, preview)
	// A role that locked while the dialog was open approves nothing. A command's role is its own, and never seated.
	return !needed || a.confirm(ctx, c.tool.ID(), q) && (c.caller == contract.Command || a.seated().role.token == c.role.token)
}

// asks reports whether [Agent.approve] would put a question to the user.
func (a *Agent) asks(ctx context.Context, k *kit, c call, preview contract.Preview) bool {
	q, needed := k.approval(c, preview)
	return needed && !a.allowed(ctx, c.tool.ID(), q)
}

// approval is the question that a call raises, unless its caller or the app has settled it.
func (k *kit) approval(c call, preview contract.Preview) (q Question, needed bool) {
	if c.caller != contract.Model && !preview.Confirm || c.tool.Server == "" {
		return q, false
	}
	everyTime := preview.Confirm || preview.Sensitive || apps.Match(k.app.Tools.Confirm, c.tool.ID())
	if !everyTime && apps.Match(k.app.Tools.Allow, c.tool.ID()) {
		return q, false
	}
	q = Question{
		Kind: AskApproval, Title: c.tool.Title, Text: preview.Summary, Diff: preview.Diff,
		Always: !everyTime && !preview.Permanent, Place: preview.Place, Sensitive: preview.Sensitive,
		InPerson:  preview.Sensitive && c.caller == contract.Model,
		Permanent: preview.Permanent || !c.tool.ReadOnly && len(preview.Paths) == 0 && preview.Summary == "",
	}
	if q.Confirm = preview.Confirm; q.Confirm {
		q.Verb = preview.Verb
		if c.caller == contract.Button { // a model may have called its button anything
			q.Verb = cmp.Or(q.Verb, c.button)
		}
	}
	if preview.Summary == "" && preview.Diff == "" {
		q.Fields = k.describe(c.tool, c.args)
	}
	return q, true
}

// describe lays a call's arguments out for someone who does not read JSON.
func (k *kit) describe(t tool, args json.RawMessage) (fields []Field) {
	values, s := object(t.redact(args)), parseSchema(t.Schema)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, Field{Name: name, Title: k.label(s, name), Value: plain(values[name])})
	}
	return fields
}

func (k *kit) label(s schema, name string) string {
	return k.translate(cmp.Or(s.Properties[name].Title, phrase(name)))
}

// phrase turns "read_file" or "readFile" into "Read file".
func phrase(name string) string {
	runes := []rune(strings.Join(words.Split(name), " "))
	if len(runes) == 0 || runes[0] > unicode.MaxASCII {
		return name
	}
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// plain writes a JSON value without its punctuation.
func plain(v any) string {
	var parts []string
	switch v := v.(type) {
	case nil:
	case []any:
		for _, item := range v {
			parts = append(parts, plain(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+": "+plain(v[key]))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(parts, ", ")
}
