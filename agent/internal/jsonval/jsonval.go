// Package jsonval handles JSON whose shape only a server or a model knows.
package jsonval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Object decodes a JSON object, keeping numbers exact. Anything else is empty.
func Object(raw json.RawMessage) map[string]any {
	v, _ := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if fields, ok := v.(map[string]any); ok {
		return fields
	}
	return make(map[string]any)
}

// Encode is for values that were decoded from JSON or built from plain types.
func Encode(v any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}

// Plain writes a JSON value without its punctuation.
func Plain(v any) string {
	var parts []string
	switch v := v.(type) {
	case nil:
	case []any:
		for _, item := range v {
			parts = append(parts, Plain(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+": "+Plain(v[key]))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(parts, ", ")
}
