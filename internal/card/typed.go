package card

import (
	"errors"

	"agentforge/internal/timetext"
)

// None is the value of a typed field whose "none" box is ticked.
const None = "none"

// A Typed says how a field that takes a duration, a time or hours reads its text.
// For any other field it is zero.
type Typed struct {
	Kind timetext.Kind    `json:"kind"`
	For  timetext.Purpose `json:"for"`
}

func typed(node object) Typed {
	kinds := map[string]timetext.Kind{"Input.Duration": timetext.Duration, "Input.Time": timetext.TimeOfDay, "Input.Hours": timetext.HourRange}
	if kind, ok := kinds[text(node["type"])]; ok {
		return Typed{kind, timetext.Purpose(text(node["for"]))}
	}
	return Typed{}
}

// A Reading is what a field made of its text: a value, or else an Error.
type Reading struct {
	Exact string `json:"exact,omitempty"` // whole minutes, or the 24-hour clock
	Echo  string `json:"echo,omitempty"`  // the value in words

	Error   string   `json:"error,omitempty"`
	Choices []string `json:"choices,omitempty"` // texts that would settle the Error
}

// Read reads what someone typed or, if stored is set, the value that the card came with.
func (t Typed) Read(text string, stored bool, language string) Reading {
	purpose := t.For
	if stored {
		purpose = timetext.Exact
	}
	value, err := t.Kind.Parse(text, purpose)
	if refusal, ok := errors.AsType[*timetext.Error](err); ok {
		r := Reading{Error: refusal.In(language)}
		for _, choice := range refusal.Choices {
			r.Choices = append(r.Choices, choice.In(language))
		}
		return r
	} else if err != nil {
		return Reading{Error: err.Error()}
	}
	return Reading{Exact: value.String(), Echo: value.In(language)}
}

// words returns an exact value as the field shows it, and any other text as it is.
func (t Typed) words(value, language string) string {
	if r := t.Read(value, true, language); r.Exact == value {
		return r.Echo
	}
	return value
}

// typedInput doubts what the page would refuse as soon as it drew the field.
func (m *mender) typedInput(at string, node object, t Typed) {
	purposes := map[timetext.Purpose]timetext.Kind{
		timetext.Any: t.Kind, timetext.Day: timetext.Duration, timetext.Week: timetext.Duration,
		timetext.Bedtime: timetext.TimeOfDay, timetext.Morning: timetext.TimeOfDay,
	}
	if purposes[t.For] != t.Kind {
		m.warn(at, `left out "for": %q; a duration takes day or week, and a time bedtime or morning`, t.For)
		delete(node, "for")
	}
	for _, key := range []string{"value", "min", "max"} {
		given := text(node[key])
		switch r := t.Read(given, true, "en"); {
		case given == "":
		case r.Error != "":
			m.warn(at, "its %s: %s", key, r.Error)
		default:
			node[key] = r.Exact
		}
	}
}
