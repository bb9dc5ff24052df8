package textprotocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// members are an object's values by key, in lower case.
type members map[string]json.RawMessage

// get returns the first of the keys that has a value other than null.
func (m members) get(keys ...string) json.RawMessage {
	for _, key := range keys {
		if value := m[key]; value != nil && string(value) != "null" {
			return value
		}
	}
	return nil
}

func (m members) text(keys ...string) (text string) {
	_ = json.Unmarshal(m.get(keys...), &text) // anything but a string counts as absent
	return text
}

func (m members) object(key string) json.RawMessage {
	if value := m[key]; bytes.HasPrefix(value, []byte("{")) {
		return value
	}
	return nil
}

// parse returns nil for what cannot be mended into an object.
func parse(text string) members {
	var written map[string]json.RawMessage
	if json.Unmarshal(mend(text), &written) != nil {
		return nil
	}
	m := members{}
	for key, value := range written {
		m[strings.ToLower(key)] = value
	}
	return m
}

func decodeObject(text string, taught bool) (Reply, bool) {
	whole, cutKey, cutValue := salvage(text)
	m := parse(whole)
	if m == nil {
		// Beyond mending, but what begins like ours is still not for people's eyes.
		if firstKey, _ := cutMember(strings.TrimPrefix(text, "{")); !isAction(firstKey) && firstKey != "message" {
			return Reply{}, false
		}
		m = members{}
	}
	tools := uses(m.get("mcp_tools"))
	switch cutKey {
	case "":
	case "mcp_tools":
		m[cutKey], tools = nil, cutUses(cutValue)
	case "message":
		m[cutKey] = mend(closeString(cutValue))
	case "adaptive_card":
		m[cutKey] = mend(prune(cutValue))
	default:
		finished, _, _ := salvage(cutValue)
		m[cutKey] = mend(finished)
	}
	reply := Reply{Message: m.text("message"), Tools: tools, Variables: filled(m.object("new_variables"))}
	if panel := m.object("webview_config"); parse(string(panel)).text("url") != "" {
		reply.Panel = panel
	}
	reply.Global, reply.Assist = cards(m.object("adaptive_card"), cutKey == "adaptive_card")
	return reply, hasForm(m, taught)
}

func isAction(key string) bool {
	return key == "new_variables" || key == "adaptive_card" || key == "mcp_tools" || key == "webview_config"
}

// hasForm tells the protocol from other JSON that the user may have asked for,
// which often has a "message" too.
func hasForm(m members, taught bool) bool {
	for key := range m {
		if isAction(key) {
			return true
		}
	}
	_, speaks := m["message"]
	return speaks && (taught || len(m) == 1) || taught && len(m) == 0
}

// filled returns nil for an empty object.
func filled(object json.RawMessage) json.RawMessage {
	if len(parse(string(object))) == 0 {
		return nil
	}
	return object
}

func cards(value json.RawMessage, cut bool) (global, assist json.RawMessage) {
	m := parse(string(value))
	if m["type"] != nil || m["body"] != nil {
		return value, nil // a card with no slot
	}
	if cut { // a card that had barely begun is no wish to clear one
		return filled(m.object("global")), filled(m.object("assist"))
	}
	return m.object("global"), m.object("assist")
}

func uses(value json.RawMessage) []Use {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value} // one call, without its list
	}
	var all []Use
	for _, item := range items {
		if u := use(parse(string(item))); u.Action != "" {
			all = append(all, u)
		}
	}
	return all
}

func use(m members) Use {
	u := Use{Action: m.text("action", "name", "tool")}
	u.Parameters, u.Err = Arguments(string(parameters(m)))
	return u
}

func parameters(m members) json.RawMessage { return m.get("parameters", "params", "arguments", "args") }

// cutUses reads a list of calls whose end is missing.
func cutUses(text string) []Use {
	var all []Use
	if strings.HasPrefix(text, "[") {
		var whole string
		whole, _, text = salvage(text)
		all = uses(mend(whole))
	}
	whole, _, _ := salvage(text)
	m := parse(whole)
	last := use(m)
	if last.Action == "" {
		return all
	}
	if parameters(m) == nil {
		last.Err = ErrCutShort
	}
	return append(all, last)
}

// Why arguments are unusable, in words for the model.
var (
	ErrCutShort  = errors.New("the arguments were cut short, so the call did not run; send it again, in smaller parts if it is long")
	ErrNotObject = errors.New("the arguments are not one JSON object, so the call did not run; send it again")
)

// Arguments reads a call's arguments as a model writes them. Slips of syntax
// are mended, but a missing end is never guessed. It returns an object even
// with an error.
func Arguments(text string) (json.RawMessage, error) {
	var inner string
	if json.Unmarshal([]byte(text), &inner) == nil {
		text = inner // encoded twice, or null
	}
	none := json.RawMessage("{}")
	if text = unfence(text); text == "" || text == "[]" {
		return none, nil
	}
	if !strings.HasPrefix(text, "{") {
		return none, ErrNotObject
	}
	end := scan(text).end
	if end < 0 {
		return none, ErrCutShort
	}
	args := mend(text[:end])
	if !bytes.HasPrefix(args, []byte("{")) || !onlyClosers(text[end:]) {
		return none, ErrNotObject
	}
	return args, nil
}
