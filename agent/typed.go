package agent

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"agentforge/internal/card"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
)

// ReadField reads the text of a card's field. The page asks, and has no parser
// of its own, so that a form and a tool never disagree.
func (a *Agent) ReadField(field card.Typed, text string, stored bool) card.Reading {
	return field.Read(text, stored, a.kit.Load().language)
}

// readTimes replaces each argument that its schema marks with x-reads by its
// exact form, whoever the caller is.
func (a *Agent) readTimes(k *kit, c call, s schema, args map[string]any) error {
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		field := s.Properties[name]
		text, isText := args[name].(string)
		if field.Reads == "" || field.WriteOnly || !isText || text == "" {
			continue
		}
		purpose := field.For
		if field.Reads == timetext.Duration && strings.Trim(text, "0123456789") == "" {
			purpose = timetext.Exact // as the same number would be without its quotes
		}
		switch r := a.ReadField(card.Typed{Kind: field.Reads, For: purpose}, text, false); {
		case r.Error != "" && c.caller == contract.Button:
			faults = append(faults, k.label(s, name)+": "+r.Error)
		case r.Error != "":
			faults = append(faults, name+": "+r.Error)
		case field.Reads == timetext.Duration && !field.is("string"):
			args[name] = json.Number(r.Exact)
		default:
			args[name] = r.Exact
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, " "))
	}
	return nil
}
