package apps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentforge/internal/lazy"
	"agentforge/internal/phrase"
)

// StateVariable is the variable whose moves [states] limits.
const StateVariable = "state"

var placeholder = lazy.Regexp(`\{\{ *([\pL_][\pL\pN_.-]*) *\}\}`)

// Render returns the prompt with each {{name}} or {{name.field}} filled in: a
// string as its text, another value as JSON, and a missing one as nothing.
func (a *App) Render(vars map[string]json.RawMessage) string {
	return placeholder().ReplaceAllStringFunc(a.Prompt, func(match string) string {
		value := a.lookup(vars, strings.Trim(match, "{ }"))
		var text string
		if json.Unmarshal(value, &text) == nil {
			return text
		}
		var compact bytes.Buffer
		_ = json.Compact(&compact, value) // a missing value leaves it empty
		return compact.String()
	})
}

// lookup finds a variable or, failing that, {{settings.name}}.
func (a *App) lookup(vars map[string]json.RawMessage, name string) json.RawMessage {
	if value := lookup(vars, name); value != nil {
		return value
	}
	return lookup(map[string]json.RawMessage{"settings": a.Settings}, name)
}

func lookup(vars map[string]json.RawMessage, name string) json.RawMessage {
	first, rest, nested := strings.Cut(name, ".")
	if value, ok := vars[name]; ok || !nested {
		return value
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(vars[first], &fields) != nil {
		return nil
	}
	return lookup(fields, rest)
}

// CheckMove says why [states] refuses a move, in words meant for the model.
// A state that the app no longer has may move to any that it has.
func (a *App) CheckMove(from, to string) error {
	states := a.stateNames()
	switch next := a.States[from]; {
	case len(states) == 0, from == to, slices.Contains(next, to):
		return nil
	case !slices.Contains(states, from):
		if slices.Contains(states, to) {
			return nil
		}
		return phrase.Errorf("there is no state %q; the states are %s", to, quoted(states))
	case len(next) == 0:
		return phrase.Errorf("state cannot move from %q to %q: %[1]q is final", from, to)
	default:
		return phrase.Errorf("state cannot move from %q to %q; from %[1]q it may move to %[3]s", from, to, quoted(next))
	}
}

// stateNames includes final states, which appear only as a destination.
func (a *App) stateNames() []string {
	names := sortedKeys(a.States)
	for _, next := range a.States {
		names = append(names, next...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (a *App) initialState() string {
	var state string
	_ = json.Unmarshal(a.Variables[StateVariable], &state) // validate reports a missing one
	return state
}

// Lint finds the mistakes that do not stop an app from loading. Faults are
// certainly wrong; warnings are probably so.
func (a *App) Lint() (faults, warnings []error) {
	faults = append(a.unknownVariables(), a.unreachableStates()...)
	warnings = append(a.lintRecordTools(), a.lintContext()...)
	if strings.TrimSpace(a.Prompt) == "" {
		warnings = append(warnings, fmt.Errorf("%s: %w", a.Agent.PromptFile, errors.New("the prompt is empty; write in it what the app should do")))
	}
	for _, name := range sortedKeys(a.Screens) {
		warnings = append(warnings, a.Screens[name].Doubts...)
	}
	listed := sortedKeys(a.States)
	for _, from := range listed {
		for _, to := range a.States[from] {
			if !slices.Contains(listed, to) {
				warnings = append(warnings, a.fault("states."+from, "%q has no line of its own, so nothing can follow it%s", to, suggest(to, listed)))
			}
		}
	}
	return faults, warnings
}

func (a *App) unknownVariables() (faults []error) {
	for i, line := range strings.Split(a.Prompt, "\n") {
		for _, m := range placeholder().FindAllStringSubmatch(line, -1) {
			name, _, _ := strings.Cut(m[1], ".")
			if a.Variables[name] != nil || a.lookup(a.Variables, m[1]) != nil {
				continue
			}
			advice := suggest(name, sortedKeys(a.Variables))
			if advice == nil {
				advice = phrase.Errorf("; give it a first value under [variables] in %s", ManifestFile)
			}
			faults = append(faults, phrase.Errorf("%s:%d: unknown variable %q%s", a.Agent.PromptFile, i+1, name, advice))
		}
	}
	return faults
}

func (a *App) unreachableStates() (faults []error) {
	reached := []string{a.initialState()}
	for i := 0; i < len(reached); i++ {
		for _, next := range a.States[reached[i]] {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	for _, state := range sortedKeys(a.States) {
		if !slices.Contains(reached, state) {
			faults = append(faults, a.fault("states."+state, "unreachable state %q: no moves lead to it from %q; add one, or remove the state", state, reached[0]))
		}
	}
	return faults
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func quoted(names []string) string { return `"` + strings.Join(names, `", "`) + `"` }
