package llm

import (
	"encoding/json"
	"slices"
	"strings"

	"agentforge/agent/event"
	"agentforge/agent/llm/schema"
	"agentforge/agent/llm/textprotocol"
)

// asText writes tools, calls and results as the text protocol has them.
func asText(messages []Message, tools []Tool) []Message {
	offered := make([]textprotocol.Tool, len(tools))
	for i, t := range tools {
		offered[i] = textprotocol.Tool(t)
	}
	var out []Message
	names := map[string]string{}
	for _, m := range messages {
		switch m.Role {
		case Assistant:
			var uses []textprotocol.Use
			for _, c := range m.Calls {
				names[c.ID] = c.Name
				uses = append(uses, textprotocol.Use{Action: c.Name, Parameters: c.Args})
			}
			m = Message{Role: Assistant, Text: textprotocol.Encode(m.Text, uses)}
		case ToolResult:
			m = Message{Role: User, Text: textprotocol.Result(names[m.CallID], m.Text)}
		}
		out = append(out, m)
	}
	if len(out) == 0 || out[0].Role != System {
		out = slices.Insert(out, 0, Message{Role: System})
	}
	out[0].Text = strings.TrimSpace(out[0].Text + "\n\n" + textprotocol.Instructions(offered))
	return out
}

func replySchema(tools []Tool, rules schema.Rules) json.RawMessage {
	offered := make([]textprotocol.Tool, len(tools))
	for i, t := range tools {
		offered[i] = textprotocol.Tool{Name: t.Name, Schema: schema.Repair(t.Schema, rules)}
	}
	return textprotocol.Schema(offered)
}

// decodedCalls turns a reply in the text protocol into the calls that a model with tools would have made.
func decodedCalls(r textprotocol.Reply, tools []Tool) []Call {
	var calls []Call
	add := func(name string, args json.RawMessage) {
		calls = append(calls, Call{ID: newID(), Name: name, Args: args})
	}
	show := func(slot event.Slot, card json.RawMessage) {
		if card == nil {
			return
		}
		if strings.Trim(string(card), "{} \t\r\n") == "" {
			card = nil
		}
		add(ShowCard, object(map[string]any{"slot": slot, "card": card}))
	}
	if r.Variables != nil {
		add(SetVariables, object(map[string]any{"changes": r.Variables}))
	}
	show(event.Global, r.Global)
	show(event.Assist, r.Assist)
	for _, use := range r.Tools {
		if add(toolNamed(use.Action, tools), use.Parameters); use.Err != nil {
			calls[len(calls)-1].Broken = use.Err.Error()
		}
	}
	if r.Panel != nil {
		add(OpenPanel, r.Panel)
	}
	return calls
}

// toolNamed also takes "server/tool", or a bare name that fits only one tool.
func toolNamed(action string, tools []Tool) string {
	var fitting []string
	short := portableName(action)
	for _, t := range tools {
		if t.Name == action {
			return action
		}
		// A bare name may leave out the server, but no part of the tool's own name.
		rest, _ := strings.CutPrefix(t.Name, "mcp_")
		if _, bare, _ := strings.Cut(rest, "_"); rest != t.Name && (rest == short || bare == short) {
			fitting = append(fitting, t.Name)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return action
}

// object builds the arguments of a host tool from parts that are valid JSON.
func object(fields map[string]any) json.RawMessage {
	data, _ := json.Marshal(fields)
	return data
}
