package apps

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agentforge/internal/lazy"
	"agentforge/internal/phrase"
	"agentforge/internal/timetext"
	"agentforge/internal/words"
)

// A Schedule is one [[schedule]]: something that the app does by itself, at a time or on an event.
type Schedule struct {
	// Title is its name on the Schedules screen and in its notification.
	Title string `toml:"title"`
	// At is its time, in words or as a cron line of five fields.
	At string `toml:"at"`
	// On is, in place of a time, the resource in which a server tells of events.
	On string `toml:"on"`

	// Say is words that start a turn of the model.
	Say string `toml:"say"`
	// Call is, in place of words, a tool to call, as "server/tool". It needs no model.
	Call string `toml:"call"`
	// Args are the arguments of that call.
	Args map[string]any `toml:"args"`
	// Role is the one in which the call is made; by default, the default role. No PIN is asked for, so a server that
	// checks a token still refuses.
	Role string `toml:"role"`

	// Notify shows the result as a notification on the desktop.
	Notify bool `toml:"notify"`
	// Text is what to tell, in place of the result's own words. With notify, no call and nothing to say, it is a
	// plain reminder.
	Text string `toml:"text"`
	// OnlyIf is one placeholder. If its value is empty, 0 or false after the call, nothing is told. "${!count}" is the
	// reverse.
	OnlyIf string `toml:"only_if"`
}

const maxSchedules = 100

var blank = lazy.Regexp(`\$\{(!?[^}]*)\}`)

// Fill replaces each ${name} or ${name.field} of a text. A name that is not there becomes nothing.
func Fill(text string, values map[string]any) string {
	return blank().ReplaceAllStringFunc(text, func(match string) string {
		switch value := valueAt(values, match[2:len(match)-1]).(type) {
		case nil:
			return ""
		case string:
			return value
		default:
			encoded, _ := json.Marshal(value) // it came from JSON
			return string(encoded)
		}
	})
}

func valueAt(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		fields, _ := value.(map[string]any)
		value = fields[name]
	}
	return value
}

// When reads At.
func (s Schedule) When(settings map[string]any) (timetext.Recurrence, error) {
	return timetext.ParseRecurrence(Fill(s.At, map[string]any{"settings": settings}))
}

// WhenIn says for people when the schedule runs.
func (s Schedule) WhenIn(app *App, l *phrase.Language) string {
	if s.On != "" {
		server, _, _ := strings.Cut(s.On, ":")
		return l.Say("Whenever ${server} has news", "server", app.Translate(l, words.Title(server)))
	}
	when, _ := s.When(app.SettingValues()) // the loader has read it
	return when.In(l)
}

// Arguments are those of the call, with their placeholders filled in.
func (s Schedule) Arguments(values map[string]any) json.RawMessage {
	var fill func(any) any
	fill = func(v any) any {
		switch v := v.(type) {
		case map[string]any:
			filled := make(map[string]any, len(v))
			for name := range v {
				filled[name] = fill(v[name])
			}
			return filled
		case string:
			if m := blank().FindStringSubmatch(v); m != nil && m[0] == v { // a number stays one
				return valueAt(values, m[1])
			}
			return Fill(v, values)
		}
		return v
	}
	encoded, _ := json.Marshal(fill(s.Args)) // the loader has seen that it can be
	return encoded
}

// Holds reports whether OnlyIf is met: its value is there, and is not 0, false or empty.
func (s Schedule) Holds(values map[string]any) bool {
	m := blank().FindStringSubmatch(s.OnlyIf)
	if m == nil {
		return true
	}
	name, negated := strings.CutPrefix(m[1], "!")
	return slices.Contains([]string{"", "0", "false", "[]"}, Fill("${"+name+"}", values)) == negated
}

// item is the app as seen from one table of a [[list]], so that a fault has that one's line.
func (a *App) item(list string, i int) *App {
	item := *a
	item.file = a.file.Item(list, i)
	return &item
}

func (a *App) validateSchedules() (faults []error) {
	if len(a.Schedules) > maxSchedules {
		return []error{a.fault("schedule", "an app may have %d schedules", maxSchedules)}
	}
	for i, s := range a.Schedules {
		faults = append(faults, a.item("schedule", i).validateSchedule(s))
	}
	return faults
}

func (a *App) validateSchedule(s Schedule) error {
	role, known := a.Roles[cmp.Or(s.Role, a.DefaultRole())]
	_, unfit := json.Marshal(s.Args)
	switch {
	case (s.At == "") == (s.On == ""):
		return a.fault("schedule", `give either a time, such as at = "every day 18:00", or an event, such as on = "chess://ended"`)
	case s.On != "" && !strings.Contains(s.On, ":"):
		return a.fault("schedule.on", `%q is not the URI of a resource, such as "books://status"`, s.On)
	case s.Say != "" && s.Call != "":
		return a.fault("schedule.call", "a schedule either says something to the model or calls a tool, not both")
	case s.Say+s.Call == "" && (!s.Notify || s.Text+s.On == ""):
		return a.fault("schedule", "it does nothing; give it say, call, or a text with notify = true")
	case s.Call == "" && (s.Args != nil || s.Role != "" || s.OnlyIf != ""):
		return a.fault("schedule", "args, role and only_if go with call")
	case s.Call != "" && !strings.Contains(s.Call, "/"):
		return a.fault("schedule.call", `write it as "server/tool", such as "records/find_plant"`)
	case unfit != nil:
		return a.Fault("schedule.args", unfit)
	case s.Role != "" && !known:
		return a.fault("schedule.role", "there is no role %q%s", s.Role, suggest(s.Role, sortedKeys(a.Roles)))
	case s.Call != "" && known && !Match(role.Tools, s.Call):
		return a.fault("schedule.call", "the role %q may not use %s; add it to that role's tools, or give the schedule a role that may", cmp.Or(s.Role, a.DefaultRole()), s.Call)
	case s.OnlyIf != "" && blank().FindString(s.OnlyIf) != s.OnlyIf:
		return a.fault("schedule.only_if", `it takes one placeholder, such as "${count}" or "${!count}"`)
	}
	if err := a.checkPlaceholders(s, nil); err != nil || s.At == "" {
		return err
	}
	if _, err := s.When(a.SettingValues()); err != nil {
		return a.Fault("schedule.at", err)
	}
	return nil
}

// checkPlaceholders finds one that names nothing. results are the fields of the call's result, or nil if they are not known.
func (a *App) checkPlaceholders(s Schedule, results []string) error {
	given := map[string]any{"settings": a.SettingValues()}
	if s.On != "" {
		given["event"] = ""
	}
	texts := map[string]string{"at": s.At, "say": s.Say, "args": fmt.Sprint(s.Args), "text": s.Text, "only_if": s.OnlyIf}
	for _, key := range sortedKeys(texts) {
		for _, m := range blank().FindAllStringSubmatch(texts[key], -1) {
			name, names := strings.TrimPrefix(m[1], "!"), sortedKeys(given)
			first, rest, _ := strings.Cut(name, ".")
			if afterCall := s.Call != "" && (key == "text" || key == "only_if"); afterCall && first != "settings" {
				if names = append(names, results...); results == nil || slices.Contains(results, first) {
					continue
				}
			} else if first == "settings" {
				first, names = rest, sortedKeys(a.SettingValues())
			}
			if valueAt(given, name) == nil {
				return a.fault("schedule."+key, "${%s} names nothing%s", m[1], suggest(first, names))
			}
		}
	}
	return nil
}
