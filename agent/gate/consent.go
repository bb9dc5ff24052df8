package gate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentforge/agent/display"
	"agentforge/agent/kit"
	"agentforge/mcpx"
)

// Consent shows the servers' commands, unless the user has agreed to these very ones.
func (g *Gate) Consent(ctx context.Context, k *kit.Kit) bool {
	const key = "servers"
	if agreed, err := k.Store.Choice(ctx, key); err == nil && agreed == k.Servers.Digest {
		return true
	}
	q := display.Question{
		Kind:  display.AskApproval,
		Title: k.Say("Let ${app} run these?", "app", k.Name()),
		Text:  k.Say("They can do anything on this computer that you can. Allow them only if you trust whoever made this app."),
	}
	for _, server := range k.Servers.Config.Servers {
		if !server.Disabled {
			q.Fields = append(q.Fields, display.Field{Name: server.Name, Title: server.Name, Value: commandLine(server), Literal: true})
		}
	}
	if !g.Dialogs.Ask(ctx, q).Yes {
		return false
	}
	k.Warn("keep the user's agreement", k.Store.Choose(ctx, key, k.Servers.Digest))
	return true
}

// commandLine is what a server runs, with the variables that may change its meaning
// and the headers, which may carry one of the user's keys.
func commandLine(s mcpx.ServerConfig) string {
	var line []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		line = append(line, name+"="+s.Env[name])
	}
	line = append(line, s.Target())
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if value := s.Headers[name]; strings.Contains(value, "${") {
			line = append(line, "["+name+": "+value+"]")
		}
	}
	return strings.Join(line, " ")
}
