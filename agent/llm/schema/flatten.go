package schema

import (
	"maps"
	"reflect"
	"slices"
)

// flatten makes one object schema of n and the branches of its combinators.
func flatten(n node) node {
	properties := node{}
	if own, ok := n["properties"].(node); ok {
		properties = maps.Clone(own)
	}
	required, _ := n["required"].([]any)
	for _, word := range []string{"allOf", "anyOf"} {
		branches, _ := n[word].([]any)
		var inEvery []any
		for i, branch := range branches {
			flat := flatten(branch.(node))
			for name, property := range flat["properties"].(node) {
				properties[name] = either(properties[name], property)
			}
			names, _ := flat["required"].([]any)
			if word == "allOf" || i == 0 {
				inEvery = append(inEvery, names...)
			} else {
				inEvery = slices.DeleteFunc(inEvery, func(name any) bool { return !slices.Contains(names, name) })
			}
			delete(n, "additionalProperties")
		}
		required = append(required, inEvery...)
		delete(n, word)
	}
	// Some providers refuse a required name that is not a property.
	for _, name := range required {
		if properties[name.(string)] == nil {
			properties[name.(string)] = node{}
		}
	}
	n["type"], n["properties"], n["required"] = "object", properties, required
	delete(n, "enum")
	delete(n, "items")
	pruneRequired(n)
	return n
}

// either allows what a or b does. An empty schema only stands for a name that a branch requires.
func either(a, b any) any {
	switch {
	case a == nil, len(a.(node)) == 0:
		return b
	case len(b.(node)) == 0, reflect.DeepEqual(a, b):
		return a
	}
	return node{"anyOf": []any{a, b}}
}
