package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"agentforge/agent/event"
	"agentforge/agent/store"
	"agentforge/apps"
	"agentforge/internal/deck"
	"agentforge/internal/words"
	"agentforge/mcpx"
	"agentforge/mcpx/contract"
)

// A tool is a server's tool or, with no Server, one of the host's own.
type tool struct {
	mcpx.Tool
	run func(context.Context, json.RawMessage) (string, error) // a host tool's
	// missing says why there is no such tool. Its call is still refused and audited.
	missing error
}

func (t tool) id() string {
	if t.Server == "" {
		return t.Name
	}
	return t.ID()
}

// find looks up "server/tool", a bare name or the name that the model sees.
func (a *Agent) find(ctx context.Context, k *kit, name string) tool {
	hub, err := a.hub(k)
	var found mcpx.Tool
	if err == nil {
		found, err = hub.Find(ctx, name)
	}
	if err != nil {
		return tool{Tool: mcpx.Tool{Name: name, WireName: name, Title: a.say("Unknown step", nil)}, missing: err}
	}
	return k.serverTool(found)
}

func (k *kit) serverTool(t mcpx.Tool) tool {
	t.Title = k.translate(cmp.Or(t.Title, phrase(t.Name)))
	return tool{Tool: t}
}

// A call is a request to run a tool.
type call struct {
	tool   tool
	args   json.RawMessage
	caller contract.Caller
	role   role
	// unlocks is the title of the role that this call enters or leaves. No role's list applies to it.
	unlocks string
	aside   bool   // a team asked for it, by a name that the app gave
	pressed bool   // a button asked for it, whoever wrote the card
	button  string // the title of that button
	// objection is the caller's own reason why this must not run.
	objection string

	conversation int64  // whose step it is, or 0
	owner        string // whose journal it goes in
	task         string // what undo takes back as one
	progress     func(done, total float64, message string)

	seal, setAside string // see [contract.SealKey] and [contract.AsideKey]
}

// A Result is what came of a call. A refusal is a Result too, so that the model can react to it.
type Result struct {
	Outcome event.Outcome
	Text    string
	// Structured still holds the result's secrets; nothing else here does.
	Structured json.RawMessage

	screen   contract.Screen
	images   []event.Image
	raw      json.RawMessage // the MCP result, for a view
	change   event.Change
	token    string
	declined bool // by the user, who need not be told
}

func refused(why string) Result { return Result{Outcome: event.Refused, Text: why} }

func declined() Result {
	return Result{Outcome: event.Refused, Text: "The user did not allow this. Do not try it again unless they ask.", declined: true}
}

// gate runs one tool for any caller: the model, a card, a view, the command
// line or the host. Nothing else calls a tool.
func (a *Agent) gate(ctx context.Context, k *kit, c call) (result Result) {
	defer a.audit(ctx, &c, &result, time.Now())

	if why := cmp.Or(a.keptFrom(k, c.role), a.refuse(k, c)); why != "" {
		return refused(why)
	}
	args, err := a.conform(k, c)
	if err != nil {
		return refused(err.Error())
	}
	c.args = args
	p, err := a.propose(ctx, k, c)
	if err != nil {
		return failed(err)
	}
	if !a.approve(ctx, k, c, p.Preview) {
		return declined()
	}
	return a.withSecrets(ctx, k, c, func(c call) Result { return a.carryOut(ctx, k, c, p) })
}

// refuse returns why this caller may not use this tool, or "".
func (a *Agent) refuse(k *kit, c call) string {
	t := c.tool
	switch {
	case t.missing != nil:
		return t.missing.Error()
	case c.objection != "":
		return c.objection
	case t.Server == "" || c.unlocks != "":
		return ""
	case c.caller == contract.Model && (!t.ForModel && !c.aside || k.isUnlock(t.Tool)), c.caller == contract.View && !t.ForApp:
		return a.say("${tool} cannot be used from here.", deck.Vars{"tool": t.Title})
	case c.caller == contract.Model && apps.Match(k.app.Tools.Deny, t.ID()):
		return a.say("This app does not allow ${tool}.", deck.Vars{"tool": t.Title})
	case apps.Match(c.role.Tools, t.ID()) || k.isUnlock(t.Tool):
		return ""
	}
	r, ok := k.guardedRoleFor(t.ID())
	switch {
	case !ok:
		return a.say("This app does not allow ${tool}.", deck.Vars{"tool": t.Title})
	case c.caller == contract.Command:
		return a.say("${tool} needs the ${role} role. Give its secret in AGENTFORGE_PIN.", deck.Vars{"tool": t.ID(), "role": r.name})
	}
	return a.say("Only ${role} can do that. Unlock first.", deck.Vars{"role": r.Title})
}

func (k *kit) isUnlock(t mcpx.Tool) bool {
	_, ok := k.roleWith(func(r role) bool { return r.Unlock == t.ID() || r.Unlock == t.Name })
	return ok
}

// maxImageBytes is the most image data that one result keeps.
const maxImageBytes = 8 << 20

// run sends the call. The hub holds the deadline, and the cap on a message's size.
func (a *Agent) run(ctx context.Context, k *kit, c call) Result {
	if ctx.Err() != nil {
		return refused(a.say("Stopped before it began.", nil))
	}
	var r mcpx.Result
	var err error
	if c.tool.run != nil {
		r.Text, err = c.tool.run(ctx, c.args)
	} else {
		_, secrets := c.tool.inSchema().hide(object(c.args))
		r, err = k.servers.hub.Call(ctx, c.tool.Tool, c.args, mcpx.CallOptions{Meta: a.meta(k, c), Progress: c.progress, Secrets: secrets})
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return Result{Outcome: event.Interrupted, Text: a.say(interrupted, nil)}
	case err != nil:
		return Result{Outcome: event.Failed, Text: a.sayError(err)}
	}
	result := Result{Outcome: event.OK, Text: r.Text, Structured: r.Structured, screen: r.Screen, raw: r.Raw}
	if r.IsError {
		result.Outcome = event.Failed
	}
	size := 0
	for _, image := range r.Images {
		if size += len(image.Data); size > maxImageBytes {
			result.Text += "\n[An image was left out: a result may hold 8 MiB of them.]"
			break
		}
		result.images = append(result.images, event.Image(image))
	}
	return result
}

// meta is what the host tells a server about a call.
func (a *Agent) meta(k *kit, c call) map[string]any {
	meta := map[string]any{contract.LanguageKey: k.language, contract.CallerKey: string(c.caller)}
	if c.seal != "" {
		meta[contract.SealKey] = c.seal
	}
	if c.setAside != "" {
		meta[contract.AsideKey] = c.setAside
	}
	if c.conversation != 0 {
		meta[contract.ConversationKey] = strconv.FormatInt(c.conversation, 10)
	}
	if c.role.token != "" && c.role.server == c.tool.Server {
		meta[contract.TokenKey], meta[contract.AppsKey] = c.role.token, a.otherApps(k)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.chatLocked(k, c.role) == ChatReady {
		meta[contract.ChatKey] = cmp.Or(a.lastTurn[a.ownerLocked(c.role).id], contract.NoTurnYet)
	}
	return meta
}

const interrupted = "This step was interrupted. It may or may not have taken effect."

func (a *Agent) audit(ctx context.Context, c *call, result *Result, began time.Time) {
	const maxText = 2000
	record := store.Record{
		Time: began, Tool: c.tool.id(), Caller: string(c.caller), Role: c.role.name, Conversation: c.conversation,
		Args: words.Clip(string(c.tool.redact(c.args)), maxText), Outcome: result.Outcome, Millis: time.Since(began).Milliseconds(),
	}
	if result.Outcome != event.OK {
		record.Detail = words.Clip(result.Text, maxText)
	}
	a.log.Debug("tool call", "tool", record.Tool, "caller", record.Caller, "outcome", record.Outcome, "took", time.Since(began))
	a.warn("keep an audit record", a.store.Record(context.WithoutCancel(ctx), record))
}

// Audit returns the last limit audit records, oldest first.
func (a *Agent) Audit(ctx context.Context, limit int) ([]store.Record, error) {
	return a.store.Audit(ctx, limit)
}

// Call runs one tool for the command line, outside any conversation. It fails
// only if [Config.Secret] is needed and does not unlock.
func (a *Agent) Call(ctx context.Context, name string, args json.RawMessage) (Result, error) {
	k, s := a.kit.Load(), a.seated()
	c := call{tool: a.find(ctx, k, name), args: args, caller: contract.Command, role: s.role, task: rand.Text()}
	if len(c.tool.Preview) > 0 { // its changes belong to whoever is at the keyboard
		s, err := a.current(ctx)
		if err != nil {
			return Result{}, err
		}
		c.owner = s.conversation.owner.id
	}
	r, guarded := k.guardedRoleFor(c.tool.id())
	mayUnlock := guarded && a.config.Secret != "" && c.tool.missing == nil
	unlock := mayUnlock && a.refuse(k, c) != ""
	var result Result
	if !unlock {
		result = a.gate(ctx, k, c)
		// A server may show the guarded role what it refuses others, and reading twice does no harm.
		unlock = mayUnlock && c.tool.ReadOnly && result.Outcome == event.Failed
	}
	if unlock {
		var err error
		if c.role, err = a.prove(ctx, k, r, a.config.Secret); err != nil {
			return Result{}, err
		}
		defer a.revoke(ctx, k, c.role)
		result = a.gate(ctx, k, c)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return result, ctx.Err()
	}
	if result.declined { // the usual words are for a model
		result.Text = a.say("Nothing was done.", nil)
	}
	return result, nil
}
