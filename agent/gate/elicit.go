package gate

import (
	"context"
	"encoding/json"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"agentforge/agent/display"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/kit"
	"agentforge/internal/card"
	"agentforge/mcpx/contract"
)

// elicit puts a server's form to the user. It comes back, with what was typed
// and a reason beside each wrong field, until the answers fit the schema.
func (r Requests) elicit(ctx context.Context, server, message string, schema json.RawMessage) (json.RawMessage, bool, error) {
	k := r.Kit()
	form, err := card.Form(message, schema)
	if err != nil {
		return nil, false, err
	}
	q := display.Question{Kind: display.AskForm, Title: k.Say("${server} asks", "server", serverTitle(k, server)), Card: refill(form, nil, nil)}
	for {
		answer := r.Gate.Dialogs.Ask(ctx, q)
		if !answer.Yes {
			return nil, false, ctx.Err()
		}
		values, faults := readForm(k, schema, card.Inputs(form), answer.Values)
		if len(faults) == 0 {
			return jsonval.Encode(values), true, ctx.Err()
		}
		q.Card = refill(form, answer.Values, faults)
	}
}

// readForm gives each answer its type, or says by the field's name what is wrong with it.
func readForm(k *kit.Kit, raw json.RawMessage, inputs []card.Input, typed map[string]string) (values map[string]any, faults map[string]string) {
	s := parseSchema(raw)
	var more struct {
		Properties map[string]struct {
			Format  string
			Default any
		}
	}
	_ = json.Unmarshal(raw, &more) // the form was drawn from it
	values, faults = map[string]any{}, map[string]string{}
	for _, in := range inputs {
		text, field, name := typed[in.ID], s.Properties[in.ID], label(k, s, in.ID)
		switch format, known := formats[more.Properties[in.ID].Format]; {
		case strings.TrimSpace(text) == "":
			if slices.Contains(s.Required, in.ID) && more.Properties[in.ID].Default == nil {
				faults[in.ID] = k.Say("${field} is needed.", "field", name)
			}
		case field.is("array") && len(in.Choices) > 0:
			values[in.ID] = ticked(in.Choices, text)
		case known:
			exact, ok := format.read(strings.TrimSpace(width.Narrow.String(text)))
			if values[in.ID] = exact; !ok {
				faults[in.ID] = k.Say(format.refusal, "field", name)
			}
		default:
			values[in.ID] = field.convert(text)
		}
	}
	for _, fault := range validate(raw, values) {
		if at := fault.InstanceLocation; len(at) > 0 && faults[at[0]] == "" {
			faults[at[0]] = strings.Join(explain(k, Call{Caller: contract.Button}, s, fault), " ")
		}
	}
	return values, faults
}

// ticked splits the value of a multiple choice, in which a choice may have commas of its own.
func ticked(choices []card.Choice, text string) (items []any) {
	for parts := strings.Split(text, ","); len(parts) > 0; {
		n := len(parts)
		for n > 1 && !slices.ContainsFunc(choices, func(c card.Choice) bool { return c.Value == strings.Join(parts[:n], ",") }) {
			n--
		}
		items, parts = append(items, strings.Join(parts[:n], ",")), parts[n:]
	}
	return items
}

// formats are those that MCP allows a form's text to have.
var formats = map[string]struct {
	read    func(typed string) (exact string, ok bool)
	refusal string
}{
	"email": {func(typed string) (string, bool) {
		parsed, err := mail.ParseAddress(typed)
		if err != nil {
			return "", false
		}
		return parsed.Address, true
	}, "${field} must be an e-mail address, such as nameExample.org."},
	"uri": {func(typed string) (string, bool) {
		u, err := url.Parse(typed)
		return typed, err == nil && u.IsAbs() && u.Host+u.Path+u.Opaque != "" && !strings.Contains(typed, " ")
	}, "${field} must be a whole address, such as https://example.org."},
	"date": {moment(time.DateOnly, "2006-1-2", "2006/1/2"), "${field} must be a date, such as 2030-01-31."},
	"date-time": {
		moment(time.RFC3339Nano, "2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006/1/2 15:04"),
		"${field} must be a date and a time, such as 2030-01-31 09:00.",
	},
}

// moment reads any of the layouts, in local time, and writes the first.
func moment(layouts ...string) func(string) (string, bool) {
	return func(typed string) (string, bool) {
		for _, layout := range layouts {
			if t, err := time.ParseInLocation(layout, typed, time.Local); err == nil {
				return t.Format(layouts[0]), true
			}
		}
		return "", false
	}
}

// refill returns a form that holds what was typed, with each fault under its field.
func refill(form json.RawMessage, typed, faults map[string]string) json.RawMessage {
	whole := jsonval.Object(form)
	elements, _ := whole["body"].([]any)
	body := []any{}
	for _, element := range elements {
		node, _ := element.(map[string]any)
		id, _ := node["id"].(string)
		if node["type"] == "Input.Number" { // a browser's number box drops the keys that it dislikes, and makes 15 of 1,5
			node["type"], node["value"] = "Input.Text", jsonval.Plain(node["value"])
			delete(node, "min")
			delete(node, "max")
		}
		if text, ok := typed[id]; ok {
			node["value"] = text
		}
		body = append(body, node)
		if fault := faults[id]; fault != "" {
			run := map[string]any{"type": "TextRun", "text": fault, "color": "attention"}
			body = append(body, map[string]any{"type": "RichTextBlock", "spacing": "small", "inlines": []any{run}})
		}
	}
	whole["body"] = body
	return jsonval.Encode(whole)
}
