package gate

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

	"agentforge/agent/internal/jsonval"
	"agentforge/agent/kit"
	"agentforge/internal/card"
	"agentforge/internal/phrase"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
)

// conform returns the call's arguments in the types that the tool takes, or says
// what is wrong with them. Secrets that the host will ask for may be missing.
func conform(k *kit.Kit, c Call) (json.RawMessage, error) {
	if trimmed := bytes.TrimSpace(c.Args); len(trimmed) > 0 && (trimmed[0] != '{' || !json.Valid(trimmed)) {
		return nil, phrase.New("The arguments must be one JSON object.")
	}
	args, s := jsonval.Object(c.Args), c.Tool.inSchema()
	for name, v := range args {
		switch field := s.Properties[name]; {
		case c.Caller == contract.Model && (field.WriteOnly || v == nil && !slices.Contains(s.Required, name) && !field.is("null")):
			delete(args, name) // a model knows no secret, and writes null for what it means to leave out
		case c.Caller == contract.Model || c.Caller == contract.Button:
			args[name] = field.convert(v)
		}
	}
	if err := readTimes(k, c, s, args); err != nil {
		return nil, err
	}
	var faults []string
	for _, fault := range validate(c.Tool.Schema, args) {
		faults = append(faults, explain(k, c, s, fault)...)
	}
	if len(faults) > 0 {
		slices.Sort(faults)
		return nil, errors.New(strings.Join(faults, " "))
	}
	return jsonval.Encode(args), nil
}

// validate returns the innermost faults. A schema that does not compile finds
// none: the server still checks for itself.
func validate(raw json.RawMessage, args map[string]any) []*jsonschema.ValidationError {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a server's $ref reads no file
	const name = "tool:///schema.json"
	if compiler.AddResource(name, jsonval.Object(raw)) != nil {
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
func explain(k *kit.Kit, c Call, s schema, fault *jsonschema.ValidationError) []string {
	name := func(path ...string) string {
		if len(path) == 1 && c.Caller == contract.Button {
			return label(k, s, path[0])
		}
		return strings.Join(path, ".")
	}
	at := fault.InstanceLocation
	say := func(english string, want any) []string {
		return []string{k.Say(english, "field", name(at...), "want", want)}
	}
	switch f := fault.ErrorKind.(type) {
	case *kind.Required:
		var missing []string
		for _, field := range f.Missing {
			if len(at) > 0 || !s.Properties[field].WriteOnly || !asksSecrets(c.Caller) {
				missing = append(missing, k.Say("${field} is needed.", "field", name(append(slices.Clip(at), field)...)))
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
		return say("${field} must be one of: ${want}.", jsonval.Plain(f.Want))
	case *kind.Pattern: // the library's message would quote the value, which may be a secret
		return say("${field} must have the form ${want}.", f.Want)
	case *kind.AdditionalProperties:
		return []string{k.Tell(contract.UnknownArgument(strings.Join(f.Properties, ", "), slices.Sorted(maps.Keys(s.Properties))))}
	case *kind.Type:
		if slices.Contains(f.Want, "integer") {
			return say("${field} must be a whole number.", nil)
		}
		if slices.Contains(f.Want, "number") {
			return say("${field} must be a number, such as 2.5.", nil)
		}
	}
	return []string{strings.TrimPrefix(name(at...)+": "+fault.ErrorKind.LocalizedString(message.NewPrinter(language.English))+".", ": ")}
}

// readTimes replaces each argument that its schema marks with x-reads by its
// exact form, whoever the caller is.
func readTimes(k *kit.Kit, c Call, s schema, args map[string]any) error {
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
		switch r := (card.Typed{Kind: field.Reads, For: purpose}).Read(text, false, k.Language); {
		case r.Error != "" && c.Caller == contract.Button:
			faults = append(faults, label(k, s, name)+": "+r.Error)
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
