package gate

import (
	"cmp"
	"context"
	"encoding/json"

	"agentforge/agent/access"
	"agentforge/agent/kit"
	"agentforge/agent/llm"
	"agentforge/internal/words"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// A Tool is a server's tool or, with no Server, one of the host's own.
type Tool struct {
	mcpx.Tool
	Run func(context.Context, json.RawMessage) (string, error) // a host tool's
	// Missing says why there is no such tool. Its call is still refused and audited.
	Missing error
}

// ID returns "server/tool", or a host tool's name.
func (t Tool) ID() string {
	if t.Server == "" {
		return t.Name
	}
	return t.Tool.ID()
}

// Find looks up "server/tool", a bare name or the name that the model sees.
func Find(ctx context.Context, k *kit.Kit, name string) Tool {
	hub, err := k.Hub()
	var found mcpx.Tool
	if err == nil {
		found, err = hub.Find(ctx, name)
	}
	if err != nil {
		return Tool{Tool: mcpx.Tool{Name: name, WireName: name, Title: k.Say("Unknown step")}, Missing: err}
	}
	return titled(k, found)
}

func titled(k *kit.Kit, t mcpx.Tool) Tool {
	t.Title = k.Translate(cmp.Or(t.Title, words.Title(t.Name)))
	return Tool{Tool: t}
}

// ForModel lists the tools that the gate would let a model call in a role. A
// server that is starting is waited for; one that fails leaves the others.
func ForModel(ctx context.Context, k *kit.Kit, r access.Role) (tools []Tool) {
	listed, err := k.Tools(ctx)
	k.Warn("list every tool", err)
	for _, found := range listed {
		if t := titled(k, found); refuse(k, Call{Tool: t, Caller: contract.Model, Role: r}) == nil {
			tools = append(tools, t)
		}
	}
	return tools
}

// Offer is the tool as a model is told of it.
func (t Tool) Offer() llm.Tool {
	return llm.Tool{Name: t.WireName, Description: cmp.Or(t.Description, t.Title), Schema: t.modelSchema()}
}

// Takes reports whether the tool's schema lists an argument.
func (t Tool) Takes(name string) bool {
	_, ok := parseSchema(t.Schema).Properties[name]
	return ok
}

// Secrets names the arguments that are secrets.
func (t Tool) Secrets() []string { return t.inSchema().secrets() }
