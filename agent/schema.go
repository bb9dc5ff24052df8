package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/width"

	"agentforge/internal/deck"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
)

// schema is the part of a JSON Schema that the host acts on itself.
type schema struct {
	Type        any               `json:"type"` // one name or several
	Title       string            `json:"title"`
	Description string            `json:"description"`
	WriteOnly   bool              `json:"writeOnly"`
	Repeat      bool              `json:"x-repeat"`
	Reads       timetext.Kind     `json:"x-reads"`
	For         timetext.Purpose  `json:"x-for"`
	Required    []string          `json:"required"`
	Properties  map[string]schema `json:"properties"`
	Items       *schema           `json:"items"`
}

// parseSchema reads what it can: a schema of a form that it does not know
// (true, a tuple) asks nothing of the host.
func parseSchema(raw json.RawMessage) (s schema) {
	_ = json.Unmarshal(raw, &s)
	return s
}

func (s schema) is(name string) bool {
	names, _ := s.Type.([]any)
	return s.Type == name || slices.Contains(names, any(name))
}

// object decodes a JSON object, keeping numbers exact. Anything else is empty.
func object(raw json.RawMessage) map[string]any {
	v, _ := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if fields, ok := v.(map[string]any); ok {
		return fields
	}
	return make(map[string]any)
}

// encode is for values that were decoded from JSON or built from plain types.
func encode(v any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}

// convert gives text the type that s wants, if it can be read as one. A card's
// inputs are all text, and small models quote their numbers.
func (s schema) convert(v any) any {
	text, ok := v.(string)
	if !ok || s.is("string") || s.Reads != "" {
		return v
	}
	typed, err := jsonschema.UnmarshalJSON(strings.NewReader(width.Narrow.String(text)))
	if _, isList := typed.([]any); s.is("array") && !isList {
		items := []any{}
		for item := range strings.SplitSeq(text, ",") {
			if s.Items != nil {
				items = append(items, s.Items.convert(item))
			} else {
				items = append(items, item)
			}
		}
		return items
	}
	if err != nil || s.Type == nil {
		return v
	}
	return typed
}

// conform returns the call's arguments in the types that the tool takes, or says
// what is wrong with them. Secrets that the host will ask for may be missing.
func (a *Agent) conform(k *kit, c call) (json.RawMessage, error) {
	if trimmed := bytes.TrimSpace(c.args); len(trimmed) > 0 && (trimmed[0] != '{' || !json.Valid(trimmed)) {
		return nil, a.fail("The arguments must be one JSON object.", nil)
	}
	args, s := object(c.args), c.tool.inSchema()
	for name, v := range args {
		switch field := s.Properties[name]; {
		case c.caller == contract.Model && (field.WriteOnly || v == nil && !slices.Contains(s.Required, name) && !field.is("null")):
			delete(args, name) // a model knows no secret, and writes null for what it means to leave out
		case c.caller == contract.Model || c.caller == contract.Button:
			args[name] = field.convert(v)
		}
	}
	if err := a.readTimes(k, c, s, args); err != nil {
		return nil, err
	}
	var faults []string
	for _, fault := range validate(c.tool.Schema, args) {
		faults = append(faults, a.explain(k, c, s, fault)...)
	}
	if len(faults) > 0 {
		slices.Sort(faults)
		return nil, errors.New(strings.Join(faults, " "))
	}
	return encode(args), nil
}

// validate returns the innermost faults. A schema that does not compile finds
// none: the server still checks for itself.
func validate(raw json.RawMessage, args map[string]any) []*jsonschema.ValidationError {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a server's $ref reads no file
	const name = "tool:///schema.json"
	if compiler.AddResource(name, object(raw)) != nil {
		return nil
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return nil
	}
	if fault, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(args)); ok {
		return innermost(fault)
	}
	return nil
}

func innermost(fault *jsonschema.ValidationError) (faults []*jsonschema.ValidationError) {
	if len(fault.Causes) == 0 {
		return append(faults, fault)
	}
	for _, cause := range fault.Causes {
		faults = append(faults, innermost(cause)...)
	}
	return faults
}

// explain puts a fault in words. People get a field's title, programs its name.
func (a *Agent) explain(k *kit, c call, s schema, fault *jsonschema.ValidationError) []string {
	label := func(path ...string) string {
		if len(path) == 1 && c.caller == contract.Button {
			return k.label(s, path[0])
		}
		return strings.Join(path, ".")
	}
	at := fault.InstanceLocation
	say := func(english string, want any) []string {
		return []string{a.say(english, deck.Vars{"field": label(at...), "want": want})}
	}
	switch f := fault.ErrorKind.(type) {
	case *kind.Required:
		var missing []string
		for _, name := range f.Missing {
			if len(at) > 0 || !s.Properties[name].WriteOnly || !asksSecrets(c.caller) {
				missing = append(missing, a.say("${field} is needed.", deck.Vars{"field": label(append(slices.Clip(at), name)...)}))
			}
		}
		return missing
	case *kind.Minimum:
		want, _ := f.Want.Float64()
		return say("${field} must be at least ${want}.", want)
	case *kind.Maximum:
		want, _ := f.Want.Float64()
		return say("${field} must be at most ${want}.", want)
	case *kind.MinLength:
		return say("${field} must have at least ${want} characters.", f.Want)
	case *kind.MaxLength:
		return say("${field} must have at most ${want} characters.", f.Want)
	case *kind.Enum:
		return say("${field} must be one of: ${want}.", plain(f.Want))
	case *kind.Pattern: // the library's message would quote the value, which may be a secret
		return say("${field} must have the form ${want}.", f.Want)
	case *kind.AdditionalProperties:
		return []string{a.say("There is no argument named ${field}; there are: ${want}.",
			deck.Vars{"field": strings.Join(f.Properties, ", "), "want": strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")})}
	case *kind.Type:
		if slices.Contains(f.Want, "integer") {
			return say("${field} must be a whole number.", nil)
		}
		if slices.Contains(f.Want, "number") {
			return say("${field} must be a number, such as 2.5.", nil)
		}
	}
	return []string{strings.TrimPrefix(label(at...)+": "+fault.ErrorKind.LocalizedString(message.NewPrinter(language.English))+".", ": ")}
}
