package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/mcpx/contract"
)

// A screen is a card in front of an unlocked parent. It sends what a host sends for a press.
type screen struct {
	h       *house
	meta    vars
	inputs  map[string]vars
	buttons []vars
	answer
}

func (h *house) open(args vars) *screen {
	h.Helper()
	h.Tick(h.Context())
	meta := h.unlock(parentPIN)
	meta[contract.AppsKey] = vars{"chess": "Chess", "notes": "Notes"}
	return h.screenOf(h.send("parent", args, meta), meta)
}

func (h *house) screenOf(a answer, meta vars) *screen {
	s := &screen{h: h, meta: meta, inputs: map[string]vars{}, answer: a}
	var walk func(any)
	walk = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(item)
			}
		case vars:
			if kind := fmt.Sprint(node["type"]); strings.HasPrefix(kind, "Input.") {
				s.inputs[node["id"].(string)] = node
			} else if kind == "Action.Execute" {
				s.buttons = append(s.buttons, node)
			}
			for _, key := range slices.Sorted(maps.Keys(node)) {
				walk(node[key])
			}
		}
	}
	var card any
	_ = json.Unmarshal(a.card(), &card) // a refusal has none
	walk(card)
	return s
}

func (s *screen) value(id string) string {
	if value := s.inputs[id]["value"]; value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// fill with "" empties an input, and ticks its "No limit" if it has one.
func (s *screen) fill(id, value string) *screen {
	s.h.Helper()
	if s.inputs[id] == nil {
		s.h.Fatalf("there is no input %s", id)
	}
	s.inputs[id]["value"] = value
	return s
}

// callOf is the call that the nth button with these words at its start makes.
func (s *screen) callOf(title string, nth int) (tool string, args vars) {
	s.h.Helper()
	found := slices.DeleteFunc(slices.Clone(s.buttons), func(b vars) bool { return !strings.HasPrefix(fmt.Sprint(b["title"]), title) })
	if len(found) <= nth {
		s.h.Fatalf("there are %d buttons called %s", len(found), title)
	}
	tool, args = strings.TrimPrefix(found[nth]["verb"].(string), "gametime/"), vars{}
	data, _ := found[nth]["data"].(vars)
	maps.Copy(args, data)
	delete(args, "sentence")
	takes := s.h.tools()[tool].InputSchema.Properties
	for id, input := range s.inputs {
		field, taken := takes[id].(vars)
		value := s.value(id)
		n, notNumber := strconv.Atoi(value)
		switch {
		case !taken || found[nth]["associatedInputs"] == "none":
		case value == "" && input["none"] != nil && takes["clear"] != nil:
			cleared, _ := args["clear"].([]any)
			args["clear"] = append(cleared, id)
		case value == "":
		case field["type"] == "boolean":
			args[id] = value == "true"
		case field["type"] == "integer" && notNumber == nil:
			args[id] = n
		default:
			args[id] = value
		}
	}
	return tool, args
}

func (s *screen) pressNth(title string, nth int) *screen {
	s.h.Helper()
	tool, args := s.callOf(title, nth)
	return s.h.screenOf(s.h.send(tool, args, s.meta), s.meta)
}

func (s *screen) press(title string) *screen { s.h.Helper(); return s.pressNth(title, 0) }

// asks returns the question that a press brings, if it brings one.
func (s *screen) asks(title string) string {
	s.h.Helper()
	tool, args := s.callOf(title, 0)
	return questionOf(s.h.send("preview_"+tool, args, s.meta))
}

func (h *house) asks(tool string, args vars) string {
	h.Helper()
	return questionOf(h.parent("preview_"+tool, args))
}

func questionOf(a answer) string {
	var p struct {
		Summary string
		Confirm bool
	}
	if a.into(&p); !p.Confirm {
		return ""
	}
	return p.Summary
}

func (h *house) rulesOf(child string) rules.Rules {
	h.Helper()
	var o overviewReply
	h.parent("overview", nil).into(&o)
	i := slices.IndexFunc(o.Children, func(c childOverview) bool { return c.Status.Child == child })
	if i < 0 {
		h.Fatalf("there is no child called %s", child)
	}
	return o.Children[i].Rules
}

// allRules is every child's rules, as a script reads them.
func (h *house) allRules(children ...string) (text string) {
	h.Helper()
	for _, child := range children {
		encoded, err := json.Marshal(h.rulesOf(child))
		h.check(err)
		text += string(encoded)
	}
	return text
}
