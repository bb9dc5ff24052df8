package apps

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"agentforge/internal/lazy"
	"agentforge/internal/phrase"
	"agentforge/internal/table"
	"agentforge/internal/tomlfile"
)

func (a *App) decode(source []byte) (err error) {
	file := struct {
		Manifest
		Variables map[string]any     `toml:"variables"`
		Settings  map[string]any     `toml:"settings"`
		Records   map[string]records `toml:"records"`
	}{Manifest: defaults(), Settings: map[string]any{}}
	if a.file, err = tomlfile.Decode(ManifestFile, source, &file); err != nil {
		return err
	}
	a.Manifest = file.Manifest

	if a.Settings, err = json.Marshal(file.Settings); err != nil {
		return a.fault("settings", "servers get this table as JSON, which cannot hold it: %v", err)
	}
	a.Variables = make(map[string]json.RawMessage, len(file.Variables))
	for name, value := range file.Variables {
		if a.Variables[name], err = json.Marshal(value); err != nil {
			return a.fault("variables."+name, "a variable is a JSON value, and %v is not one", value)
		}
	}
	for name, role := range a.Roles {
		role.Title = cmp.Or(role.Title, name)
		if role.PIN && role.Unlock+role.Lock != "" {
			return a.fault("roles."+name+".pin", "the host keeps this role's PIN, so it takes no unlock or lock tool")
		} else if role.PIN {
			role.Unlock, role.Lock = PINServer(name)+"/unlock", PINServer(name)+"/lock"
		}
		if role.Unlock != "" {
			role.Expires = cmp.Or(role.Expires, defaultExpiry)
		}
		a.Roles[name] = role
	}
	if len(a.Schedules) > 0 && !a.file.Defined("window", "minimize_to_tray") { // or closing the window would stop them
		a.Window.MinimizeToTray = true
	}
	return a.declare(file.Records)
}

// fault is an error about a dotted key of app.toml.
func (a *App) fault(key, format string, args ...any) error {
	return a.file.Errorf(strings.Split(key, "."), "%s: %s", key, phrase.Errorf(format, args...))
}

// Fault gives an error the place of a dotted key of app.toml.
func (a *App) Fault(key string, err error) error { return a.fault(key, "%w", err) }

// Models returns each model or role of models that app.toml asks for, by its dotted key.
func (a *App) Models() map[string]string {
	models := map[string]string{"agent.model": a.Agent.Model}
	for name, role := range a.Roles {
		models["roles."+name+".model"] = role.Model
	}
	maps.DeleteFunc(models, func(_, model string) bool { return model == "" })
	return models
}

// suggest ends a sentence about a wrong word with its near miss, if there is one.
func suggest(word string, choices []string) error {
	if near := tomlfile.Nearest(word, choices); near != "" {
		return phrase.Errorf("; did you mean %q?", near)
	}
	return nil
}

var hostName = lazy.Regexp(`^(\*\.)?[\w.-]+(:\d+)?$`)

// validate finds the values that have the right type but cannot work.
func (a *App) validate() []error {
	faults := slices.Concat(a.validateNumbers(), a.validatePatterns(), a.validateRoles(), a.validateSchedules(), a.validateOffers())
	if strings.TrimSpace(a.Name) == "" {
		faults = append(faults, a.fault("name", `the app needs a name, such as name = "Reading Log"`))
	}
	if strategies := []string{React, Plan, Reflect}; !slices.Contains(strategies, a.Agent.Strategy) {
		faults = append(faults, a.fault("agent.strategy", "unknown strategy %q; %s", a.Agent.Strategy, tomlfile.Hint(a.Agent.Strategy, strategies)))
	}
	if states := a.stateNames(); len(states) > 0 && !slices.Contains(states, a.initialState()) {
		faults = append(faults, a.fault("variables.state", "with [states], [variables] must start state at one of %s", quoted(states)))
	}
	if a.Tray.Status != "" && !strings.Contains(a.Tray.Status, ":") {
		faults = append(faults, a.fault("tray.status", `%q is not the URI of a resource, such as "books://status"`, a.Tray.Status))
	}
	for _, host := range a.Cards.ImageHosts {
		if !hostName().MatchString(host) {
			faults = append(faults, a.fault("cards.image_hosts", `%q is not a host name, such as "covers.example.org"`, host))
		}
	}
	return faults
}

func (a *App) validateNumbers() (faults []error) {
	within := func(key string, value, low, high float64) {
		if !(low <= value && value <= high) {
			faults = append(faults, a.fault(key, "%.10g is out of range; use %.10g to %.10g", value, low, high))
		}
	}
	within("window.width", float64(a.Window.Width), 200, 16384)
	within("window.height", float64(a.Window.Height), 200, 16384)
	within("window.panel_share", a.Window.PanelShare, 0.1, 0.9)
	within("agent.max_tokens", float64(a.Agent.MaxTokens), 1, 1e6)
	within("agent.context_tokens", float64(a.Agent.ContextTokens), 1, 1e8)
	within("agent.max_history_messages", float64(a.Agent.MaxHistoryMessages), 1, 1e6)
	within("agent.max_steps", float64(a.Agent.MaxSteps), 1, 1e4)
	within("agent.max_turn_tokens", float64(a.Agent.MaxTurnTokens), 0, 1e9)
	within("agent.max_turn_cost", a.Agent.MaxTurnCost, 0, 1e6)
	within("agent.undo_tasks", float64(a.Agent.UndoTasks), 1, 1000)
	within("team.rounds", float64(a.Team.Rounds), 1, 10)
	within("team.parallel", float64(a.Team.Parallel), 1, 16)
	if t := a.Agent.Temperature; t != nil {
		within("agent.temperature", *t, 0, 2)
	}
	return faults
}

// lintContext finds the roles whose turns would begin without the app's context.
func (a *App) lintContext() (warnings []error) {
	for _, name := range sortedKeys(a.Roles) {
		if tool := a.Agent.Context; strings.Contains(tool, "/") && !Match(a.Roles[name].Tools, tool) {
			warnings = append(warnings, a.fault("roles."+name+".tools", "add %q, or this role's turns begin without agent.context", tool))
		}
	}
	return warnings
}

// LintServers compares the tools that app.toml names with the servers of
// mcp.json. A tool that the host must call is a fault; one in a list is a warning.
func (a *App) LintServers(servers []string) (faults, warnings []error) {
	for _, name := range sortedKeys(a.OwnServers()) {
		if slices.Contains(servers, name) {
			faults = append(faults, a.ErrTaken(name))
		}
	}
	servers = slices.Concat(servers, sortedKeys(a.OwnServers()))
	unknown := func(key string, tools ...string) []error { return a.unknownServers(servers, key, tools...) }
	faults = append(faults, unknown("agent.on_open", a.Agent.OnOpen)...)
	faults = append(faults, unknown("agent.context", a.Agent.Context)...)
	faults = append(faults, unknown("team", append([]string{a.Team.Start, a.Team.Read, a.Team.Write, a.Team.Finish}, a.Team.Checks...)...)...)
	for _, name := range sortedKeys(a.Roles) {
		faults = append(faults, unknown("roles."+name+".unlock", a.Roles[name].Unlock)...)
		faults = append(faults, unknown("roles."+name+".lock", a.Roles[name].Lock)...)
	}
	for i, s := range a.Schedules {
		faults = append(faults, a.item("schedule", i).unknownServers(servers, "schedule.call", s.Call)...)
	}
	for i, o := range a.Offers {
		faults = append(faults, a.item("offer", i).unknownServers(servers, "offer.tool", o.Tool)...)
	}
	lists := a.toolLists()
	for _, key := range sortedKeys(lists) {
		warnings = append(warnings, unknown(key, lists[key]...)...)
	}
	return faults, warnings
}

func (a *App) unknownServers(servers []string, key string, tools ...string) (found []error) {
	for _, tool := range tools {
		server, _, qualified := strings.Cut(tool, "/")
		switch {
		case !qualified || slices.ContainsFunc(servers, func(name string) bool { return glob(server, name) }):
		case server == table.Server:
			found = append(found, a.fault(key, "the app keeps no records; add a [records.NAME] table"))
		default:
			found = append(found, a.fault(key, "mcp.json has no server %q%s", server, suggest(server, servers)))
		}
	}
	return slices.CompactFunc(found, func(a, b error) bool { return a.Error() == b.Error() })
}

// ErrTaken is the fault of an mcp.json that has a server named like one of [Manifest.OwnServers].
func (a *App) ErrTaken(name string) error {
	return phrase.Errorf("mcp.json: app.toml gives the app a server called %q already; rename this one, or remove it", name)
}

// OwnServers are the built-in servers that app.toml calls for, by the names that they have in the app.
func (m *Manifest) OwnServers() map[string]string {
	servers := map[string]string{}
	if len(m.Tables) > 0 {
		servers[table.Server] = table.Server
	}
	for name, role := range m.Roles {
		if role.PIN {
			servers[PINServer(name)] = "pin"
		}
	}
	return servers
}

func (a *App) toolLists() map[string][]string {
	lists := map[string][]string{"tools.allow": a.Tools.Allow, "tools.deny": a.Tools.Deny, "tools.confirm": a.Tools.Confirm}
	lists["tools.per_task"], lists["team.review"] = sortedKeys(a.Tools.PerTask), a.Team.Review
	lists["tools.answers"] = a.Tools.Answers
	for name, role := range a.Roles {
		lists["roles."+name+".tools"] = role.Tools
	}
	return lists
}

// validatePatterns refuses a bare name in a list: it would match nothing, and a
// deny list that silently matches nothing is a hole.
func (a *App) validatePatterns() (faults []error) {
	lists := a.toolLists()
	for _, key := range sortedKeys(lists) {
		for _, pattern := range lists[key] {
			if !strings.ContainsAny(pattern, "/*") {
				faults = append(faults, a.fault(key, `%q matches no tool; write "server/tool", "server/*" or "*"`, pattern))
			}
		}
	}
	return faults
}

var offerName = lazy.Regexp(`^\w{0,32}$`)

func (a *App) validateOffers() (faults []error) {
	seen := map[string]bool{}
	for i, o := range a.Offers {
		server, tool, _ := strings.Cut(o.Tool, "/")
		name := server + "/" + cmp.Or(o.As, tool)
		switch {
		case tool == "" || strings.Contains(o.Tool, "*"):
			faults = append(faults, a.item("offer", i).fault("offer.tool", `write one tool, as "server/tool"`))
		case !offerName().MatchString(o.As):
			faults = append(faults, a.item("offer", i).fault("offer.as", "a name has up to 32 English letters, digits and _"))
		case o.Role != "" && !slices.Contains(sortedKeys(a.Roles), o.Role):
			faults = append(faults, a.item("offer", i).fault("offer.role", "there is no role %q%s", o.Role, suggest(o.Role, sortedKeys(a.Roles))))
		case seen[name]:
			faults = append(faults, a.item("offer", i).fault("offer.tool", `%q is offered already; give this one another name with "as"`, name))
		}
		seen[name] = true
	}
	return faults
}

func (a *App) validateRoles() (faults []error) {
	names := sortedKeys(a.Roles)
	var first string
	for _, name := range names {
		role, key := a.Roles[name], "roles."+name
		switch {
		case role.Default && first != "":
			faults = append(faults, a.fault(key+".default", "%q is the default role already", first))
		case role.Default && role.Unlock != "":
			faults = append(faults, a.fault(key+".unlock", "the default role is open to everyone, so it cannot be locked"))
		case role.Expires != 0 && role.Expires < time.Second:
			faults = append(faults, a.fault(key+".expires", `write a time of a second or more, in quotes, such as "5m"`))
		}
		if role.Default && first == "" {
			first = name
		}
	}
	if len(names) > 0 && first == "" {
		faults = append(faults, a.fault("roles."+names[0], "one role needs default = true: the one that the app opens in"))
	}
	if quit := a.Tray.QuitRole; quit != "" && !slices.Contains(names, quit) {
		faults = append(faults, a.fault("tray.quit_role", "there is no role %q%s", quit, suggest(quit, names)))
	}
	return faults
}
