// Package schema rewrites a tool's JSON Schema into one that a provider accepts.
//
// A rewrite may allow more than the original did, never less. That is safe
// because the gate checks each call against the original.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Rules are what one provider cannot take, beyond what none can.
type Rules struct {
	NoAdditionalProperties bool
	StringEnumsOnly        bool
	AnchoredPatternsOnly   bool
	NoDefaults             bool
	SmallCountsOnly        bool
}

// maxCount is the largest length or number of items that SmallCountsOnly keeps.
// llama.cpp makes a grammar rule for each, and gives the whole grammar up at 2,000.
const maxCount = 100

// Limits keep a recursive or swelling schema small. Beyond them, any value is allowed.
const (
	maxDepth = 24
	maxNodes = 2000
)

type node = map[string]any

// Repair returns an object schema with properties, no references, items in
// every array and no combinator at its top. It never fails: an unreadable
// schema becomes one that takes any object.
func Repair(raw json.RawMessage, rules Rules) json.RawMessage {
	var root node
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil {
		root = nil
	}
	r := repair{Rules: rules, root: root, open: map[string]bool{"#": true}}
	repaired, _ := json.Marshal(flatten(r.schema(root, 0))) // it holds only decoded JSON
	return repaired
}

type repair struct {
	Rules
	root  node
	open  map[string]bool // references being expanded
	nodes int
}

func (r *repair) schema(value any, depth int) node {
	in, _ := value.(node)
	if r.nodes++; depth > maxDepth || r.nodes > maxNodes {
		return node{}
	}
	if ref, ok := in["$ref"].(string); ok {
		return r.expand(ref, in, depth)
	}
	out := node{}
	for _, word := range slices.Sorted(maps.Keys(in)) {
		r.keyword(out, word, in[word], depth+1)
	}
	if types, _ := out["type"].([]any); out["items"] == nil && (out["type"] == "array" || slices.Contains(types, "array")) {
		out["items"] = node{}
	}
	pruneRequired(out)
	r.restrict(out)
	return out
}

// keyword copies the keywords that guide a model, if they are well formed.
func (r *repair) keyword(out node, word string, value any, depth int) {
	list, isList := value.([]any)
	table, isTable := value.(node)
	_, isText := value.(string)
	_, isNumber := value.(json.Number)
	_, isBool := value.(bool)
	keep := false
	switch word {
	case "type":
		keep = isType(value) || len(list) > 0 && !slices.ContainsFunc(list, func(v any) bool { return !isType(v) })
	case "title", "description", "format", "pattern":
		keep = isText
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems":
		keep = isNumber
	case "enum", "required":
		keep = len(list) > 0
	case "default":
		keep = true
	case "const":
		out["enum"] = []any{value}
	case "properties":
		properties := node{}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			properties[name] = r.schema(table[name], depth)
		}
		out[word] = properties
	case "additionalProperties":
		if keep = isBool; isTable {
			out[word] = r.schema(value, depth)
		}
	case "items":
		if isList { // a tuple
			value = node{"anyOf": list}
		}
		out[word] = r.schema(value, depth)
	case "oneOf", "anyOf", "allOf":
		var branches []any
		for _, branch := range list {
			branches = append(branches, r.schema(branch, depth))
		}
		if len(branches) > 0 {
			out[strings.Replace(word, "oneOf", "anyOf", 1)] = branches
		}
	}
	if keep {
		out[word] = value
	}
}

func isType(value any) bool {
	name, _ := value.(string)
	return slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, name)
}

// expand puts what a reference names in its place. A cycle, or a reference
// to another document, is left as any value of its type.
func (r *repair) expand(ref string, in node, depth int) node {
	target := r.find(ref)
	merged := node{"type": target["type"]}
	if !r.open[ref] {
		maps.Copy(merged, target)
		r.open[ref] = true
		defer delete(r.open, ref)
	}
	for word, value := range in {
		if word != "$ref" {
			merged[word] = value
		}
	}
	return r.schema(merged, depth+1)
}

func (r *repair) find(ref string) node {
	pointer, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return nil
	}
	at := r.root
	for _, part := range strings.Split(pointer, "/")[1:] {
		at, _ = at[strings.NewReplacer("~1", "/", "~0", "~").Replace(part)].(node)
	}
	return at
}

func pruneRequired(n node) {
	required, _ := n["required"].([]any)
	var names []any
	for _, name := range required {
		if _, ok := name.(string); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if n["required"] = names; names == nil {
		delete(n, "required")
	}
}

// restrict moves what the provider cannot take into the description, where the model still reads it.
func (r *repair) restrict(n node) {
	enum, _ := n["enum"].([]any)
	if r.StringEnumsOnly && slices.ContainsFunc(enum, func(v any) bool { _, ok := v.(string); return !ok }) {
		describe(n, "enum", "One of")
	}
	if pattern, ok := n["pattern"].(string); ok && r.AnchoredPatternsOnly && (!strings.HasPrefix(pattern, "^") || !strings.HasSuffix(pattern, "$")) {
		describe(n, "pattern", "Must match")
	}
	if _, ok := n["default"]; ok && r.NoDefaults {
		describe(n, "default", "Default")
	}
	for _, word := range []string{"minLength", "maxLength", "minItems", "maxItems"} {
		number, _ := n[word].(json.Number)
		if count, _ := number.Float64(); r.SmallCountsOnly && count > maxCount {
			describe(n, word, word)
		}
	}
	if r.NoAdditionalProperties {
		delete(n, "additionalProperties")
	}
}

func describe(n node, word, label string) {
	value, _ := json.Marshal(n[word]) // it holds only decoded JSON
	before, _ := n["description"].(string)
	n["description"] = strings.TrimSpace(fmt.Sprintf("%s (%s: %s)", before, label, value))
	delete(n, word)
}
