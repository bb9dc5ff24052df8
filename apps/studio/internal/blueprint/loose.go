package blueprint

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An object is a JSON object whose keys match whatever their case or separators.
type object map[string]any

func fold(key string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key))
}

func asObject(v any) object {
	fields, ok := v.(map[string]any)
	if !ok {
		return nil
	}
	o := make(object, len(fields))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		o[fold(key)] = fields[key]
	}
	return o
}

// get returns the first of keys that has a value.
func (o object) get(keys ...string) any {
	for _, key := range keys {
		if v := o[fold(key)]; v != nil && v != "" {
			return v
		}
	}
	return nil
}

// with returns o with the fields of over in place of its own.
func (o object) with(over object) object {
	merged := maps.Clone(o)
	maps.Copy(merged, over)
	return merged
}

// asList takes one value for a list of it.
func asList(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return slices.DeleteFunc(slices.Clone(list), func(item any) bool { return item == nil })
	}
	return []any{v}
}

// asText writes any value as one line.
func asText(v any) string {
	var parts []string
	switch v := v.(type) {
	case string:
		return strings.Join(strings.Fields(v), " ")
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		return strings.Join(asTexts(v), ", ")
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if text := asText(v[key]); text != "" {
				parts = append(parts, asText(key+": "+text))
			}
		}
	}
	return strings.Join(parts, "; ")
}

func asTexts(v any) (texts []string) {
	for _, item := range asList(v) {
		if text := asText(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// named takes a bare name for an object that has only that.
func named(v any, key string) object {
	if o := asObject(v); o != nil {
		return o
	}
	return object{fold(key): asText(v)}
}
