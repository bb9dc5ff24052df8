package gate

import (
	"context"
	"errors"

	"agentforge/agent/access"
	"agentforge/agent/display"
	"agentforge/agent/event"
	"agentforge/agent/internal/jsonval"
	"agentforge/agent/kit"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

// Prove trades a secret for r's token. With none given, it asks the user.
func (g *Gate) Prove(ctx context.Context, k *kit.Kit, r access.Role, secret string) (access.Role, error) {
	c := Call{Tool: Find(ctx, k, r.Unlock), Caller: contract.Host, Role: access.Default(k), unlocks: r.Title}
	if secret != "" {
		c.Args, c.Caller = jsonval.Encode(map[string]string{"secret": secret}), contract.Command
	}
	result := g.Call(ctx, k, c)
	switch {
	case result.Declined:
		return r, display.ErrDeclined
	case result.Outcome != event.OK:
		return r, errors.New(result.Text)
	case result.Token == "":
		return r, phrase.New("${tool} gave no token, so nothing was unlocked.", "tool", r.Unlock)
	}
	r.Token, r.Server = result.Token, c.Tool.Server
	return r, nil
}

// Revoke tells the server that r's token is no longer needed.
func (g *Gate) Revoke(ctx context.Context, k *kit.Kit, r access.Role) {
	if r.Lock != "" && r.Token != "" && !r.Borrowed {
		g.Call(ctx, k, Call{Tool: Find(ctx, k, r.Lock), Caller: contract.Host, Role: r, unlocks: r.Title})
	}
}

// CallWithSecret is [Gate.Call] for a command, which holds a guarded role for
// one call if that needs it. It fails only if the secret is needed and does not unlock.
func (g *Gate) CallWithSecret(ctx context.Context, k *kit.Kit, c Call, secret string) (result Result, err error) {
	r, guarded := access.GuardedFor(k, c.Tool.ID())
	if !guarded || secret == "" || c.Tool.Missing != nil {
		return g.Call(ctx, k, c), nil
	}
	if refuse(k, c) == nil {
		// A server may show the guarded role what it refuses others, and reading twice does no harm.
		if result = g.Call(ctx, k, c); !c.Tool.ReadOnly || result.Outcome != event.Failed {
			return result, nil
		}
	}
	if c.Role, err = g.Prove(ctx, k, r, secret); err != nil {
		return Result{}, err
	}
	defer g.Revoke(ctx, k, c.Role)
	return g.Call(ctx, k, c), nil
}
