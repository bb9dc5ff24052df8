package card

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"agentforge/internal/phrase"
)

// A field is one property of an elicitation schema.
type field struct {
	Type, Title, Description, Format string
	Default                          any
	Minimum, Maximum                 *float64
	MaxLength                        int
	WriteOnly                        bool
	options
	Items options // of a multiple choice
}

type options struct {
	Enum         []any
	EnumNames    []string
	OneOf, AnyOf []struct {
		Const any
		Title string
	}
}

// Form draws an MCP elicitation schema as a card of inputs, whose ids are the
// schema's property names. It has no actions: the dialog has its own.
func Form(message string, schema json.RawMessage) (json.RawMessage, error) {
	var s struct {
		Properties json.RawMessage
		Required   []string
	}
	if len(schema) > 0 {
		if err := json.Unmarshal(schema, &s); err != nil {
			return nil, phrase.Errorf("the form's schema: %w", err)
		}
	}
	body := []any{}
	if message != "" {
		body = append(body, plain(message, false))
	}
	err := eachField(s.Properties, func(name string, f field) {
		body = append(body, f.input(name, slices.Contains(s.Required, name)))
		if f.Title != "" && f.Description != "" {
			body = append(body, plain(f.Description, true))
		}
	})
	if err != nil {
		return nil, phrase.Errorf("the form's schema: %w", err)
	}
	return json.Marshal(object{"type": "AdaptiveCard", "version": version, "body": body})
}

// eachField keeps the schema's order, which is the order its author would ask in.
func eachField(properties json.RawMessage, visit func(name string, f field)) error {
	decoder := json.NewDecoder(bytes.NewReader(properties))
	if start, _ := decoder.Token(); start == nil {
		return nil
	} else if start != json.Delim('{') {
		return errors.New(`"properties" is not an object`)
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var f field
		if err := decoder.Decode(&f); err != nil {
			return fmt.Errorf("%v: %w", name, err)
		}
		visit(text(name), f)
	}
	return nil
}

// plain is text that is not read as Markdown, so a server cannot put a link in a form.
func plain(words string, hint bool) object {
	run := object{"type": "TextRun", "text": words}
	block := object{"type": "RichTextBlock", "inlines": []any{run}}
	if hint {
		run["isSubtle"], run["size"], block["spacing"] = true, "small", "small"
	}
	return block
}

func (f field) input(name string, required bool) object {
	label := cmp.Or(f.Title, f.Description, name)
	input := object{"type": "Input.Text", "id": name, "label": label, "isRequired": required}
	if f.Default != nil {
		input["value"] = text(f.Default)
	}
	switch choices := append(f.choices(), f.Items.choices()...); {
	case len(choices) > 0:
		input["type"], input["choices"], input["isMultiSelect"] = "Input.ChoiceSet", choices, f.Type == "array"
		if len(choices) <= 5 {
			input["style"] = "expanded"
		}
	case f.Type == "boolean":
		// A required toggle would have to be on, but "no" is an answer too.
		return object{"type": "Input.Toggle", "id": name, "title": label, "wrap": true, "value": text(f.Default == true)}
	case f.Type == "number" || f.Type == "integer":
		input["type"] = "Input.Number"
		numbers(input, "value")
		if f.Minimum != nil {
			input["min"] = *f.Minimum
		}
		if f.Maximum != nil {
			input["max"] = *f.Maximum
		}
	case f.Format == "date":
		input["type"] = "Input.Date"
	case f.Format == "date-time":
		input["placeholder"] = "2030-01-31T09:00:00Z"
	case f.Format == "email":
		input["style"] = "email"
	case f.Format == "uri":
		input["style"] = "url"
	case f.WriteOnly:
		input["style"] = "password"
	}
	if f.MaxLength > 0 {
		input["maxLength"] = f.MaxLength
	}
	return input
}

func (o options) choices() (choices []any) {
	for i, value := range o.Enum {
		title := text(value)
		if i < len(o.EnumNames) {
			title = o.EnumNames[i]
		}
		choices = append(choices, object{"title": title, "value": text(value)})
	}
	for _, option := range slices.Concat(o.OneOf, o.AnyOf) {
		if value := text(option.Const); value != "" {
			choices = append(choices, object{"title": cmp.Or(option.Title, value), "value": value})
		}
	}
	return choices
}
