package guard

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

// handlers gives each tool in tools/*.json its code.
func handlers() map[string]handler {
	return map[string]handler{
		"home":   answers((*call).home),
		"status": answers((*call).status),

		"setup":             answers((*call).setup),
		"unlock":            answers((*call).unlock),
		"lock":              answers((*call).lock),
		"recover":           answers((*call).recover),
		"change_pin":        answers((*call).changePIN),
		"new_recovery_code": answers((*call).newRecoveryCode),
		"set_child_pin":     answers((*call).setChildPIN),

		"choose_player": answers((*call).choosePlayer),
		"sign_in":       answers((*call).choosePlayer),
		"sign_out":      answers((*call).signOut),
		"request_time":  answers((*call).requestTime),

		"parent":   answers((*call).parent),
		"overview": answers((*call).overview),

		"grant":            changes((*call).grant),
		"set_rules":        changes((*call).setRules),
		"set_game_rule":    changes((*call).setGameRule),
		"add_exception":    changes((*call).addException),
		"remove_exception": changes((*call).removeException),
		"pause":            changes((*call).pause),
		"parent_plays":     changes((*call).parentPlays),
		"stop_play":        changes((*call).stopPlay),
		"resume":           changes((*call).resume),
		"add_game":         changes((*call).addGame),
		"remove_game":      changes((*call).removeGame),
		"add_child":        changes((*call).addChild),
		"edit_child":       changes((*call).editChild),
		"remove_child":     changes((*call).removeChild),
		"set_family":       changes((*call).setFamily),
		"answer":           changes((*call).answer),

		"quiz":         answers((*call).quiz),
		"quiz_answer":  answers((*call).quizAnswer),
		"quiz_hint":    answers((*call).quizHint),
		"quiz_explain": answers((*call).quizExplain),

		"report":       answers((*call).report),
		"report_files": answers((*call).filesPage),
		"print_week":   answers((*call).printWeek),
		"export_csv":   answers((*call).exportCSV),
		"backup":       answers((*call).backup),
		"restore":      {answers((*call).restore).run, answers((*call).previewRestore).run},

		link.SyncTool:   answers((*call).sync),
		link.PermitTool: answers((*call).permit),
	}
}

// A toolFile describes tools, by name.
type toolFile map[string]struct {
	Title, Description string
	Parent             bool // it needs the parent's token
	Early              bool // it works before set-up
	ReadOnly           bool
	// For is who is offered it: "model" (and cards too), "app" (cards only) or "desktop".
	For        string
	Properties json.RawMessage
	Required   []string
	Output     json.RawMessage // properties; needed only to mark secrets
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

// A change is a parent's decision that has been checked but not yet made. So
// the preview that the parent confirms comes from the code that then acts.
type change struct {
	summary string
	apply   func()
	then    page // the screen to show afterwards
}

// changes makes a handler, with a preview, of a method that plans a change.
func changes[Args any](plan func(*call, Args) (change, error)) handler {
	return handler{
		run: answers(func(c *call, args Args) (reply, error) {
			ch, err := plan(c, args)
			if err != nil {
				return reply{}, err
			}
			c.commit(ch)
			r, err := c.parent(ch.then)
			r.Message, r.text = ch.summary, ""
			return r, err
		}).run,
		preview: answers(func(c *call, args Args) (contract.Preview, error) {
			ch, err := plan(c, args)
			return contract.Preview{Summary: ch.summary}, err
		}).run,
	}
}

// commit makes a change, and applies it at once to whatever is being played.
func (c *call) commit(ch change) {
	ch.apply()
	for _, child := range c.state.Family.Children {
		child.GraceAt = time.Time{}
	}
	c.note(ledger.Entry{Kind: ledger.Changed, Text: ch.summary})
	c.tick(c.ctx, true)
}

// A reply is a result that is mostly for the screen. Embed it to add fields.
type reply struct {
	contract.Screen
	text string // for a model; the Message if empty
}

func (r reply) forModel() string { return cmp.Or(r.text, r.Message, "Shown.") }

func message(text string) reply { return reply{Screen: contract.Screen{Message: text}} }

// A visitor is one connection.
type visitor struct {
	account string
	// token works on this connection only, so parent mode ends with the window's process.
	token   string
	until   time.Time
	session string // see [contract.Status]
	window  bool
	shown   glance
}

type visitorKey struct{}

func (v *visitor) endParentMode() { v.token, v.session = "", rand.Text() }

// parentIdle outlasts the host's own idle time, and matters only if the host fails to lock.
const parentIdle = 10 * time.Minute

// A call is one use of a tool.
type call struct {
	*Guard
	voice
	ctx      context.Context
	from     *visitor
	caller   contract.Caller
	isParent bool
	chat     string // see [contract.ChatKey]
}

// Serve speaks MCP with one client, whose account the OS has vouched for.
func (g *Guard) Serve(ctx context.Context, conn io.ReadWriter, account string) error {
	v := &visitor{account: account, session: rand.Text()}
	if !g.admit(v) {
		return fmt.Errorf("account %s already has %d connections", account, mostConnections)
	}
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if v.token != "" {
			g.seat(account).parentSeen = g.now()
		}
		delete(g.visitors, v)
	}()
	return contract.Serve(context.WithValue(ctx, visitorKey{}, v), g.server, &shortLines{Reader: conn}, conn)
}

func (g *Guard) admit(v *visitor) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	open := 0
	for other := range g.visitors {
		if other.account == v.account {
			open++
		}
	}
	if open < mostConnections {
		g.visitors[v] = true
	}
	return g.visitors[v]
}

func (g *Guard) newServer() (*server.MCPServer, error) {
	s := server.NewMCPServer("gametime", "1.0.0", server.WithResourceCapabilities(true, false))
	s.AddResource(mcp.NewResource(statusURI, "Time left", mcp.WithMIMEType("application/json")), g.readStatus)
	tools, err := readTools()
	code := handlers()
	for name, t := range tools {
		h, ok := code[name]
		if !ok {
			return nil, fmt.Errorf("the tool %s has no handler", name)
		}
		tool := mcp.Tool{Name: name, Title: t.Title, Description: t.Description, RawInputSchema: objectSchema(t.Properties, t.Required)}
		if t.Output != nil {
			tool.RawOutputSchema = objectSchema(t.Output, nil)
		}
		tool.Annotations = mcp.ToolAnnotation{ReadOnlyHint: &t.ReadOnly, OpenWorldHint: new(false)}
		tool.Meta = visibleTo(t.For)
		if h.preview != nil {
			preview := tool
			preview.Name, preview.Description = "preview_"+name, "Says what "+name+" would do."
			preview.Meta, preview.Annotations.ReadOnlyHint = visibleTo("app"), new(true)
			tool.Meta.AdditionalFields[contract.PreviewKey] = preview.Name
			s.AddTool(preview, g.serveTool(h.preview, t.Parent, t.Early, true))
		}
		s.AddTool(tool, g.serveTool(h.run, t.Parent, t.Early, name != link.SyncTool))
	}
	return s, err
}

func readTools() (toolFile, error) {
	all := toolFile{}
	names, err := fs.Glob(files, "tools/*.json")
	for _, name := range names {
		var tools toolFile
		data, _ := files.ReadFile(name) // it was just listed
		if err := json.Unmarshal(data, &tools); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		maps.Copy(all, tools)
	}
	return all, err
}

func objectSchema(properties json.RawMessage, required []string) json.RawMessage {
	if properties == nil {
		properties = json.RawMessage("{}")
	}
	schema, _ := json.Marshal(struct { // its parts have just been parsed
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", properties, required})
	return schema
}

func visibleTo(who string) *mcp.Meta {
	visibility := map[string][]string{"model": {"model", "app"}, "app": {"app"}, "desktop": {}}[who]
	return &mcp.Meta{AdditionalFields: map[string]any{"ui": map[string]any{"visibility": visibility}}}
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
	c := &call{Guard: g, voice: g.voice(seat.language), ctx: ctx, from: v, caller: meta.Caller, chat: meta.Chat}
	c.isParent = v.token != "" && subtle.ConstantTimeCompare([]byte(meta.Token), []byte(v.token)) == 1
	// The host's own refreshes do not show that a parent is still there.
	if c.isParent && c.caller != contract.Host {
		v.until = g.now().Add(parentIdle)
	}
	return c
}

// result encodes under the lock, as a result may share memory with the state.
func (c *call) result(result any, err error) (*mcp.CallToolResult, error) {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok {
		return mcp.NewToolResultError(c.say(refusal.English, refusal.Vars)), nil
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

// show returns a reply that puts a card in the panel.
func (c *call) show(card string, data any) (reply, error) {
	filled, err := c.deck.Card(c.language, card, data)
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
