package serverkit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"agentforge/internal/phrase"
	"agentforge/internal/timetext"
	"agentforge/mcpx/contract"
)

// bind checks a call's arguments against the schema, and fills the struct with
// them. A host checks too, but a server must not depend on which host it has.
func (s *schema) bind(c *Call, into any) error {
	var args map[string]any
	if convert(c.request.Params.Arguments, &args) != nil {
		return phrase.New("The arguments must be one JSON object.")
	}
	if c.Form = takeForm(args); !c.strict {
		maps.DeleteFunc(args, func(name string, _ any) bool {
			return !slices.ContainsFunc(s.Properties, func(p property) bool { return p.name == name })
		})
	}
	if err := cmp.Or(s.readDurations(args, c.Form != nil), s.checkObject(args)); err != nil {
		return err
	}
	c.Taken = map[string]any{}
	for _, p := range s.Properties {
		if value, given := args[p.name]; given && p.taken {
			c.Taken[p.name] = value
			delete(args, p.name) // the decoder ignores case, and might take it for a field of the struct
		}
	}
	err := convert(args, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return wrongType(wrong.Field, schemaOf(wrong.Type).Type)
	}
	return err
}

func convert(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(to)
}

// readDurations turns lengths of time in words into minutes, for a host that
// has not. A form's emptied field is 0.
func (s *schema) readDurations(args map[string]any, fromForm bool) error {
	for _, p := range s.Properties {
		text, typed := args[p.name].(string)
		if !typed || p.Reads != timetext.Duration || p.Type == "string" {
			continue
		}
		length, err := timetext.ParseMinutes(text, timetext.Any)
		if err != nil && (text != "" || !fromForm) {
			return err
		}
		args[p.name] = json.Number(length.String())
	}
	return nil
}

func (s *schema) checkObject(args map[string]any) error {
	var names []string
	for _, p := range s.Properties {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if s.Properties != nil && !slices.Contains(names, name) {
			return contract.UnknownArgument(name, names)
		}
	}
	for _, p := range s.Properties {
		if args[p.name] == nil && !p.unchecked && slices.Contains(s.Required, p.name) {
			return phrase.New("${field} is needed.", "field", p.name)
		}
		if err := p.check(p.name, args[p.name]); err != nil {
			return err
		}
	}
	return nil
}

// check never quotes the value, which may be a secret. Types are left to the decoder.
func (s *schema) check(name string, value any) error {
	within := func(n float64, least, most *int, tooSmall, tooLarge func(int) error) error {
		switch {
		case least != nil && n < float64(*least):
			return tooSmall(*least)
		case most != nil && n > float64(*most):
			return tooLarge(*most)
		}
		return nil
	}
	switch value := value.(type) {
	case string:
		if len(s.Enum) > 0 && !s.unchecked && !slices.Contains(s.Enum, value) {
			return phrase.New("${field} must be one of: ${want}.", "field", name, "want", strings.Join(s.Enum, ", "))
		}
		return within(float64(utf8.RuneCountInString(value)), s.MinLength, s.MaxLength,
			func(n int) error {
				return phrase.New("${field} must have at least ${want} characters.", "field", name, "want", n)
			},
			func(n int) error {
				return phrase.New("${field} must have at most ${want} characters.", "field", name, "want", n)
			})
	case json.Number:
		n, _ := value.Float64() // one that is too large is infinite
		return within(n, s.Minimum, s.Maximum,
			func(n int) error { return phrase.New("${field} must be at least ${want}.", "field", name, "want", n) },
			func(n int) error { return phrase.New("${field} must be at most ${want}.", "field", name, "want", n) })
	case []any:
		err := within(float64(len(value)), s.MinItems, s.MaxItems,
			func(n int) error { return phrase.New("${field} must have at least ${n} items.", "field", name, "n", n) },
			func(n int) error { return phrase.New("${field} must have at most ${n} items.", "field", name, "n", n) })
		for _, item := range value {
			if err == nil && s.Items != nil {
				err = s.Items.check(name, item)
			}
		}
		return err
	case map[string]any:
		return s.checkObject(value)
	}
	return nil
}

func wrongType(name string, want any) error {
	switch want {
	case "integer":
		return phrase.New("${field} must be a whole number of a sensible size.", "field", name)
	case "number":
		return phrase.New("${field} must be a number, such as 2.5.", "field", name)
	}
	return phrase.New("${field} must be a JSON ${type}.", "field", name, "type", want)
}
