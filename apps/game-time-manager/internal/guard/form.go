package guard

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/timetext"
)

// formKey, in a button's data, holds the values that its form was drawn with.
const formKey = "shown"

// A form is what each input held when its card was drawn, by the input's id.
type form map[string]string

// arguments are a call's, before they are given their types.
type arguments map[string]any

// takeForm returns the form that sent the arguments, if one did, and leaves only
// what the person changed. So Save cannot write an old value over one that was
// set elsewhere meanwhile.
func (a arguments) takeForm() form {
	drawn, ok := a[formKey].(map[string]any)
	if !ok {
		return nil
	}
	delete(a, formKey)
	shown := form{}
	cleared, _ := a["clear"].([]any) // the inputs whose "No limit" is ticked
	for id, value := range drawn {
		shown[id] = fmt.Sprint(value)
		now, sent := a[id]
		switch {
		case sent && fmt.Sprint(now) == shown[id]:
			delete(a, id)
		case !sent && shown[id] != "" && !slices.Contains(cleared, any(id)):
			a[id] = "" // it was emptied, and a host leaves out what is empty
		}
	}
	if cleared != nil {
		a["clear"] = slices.DeleteFunc(cleared, func(id any) bool { return drawn[fmt.Sprint(id)] == "" })
	}
	return shown
}

// readDurations turns lengths of time in words into minutes, for a host that has not.
// A form's emptied field is 0.
func (a arguments) readDurations(fromForm bool) error {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		text, typed := a[name].(string)
		if !typed || name != "minutes" && !strings.HasSuffix(name, "_minutes") {
			continue
		}
		length, err := timetext.ParseMinutes(text, timetext.Any)
		if err != nil && (text != "" || !fromForm) {
			return err
		}
		a[name] = json.Number(length.String())
	}
	return nil
}

// A timeReader reads times of day as a family means them.
type timeReader struct{ fromForm bool }

// purpose keeps what a field has settled, and sent on the 24-hour clock, from being doubted again.
func (t timeReader) purpose(kind timetext.Kind, text string, typed timetext.Purpose) timetext.Purpose {
	if value, err := kind.Parse(text, timetext.Exact); t.fromForm && err == nil && value.String() == text {
		return timetext.Exact
	}
	return typed
}

func (t timeReader) bedtime(text string) (*rules.Clock, error) {
	at, err := timetext.ParseClock(text, t.purpose(timetext.TimeOfDay, text, timetext.Bedtime))
	return new(rules.Clock(at)), err
}

func (t timeReader) wake(text string) (rules.Clock, error) {
	at, err := timetext.ParseClock(text, t.purpose(timetext.TimeOfDay, text, timetext.Morning))
	return rules.Clock(at), err
}

func (t timeReader) hours(text string) (hours rules.Hours, err error) {
	windows, err := timetext.ParseHours(text, t.purpose(timetext.HourRange, text, timetext.Any))
	for _, w := range windows {
		hours = append(hours, rules.Window{From: rules.Clock(w.From), To: rules.Clock(w.To)})
	}
	return hours, err
}
