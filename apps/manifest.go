package apps

import (
	"encoding/json"
	"time"

	"agentforge/internal/table"
)

// A Manifest is app.toml, with its defaults filled in.
type Manifest struct {
	// Name is shown in the window. It is the only key that is required. In lower case with hyphens, it is the
	// installed app's name.
	Name string `toml:"name"`
	// Version is the app's own, for people to read.
	Version string `toml:"version"`
	// Description is shown in the list of apps.
	Description string `toml:"description"`

	Window Window `toml:"window"`
	Agent  Agent  `toml:"agent"`
	// Variables holds the initial values.
	Variables map[string]json.RawMessage `toml:"-"`
	// States maps each value of the variable [StateVariable] to those that may follow it. Any other move is refused.
	States map[string][]string `toml:"states"`
	Tools  Tools               `toml:"tools"`
	Roles  map[string]Role     `toml:"roles"`
	Tray   Tray                `toml:"tray"`
	Team   Team                `toml:"team"`
	Cards  Cards               `toml:"cards"`
	// Translations maps a language, then English wording, to its translation. It covers the name, the description,
	// suggestions, the words of screens and schedules, and the titles of roles, tools, tables, fields and settings.
	Translations map[string]map[string]string `toml:"translations"`
	// Settings is the app's own table, as a JSON object.
	Settings json.RawMessage `toml:"-"`
	// Tables are those of [records].
	Tables    table.Tables `toml:"-"`
	Schedules []Schedule   `toml:"schedule"`
	Offers    []Offer      `toml:"offer"`
}

// An Offer is one [[offer]]: a tool as it is put to the model, for one purpose.
type Offer struct {
	// Tool is the one that is offered, as "server/tool".
	Tool string `toml:"tool"`
	// As is its name for the model, which sees it after the server's, as in mcp_records_balance. One tool can be
	// offered under several.
	As string `toml:"as"`
	// About is the description that the model is given.
	About string `toml:"about"`
	// Required lists the arguments that the model must give, besides those that the tool's schema requires.
	Required []string `toml:"required"`
	// Optional lists those that it may give. It sees no others.
	Optional []string `toml:"optional"`
	// Choices closes an argument to a list of values. A call with another value goes back to the model.
	Choices map[string][]any `toml:"choices"`
	// Role is the only role that gets this offer, if one is named.
	Role string `toml:"role"`
}

// Window is the [window] table.
type Window struct {
	// Width is the window's width at the start, in pixels.
	Width int `toml:"width"`
	// Height is the window's height at the start, in pixels.
	Height int `toml:"height"`
	// Resizable lets the user change that size.
	Resizable bool `toml:"resizable"`
	// MinimizeToTray leaves the app in the tray when its window is closed or minimised. Otherwise closing quits. It is
	// true by default in an app that has a schedule.
	MinimizeToTray bool `toml:"minimize_to_tray"`
	// Devtools allows the web inspector without "run --dev".
	Devtools bool `toml:"devtools"`
	// PanelShare is the part of the width that the panel starts with beside the conversation, from 0.1 to 0.9.
	PanelShare float64 `toml:"panel_share"`
	// Conversation starts the conversation open beside the app's screens. Otherwise it opens with Chat, or when a
	// model speaks. Under run --dev it always starts open.
	Conversation bool `toml:"conversation"`
}

// Agent is the [agent] table.
type Agent struct {
	// Model is a model role from settings.toml, or "provider/model".
	Model string `toml:"model"`
	// Temperature is from 0 to 2. If it is unset, the provider decides.
	Temperature *float64 `toml:"temperature"`
	// MaxTokens is the longest reply.
	MaxTokens int `toml:"max_tokens"`
	// ContextTokens is the most that is sent in one request, whatever the model allows.
	ContextTokens int `toml:"context_tokens"`
	// MaxHistoryMessages is how many recent messages are sent as they were said.
	MaxHistoryMessages int `toml:"max_history_messages"`
	// MaxSteps is how many requests a turn may make of the model before it pauses.
	MaxSteps int `toml:"max_steps"`
	// PromptFile is the prompt, inside the app's folder.
	PromptFile string `toml:"prompt_file"`
	// OnOpen is a tool whose card opens the app, with no model. By default it is records/show_home, if there is one.
	OnOpen string `toml:"on_open"`
	// Context is a read-only tool with no arguments, which every role must have. It is called as a turn begins, and
	// the first 3,000 bytes of its text go into that turn's requests. If it fails, the turn goes on without it.
	Context string `toml:"context"`
	// RequireCall holds the model's words back until one of the app's tools has given it a result. If it only talks,
	// it is told so once, and then the user reads that nothing was changed.
	RequireCall bool `toml:"require_call"`
	// Summaries has older messages summarised. Otherwise they leave the request.
	Summaries bool `toml:"summaries"`
	// Suggestions are things to say, which an empty conversation offers.
	Suggestions []string `toml:"suggestions"`
	// Strategy is [React], which calls tools until it has an answer; [Plan], which writes a checklist before it
	// changes anything; or [Reflect], which reviews a failed step before the next.
	Strategy string `toml:"strategy"`
	// Workspace has the user pick a folder, which servers get as their root.
	Workspace bool `toml:"workspace"`
	// Cards lets the model show cards.
	Cards bool `toml:"cards"`
	// Memory lets the model keep long-term memories, and recalls them and earlier passages.
	Memory bool `toml:"memory"`
	// MaxTurnTokens stops a turn at this many tokens. 0 is no cap.
	MaxTurnTokens int `toml:"max_turn_tokens"`
	// MaxTurnCost stops a turn at this many US dollars. 0 is no cap.
	MaxTurnCost float64 `toml:"max_turn_cost"`
	// UndoTasks is how many tasks' changes to files can be undone.
	UndoTasks int `toml:"undo_tasks"`
}

// The strategies.
const (
	React   = "react"
	Plan    = "plan"
	Reflect = "reflect"
)

// Tools says which of the model's calls need approval. A tool in none of the lists asks: once, always or deny. An
// entry is "server/tool", where * stands for any text.
type Tools struct {
	// Allow lists the tools that run without asking.
	Allow []string `toml:"allow"`
	// Deny lists those that never run. It wins over the other lists.
	Deny []string `toml:"deny"`
	// Confirm lists those that ask every time, with no "always". It wins over [Tools.Allow].
	Confirm []string `toml:"confirm"`
	// Answers lists the tools whose own sentence ends a turn, with no further request. So does their error, or the
	// user's no.
	Answers []string `toml:"answers"`
	// PerTask caps how often the model may call a "server/tool" in one task.
	PerTask map[string]int `toml:"per_task"`
}

// A Role is a set of tools, perhaps behind a secret. The current role limits the model, the buttons and the command
// line alike. With no roles, every tool is on offer.
type Role struct {
	// Default marks the role that the app opens in. Exactly one role has it.
	Default bool `toml:"default"`
	// Title is what people see. By default it is the role's name.
	Title string `toml:"title"`
	// Tools lists what the role may use, as "server/tool", where * stands for any text.
	Tools []string `toml:"tools"`
	// PIN has the host keep a PIN for the role, in place of [Role.Unlock] and [Role.Lock].
	PIN bool `toml:"pin"`
	// Unlock is the tool that takes "secret" and returns "token". The host asks for the secret in its own dialog.
	Unlock string `toml:"unlock"`
	// Lock is the tool that revokes the token, if any.
	Lock string `toml:"lock"`
	// Expires is how long an unlocked role lasts without use. By default it is five minutes.
	Expires time.Duration `toml:"expires"`
	// Model is used in this role in place of the app's.
	Model string `toml:"model"`
	// ReadsAll lets the role read everyone's conversations.
	ReadsAll bool `toml:"reads_all"`
}

// PINServer names the server that keeps a role's PIN.
func PINServer(role string) string { return Slug(role) + "-pin" }

// Tray is the [tray] table.
type Tray struct {
	// Status is a resource to subscribe to, such as "books://status". It gives the tooltip and the menu's first line,
	// and each change refreshes the open card.
	Status string `toml:"status"`
	// QuitRole is the role whose secret Quit asks for.
	QuitRole string `toml:"quit_role"`
}

// Cards is the [cards] table.
type Cards struct {
	// ImageHosts lists the hosts that remote images may load from, such as "*.wikimedia.org".
	ImageHosts []string `toml:"image_hosts"`
}

// defaultExpiry keeps a role that names no end from staying unlocked for ever.
const defaultExpiry = 5 * time.Minute

func defaults() Manifest {
	return Manifest{
		Window: Window{Width: 1100, Height: 680, Resizable: true, PanelShare: 0.5},
		Agent: Agent{
			Model:              "orchestrator",
			MaxTokens:          2048,
			ContextTokens:      32000,
			MaxHistoryMessages: 50,
			MaxSteps:           20,
			PromptFile:         "prompt.md",
			Strategy:           React,
			Cards:              true,
			Memory:             true,
			Summaries:          true,
			UndoTasks:          10,
		},
		Team: Team{Rounds: 3, Parallel: 3},
	}
}

// DefaultRole names the role that the app opens in; it is "" with no roles.
func (m *Manifest) DefaultRole() string {
	for name, role := range m.Roles {
		if role.Default {
			return name
		}
	}
	return ""
}
