package guard

import (
	"bytes"
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	spoken "agentforge/internal/phrase"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
)

// A call is one use of a tool.
type call struct {
	*Guard
	voice
	ctx      context.Context
	from     *visitor
	caller   contract.Caller
	isParent bool
	chat     string            // see [contract.ChatKey]
	apps     map[string]string // see [contract.AppsKey]
	form     form              // nil unless a form of the guard's own made the call
}

// A handler runs a tool. Its result is the structured content.
type handler struct {
	run     func(*call, json.RawMessage) (any, error)
	preview func(*call, json.RawMessage) (any, error) // nil if it has none
}

// answers makes a handler of a method that takes typed arguments.
func answers[Args, Result any](method func(*call, Args) (Result, error)) handler {
	return handler{run: func(c *call, raw json.RawMessage) (any, error) {
		var args Args
		raw, err := c.prepare(raw)
		if err != nil {
			return nil, err
		}
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&args); err != nil {
			if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && strings.HasPrefix(e.Type.String(), "int") {
				return nil, refuse("${field} must be a whole number of a sensible size.", vars{"field": e.Field})
			}
			return nil, refuse("The arguments cannot be used: ${why}.", vars{"why": strings.TrimPrefix(err.Error(), "json: ")})
		}
		return method(c, args)
	}}
}

// prepare reads what people, and the guard's own forms, put in a call's arguments.
func (c *call) prepare(raw json.RawMessage) (json.RawMessage, error) {
	var args arguments
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&args) != nil {
		return nil, refuse("The arguments must be one JSON object.", nil)
	}
	c.form = args.takeForm()
	if err := args.readDurations(c.form != nil); err != nil {
		return nil, err
	}
	return json.Marshal(args)
}

// serveTool is the one way into every tool. With fresh it ticks first, so that
// the tool sees, and settles, the play up to this moment.
func (g *Guard) serveTool(run func(*call, json.RawMessage) (any, error), parent, early, fresh bool) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		args, err := json.Marshal(req.Params.Arguments)
		if err != nil {
			return nil, err
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		if fresh {
			g.tick(ctx, false)
		}
		c := g.newCall(ctx, contract.CallOf(req))
		var result any
		switch {
		case !early && g.state.Lost:
			err = refuse("Game Time's records and their spare copy were both destroyed. Games are blocked until a parent sets it up again.", nil)
		case !early && !g.ready():
			err = refuse("Game Time is not set up yet. Open the app, or call gametime/setup.", nil)
		case parent && !c.isParent:
			err = refuse("Only a parent can do that. Unlock with the parent PIN first.", nil)
		default:
			result, err = run(c, args)
		}
		g.saveIfDue(ctx)
		g.publish()
		return c.result(result, err)
	}
}

func (g *Guard) newCall(ctx context.Context, meta contract.Call) *call {
	v, _ := ctx.Value(visitorKey{}).(*visitor)
	seat := g.seat(v.account)
	seat.language = cmp.Or(meta.Language, seat.language)
	c := &call{Guard: g, voice: g.voice(seat.language), ctx: ctx, from: v, caller: meta.Caller, chat: meta.Chat, apps: meta.Apps}
	c.isParent = v.token != "" && subtle.ConstantTimeCompare([]byte(meta.Token), []byte(v.token)) == 1
	// The host's own refreshes do not show that a parent is still there.
	if c.isParent && c.caller != contract.Host {
		v.stay(g.now())
		c.nameFormer()
	}
	return c
}

// result encodes under the lock, as a result may share memory with the state.
func (c *call) result(result any, err error) (*mcp.CallToolResult, error) {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok {
		return mcp.NewToolResultError(c.say(refusal.English, refusal.Vars)), nil
	} else if unread, ok := errors.AsType[*timetext.Error](err); ok {
		return mcp.NewToolResultError(unread.In(spoken.In(c.language))), nil
	} else if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	encoded, err := json.Marshal(result)
	text := string(encoded)
	if r, ok := result.(interface{ forModel() string }); ok {
		text = r.forModel()
	}
	return mcp.NewToolResultStructured(json.RawMessage(encoded), text), err
}

// A reply is a result that is mostly for the screen. Embed it to add fields.
type reply struct {
	contract.Screen
	text string // for a model; the Message if empty
}

func (r reply) forModel() string { return cmp.Or(r.text, r.Message, "Shown.") }

func message(text string) reply { return reply{Screen: contract.Screen{Message: text}} }

// show returns a reply that puts a card in the panel.
func (c *call) show(card string, data any) (reply, error) {
	filled, err := c.deck.Card(spoken.In(c.language), card, data)
	return reply{Screen: contract.Screen{Cards: &contract.Cards{Global: filled}}}, err
}

// whose finds the child that a call names. With no name it is the only child,
// or else the one at this screen.
func (c *call) whose(name string) (*ledger.Child, error) {
	children, name := c.state.Family.Children, strings.TrimSpace(name)
	var names []string
	for _, child := range children {
		if child.ID == name || strings.EqualFold(child.Name, name) || name == "" && len(children) == 1 {
			return child, nil
		}
		names = append(names, child.Name)
	}
	if name != "" {
		return nil, refuse("There is no child called “${name}”. The children are ${names}.", vars{"name": name, "names": c.list(names)})
	}
	if child := c.player(c.from.account); child != nil && !c.isParent {
		return child, nil
	}
	return nil, refuse("Say which child: ${names}.", vars{"names": c.list(names)})
}

const everyChild = "*"

func meansEveryChild(name string) bool { return name == "" || name == everyChild }

// oneOrAll finds the child that a call names, or with no name every child.
func (c *call) oneOrAll(name string) ([]*ledger.Child, error) {
	if meansEveryChild(name) {
		return c.state.Family.Children, nil
	}
	child, err := c.whose(name)
	return []*ledger.Child{child}, err
}
