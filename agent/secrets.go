package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"agentforge/agent/event"
	"agentforge/internal/deck"
	"agentforge/mcpx/contract"
)

// A field that a schema marks writeOnly is a secret. It passes between a dialog
// of the host's and the server, and is in no event, log or request.

const (
	redacted   = "[hidden]"
	tokenField = "token"
)

// asksSecrets reports whether a person is there to type what the caller left out.
func asksSecrets(c contract.Caller) bool { return c != contract.Command }

// inSchema is the tool's input schema. An unlock tool's secret is one even if its server forgot to say so.
func (t tool) inSchema() schema {
	s := parseSchema(t.Schema)
	if field, ok := s.Properties["secret"]; ok {
		field.WriteOnly = true
		s.Properties["secret"] = field
	}
	return s
}

// hide replaces the secrets in v, and returns what they were.
func (s schema) hide(v any) (hidden any, secrets []string) {
	if s.WriteOnly {
		return redacted, []string{plain(v)}
	}
	var inner []string
	switch v := v.(type) {
	case map[string]any:
		for name, field := range v {
			v[name], inner = s.Properties[name].hide(field)
			secrets = append(secrets, inner...)
		}
	case []any:
		for i := 0; s.Items != nil && i < len(v); i++ {
			v[i], inner = s.Items.hide(v[i])
			secrets = append(secrets, inner...)
		}
	}
	return v, secrets
}

// redact returns arguments as they may be stored. Those of a tool that could
// not be found are dropped, since nothing says which are secret.
func (t tool) redact(args json.RawMessage) json.RawMessage {
	if t.missing != nil {
		return json.RawMessage("{}")
	}
	hidden, secrets := t.inSchema().hide(object(args))
	if len(secrets) == 0 && json.Valid(args) {
		return args
	}
	return encode(hidden)
}

// modelSchema is the input schema without its secrets.
func (t tool) modelSchema() json.RawMessage {
	secrets := t.inSchema().secrets()
	if len(secrets) == 0 {
		return t.Schema
	}
	whole := object(t.Schema)
	properties, _ := whole["properties"].(map[string]any)
	maps.DeleteFunc(properties, func(name string, _ any) bool { return slices.Contains(secrets, name) })
	if required, ok := whole["required"].([]any); ok {
		whole["required"] = slices.DeleteFunc(required, func(name any) bool { return slices.Contains(secrets, plain(name)) })
	}
	return encode(whole)
}

// secrets names the secret fields: the required ones in their order, then the rest.
func (s schema) secrets() (names []string) {
	for _, name := range slices.Concat(s.Required, slices.Sorted(maps.Keys(s.Properties))) {
		if s.Properties[name].WriteOnly && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (k *kit) secretField(s schema, name string) Field {
	field := s.Properties[name]
	return Field{Name: name, Title: k.label(s, name), Hint: k.translate(field.Description), Repeat: field.Repeat, Skip: !slices.Contains(s.Required, name)}
}

// withSecrets asks for the secrets that c lacks, runs it, and shows those that
// come back. If the server refuses, the dialog returns with its reason.
func (a *Agent) withSecrets(ctx context.Context, k *kit, c call, run func(call) Result) Result {
	s, given := c.tool.inSchema(), object(c.args)
	q := Question{Kind: AskSecret, Title: c.tool.Title}
	if c.unlocks != "" {
		q.Title = a.say("Unlock as ${role}", deck.Vars{"role": c.unlocks})
	}
	for _, name := range s.secrets() {
		if _, ok := given[name]; !ok && asksSecrets(c.caller) {
			q.Fields = append(q.Fields, k.secretField(s, name))
		}
	}
	if len(q.Fields) == 0 {
		return a.reveal(k, c, run(c))
	}
	for {
		answer := a.dialogs.ask(ctx, q)
		if !answer.Yes {
			return declined()
		}
		args := maps.Clone(given)
		for _, f := range q.Fields {
			if v := answer.Values[f.Name]; v != "" {
				args[f.Name] = s.Properties[f.Name].convert(v)
			}
		}
		c.args = encode(args)
		result := a.reveal(k, c, run(c))
		if result.Outcome != event.Failed || result.Text == q.Error && !a.config.Interactive {
			return result
		}
		q.Error = result.Text
	}
}

// reveal shows a result's secrets to the user, and takes every secret out of
// the parts that go anywhere else.
func (a *Agent) reveal(k *kit, c call, r Result) Result {
	out, values := parseSchema(c.tool.OutputSchema), object(r.Structured)
	if c.unlocks != "" || out.Properties[tokenField].WriteOnly {
		r.token, _ = values[tokenField].(string)
	}
	q := Question{Kind: AskReveal, Title: c.tool.Title}
	for _, name := range out.secrets() {
		if value := plain(values[name]); value != "" && name != tokenField {
			field := k.secretField(out, name)
			field.Value = value
			q.Fields = append(q.Fields, field)
		}
	}
	if len(q.Fields) > 0 && asksSecrets(c.caller) {
		a.dialogs.ask(a.life, q) // it is shown only once, so not even Stop takes it away
	}
	_, received := out.hide(values)
	_, sent := c.tool.inSchema().hide(object(c.args))
	return r.without(slices.Concat(received, sent, []string{r.token}), c.role.token)
}

// without takes secrets out of all but r.Structured. The token is on every call
// of a role, so it is looked for only where a quick look finds it.
func (r Result) without(secrets []string, token string) Result {
	if token != "" && (strings.Contains(r.Text, token) || bytes.Contains(r.raw, []byte(token))) {
		secrets = append(secrets, token)
	}
	var pairs []string
	for _, secret := range secrets {
		if secret != "" {
			pairs = append(pairs, secret, redacted)
		}
	}
	if len(pairs) == 0 {
		return r
	}
	scrub := strings.NewReplacer(pairs...).Replace
	r.Text, r.screen.Message, r.raw = scrub(r.Text), scrub(r.screen.Message), scrubJSON(r.raw, scrub)
	if cards := r.screen.Cards; cards != nil {
		r.screen.Cards = &contract.Cards{Global: scrubJSON(cards.Global, scrub), Assist: scrubJSON(cards.Assist, scrub)}
	}
	return r
}

// scrubJSON rewrites each string, and nothing else: a PIN may also be a number of seconds.
func scrubJSON(raw json.RawMessage, scrub func(string) string) json.RawMessage {
	var walk func(any) any
	walk = func(v any) any {
		switch v := v.(type) {
		case string:
			return scrub(v)
		case []any:
			for i := range v {
				v[i] = walk(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = walk(v[key])
			}
		}
		return v
	}
	v, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil
	}
	return encode(walk(v))
}
