package changes

import (
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/internal/timetext"
)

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
