package card

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"agentforge/internal/phrase"
)

// maxWarnings keeps a card with one slip made a thousand times readable.
const maxWarnings = 20

// A mender corrects one card in place. An "at" is a path such as body[2].items[0].
type mender struct {
	warnings []error
	ids      map[string]bool // of the inputs so far
	elements int
}

func (m *mender) warn(at, format string, args ...any) {
	if len(m.warnings) < maxWarnings {
		m.warnings = append(m.warnings, fmt.Errorf("%s: %w", cmp.Or(strings.TrimPrefix(at, "."), "card"), phrase.Errorf(format, args...)))
	}
}

func (m *mender) root(value any) (object, error) {
	root, ok := m.unwrap(value)
	if !ok {
		return nil, errors.New(`this is not a card: it needs "type": "AdaptiveCard" and a "body" list`)
	}
	m.rename("", root, "body", "items", "elements", "content")
	meantToShow := len(list(root["body"]))+len(list(root["actions"])) > 0
	if root["type"] != "AdaptiveCard" {
		m.warn("", `set "type" to "AdaptiveCard"`)
	}
	m.card("", root)
	root["version"] = version

	switch empty := len(list(root["body"]))+len(list(root["actions"])) == 0; {
	case m.elements > maxElements:
		return nil, phrase.Errorf("the card has more than the limit of %d elements", maxElements)
	case empty && meantToShow:
		return nil, phrase.Errorf("nothing in the card can be shown: %s", errors.Join(m.warnings...))
	case empty:
		m.warn("", "it has no body and no actions")
	}
	return root, nil
}

// unwrap finds the card in what was given for one: a wrapper, an element or a list.
func (m *mender) unwrap(value any) (object, bool) {
	node, ok := value.(object)
	if items, isList := value.([]any); isList && len(items) == 1 {
		return m.unwrap(items[0])
	} else if !ok {
		return object{"body": items}, len(items) > 0
	}
	if kind := canonical(text(node["type"])); kind == "AdaptiveCard" {
		return node, true
	} else if kind != "" {
		m.warn("", "put the %s in a card", kind)
		return object{"type": "AdaptiveCard", "body": []any{node}}, true
	}
	if node["body"] != nil || node["actions"] != nil {
		return node, true
	}
	for _, key := range []string{"card", "adaptive_card", "adaptiveCard", "AdaptiveCard", "content", "attachments"} {
		if inner, ok := m.unwrap(node[key]); ok {
			m.warn("", "took the card out of %q", key)
			return inner, true
		}
	}
	return nil, false
}

func (m *mender) card(at string, card object) {
	card["type"] = "AdaptiveCard"
	m.properties(at, card)
	m.children(at, card, "body", m.element)
	m.children(at, card, "actions", m.action)
}

// children mends each item of a list, dropping those for which mend returns nil.
func (m *mender) children(at string, node object, key string, mend func(at string, item any) object) {
	if node[key] == nil {
		delete(node, key)
		return
	}
	if _, ok := node[key].([]any); !ok {
		m.warn(at, "made %q a list", key)
	}
	kept := []any{}
	for i, item := range list(node[key]) {
		if m.elements++; m.elements > maxElements {
			break
		}
		if mended := mend(fmt.Sprintf("%s.%s[%d]", at, key, i), item); mended != nil {
			kept = append(kept, mended)
		}
	}
	node[key] = kept
}

// child mends an optional object.
func (m *mender) child(at string, node object, key string, mend func(at string, item any) object) {
	if node[key] == nil || node[key] == "drop" {
		return
	}
	if mended := mend(at+"."+key, node[key]); mended != nil {
		node[key] = mended
	} else {
		delete(node, key)
	}
}

// rename moves a value to its right key from the first wrong one that is set.
func (m *mender) rename(at string, node object, right string, wrong ...string) {
	for _, key := range wrong {
		if node[right] == nil && node[key] != nil {
			m.warn(at, "read %q as %q", key, right)
			node[right] = node[key]
			delete(node, key)
		}
	}
}

// kind settles a node's type, taking guess when it has none. It is "" if unknown.
func (m *mender) kind(at string, node object, guess string) string {
	given := text(node["type"])
	kind := canonical(cmp.Or(given, guess))
	if kind != "" && kind != given {
		m.warn(at, "took the type %q for %q", given, kind)
		node["type"] = kind
	}
	return kind
}

// unknown returns what stands in for a node that cannot be drawn.
func (m *mender) unknown(at string, node object, mend func(string, any) object) object {
	if fallback, ok := node["fallback"].(object); ok {
		return mend(at+".fallback", fallback)
	}
	if node["fallback"] != "drop" {
		m.warn(at, "left out the unknown type %q", text(node["type"]))
	}
	return nil
}

// require reports whether a node has something under a key that it needs.
func (m *mender) require(at string, node object, key string) bool {
	if node[key] == nil {
		m.warn(at, "left out the %s, which has no %q", node["type"], key)
	}
	return node[key] != nil
}

// properties corrects the values that mean the same on every type.
func (m *mender) properties(at string, node object) {
	for _, key := range sortedKeys(node) {
		value := node[key]
		switch word, isString := value.(string); {
		case value == nil:
			delete(node, key)
		case isText(key) && !isString:
			node[key] = text(value)
		case isFlag(key) && isString:
			node[key] = strings.EqualFold(word, "true")
		case isString:
			if right := synonym(key, word); right != "" {
				m.warn(at, "took the %s %q for %q", key, word, right)
				node[key] = right
			}
		}
	}
	m.child(at, node, "selectAction", m.action)
	m.child(at, node, "inlineAction", m.action)
}

func (m *mender) action(at string, value any) object {
	node, ok := value.(object)
	if title, isString := value.(string); isString {
		node = object{"title": title}
	} else if !ok {
		m.warn(at, "left out a value that is not an action")
		return nil
	}
	kind := m.kind(at, node, guessAction(node))
	if !strings.HasPrefix(kind, "Action.") {
		return m.unknown(at, node, m.action)
	}
	m.rename(at, node, "title", "text", "label")
	m.properties(at, node)
	m.child(at, node, "fallback", m.action)
	switch kind {
	case "Action.Execute":
		m.rename(at, node, "verb", "tool")
		if text(node["verb"]) == "" {
			m.warn(at, "made it an Action.Submit, as it has no verb")
			node["type"] = "Action.Submit"
		}
	case "Action.OpenUrl":
		m.rename(at, node, "url", "href")
		if !isLink(text(node["url"])) {
			m.warn(at, "left out a link that is not http, https or mailto")
			return nil
		}
	case "Action.ShowCard":
		card, ok := m.unwrap(node["card"])
		if !ok {
			m.warn(at, `left out the Action.ShowCard, which has no "card"`)
			return nil
		}
		m.card(at+".card", card)
		node["card"] = card
	}
	return node
}

func guessAction(node object) string {
	switch {
	case node["verb"] != nil:
		return "Action.Execute"
	case node["url"] != nil:
		return "Action.OpenUrl"
	case node["card"] != nil:
		return "Action.ShowCard"
	}
	return "Action.Submit"
}

func isLink(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), ":")
	return scheme == "http" || scheme == "https" || scheme == "mailto"
}
