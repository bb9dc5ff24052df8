package guard

import (
	"cmp"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/rules"
)

// rulesArgs changes only what it names: first the preset, then Clear, then the rest.
type rulesArgs struct {
	Child  string   `json:"child"`
	Preset string   `json:"preset"`
	Clear  []string `json:"clear"`

	Weekly    *int `json:"weekly_minutes"`
	Daily     *int `json:"daily_minutes"`
	Monday    *int `json:"monday_minutes"`
	Tuesday   *int `json:"tuesday_minutes"`
	Wednesday *int `json:"wednesday_minutes"`
	Thursday  *int `json:"thursday_minutes"`
	Friday    *int `json:"friday_minutes"`
	Saturday  *int `json:"saturday_minutes"`
	Sunday    *int `json:"sunday_minutes"`

	Hours          string `json:"hours"`
	WeekendHours   string `json:"weekend_hours"`
	Bedtime        string `json:"bedtime"`
	WeekendBedtime string `json:"weekend_bedtime"`
	Wake           string `json:"wake"`

	BreakAfter  *int `json:"break_after_minutes"`
	BreakFor    *int `json:"break_minutes"`
	Grace       *int `json:"grace_seconds"`
	Close       *int `json:"close_seconds"`
	QuizLevel   *int `json:"quiz_level"`
	QuizMinutes *int `json:"quiz_minutes"`
}

func (c *call) setRules(args rulesArgs) (change, error) {
	child, err := c.whose(args.Child)
	if err != nil {
		return change{}, err
	}
	r, err := args.edit(child.Rules)
	if err := cmp.Or(err, r.Check(), args.contradiction()); err != nil {
		return change{}, err
	}
	before := c.ruleSentences(child.Rules, true)
	differences := slices.DeleteFunc(c.ruleSentences(r, true), func(s string) bool { return slices.Contains(before, s) })
	summary := c.say("${name}'s rules stay as they are.", vars{"name": child.Name})
	if len(differences) > 0 {
		summary = c.say("New for ${name}: ${rules}", vars{"name": child.Name, "rules": c.sentences(differences...)})
	}
	return change{summary: summary, apply: func() { child.Rules = r }}, nil
}

func (a rulesArgs) days() [7]*int {
	days := [7]*int{a.Monday, a.Tuesday, a.Wednesday, a.Thursday, a.Friday, a.Saturday, a.Sunday}
	for i := range days {
		days[i] = cmp.Or(days[i], a.Daily)
	}
	return days
}

// contradiction looks within one call only. Lowering the week below an older
// daily limit is plain enough, and so is a week of 0.
func (a rulesArgs) contradiction() error {
	for _, day := range a.days() {
		if day != nil && a.Weekly != nil && *a.Weekly > 0 && *day > *a.Weekly {
			return refuse("A day of ${day} minutes does not fit in a week of ${week}. Lower the day or raise the week.", vars{"day": *day, "week": *a.Weekly})
		}
	}
	return nil
}

func (a rulesArgs) edit(r rules.Rules) (_ rules.Rules, err error) {
	if a.Preset != "" {
		if r, err = r.WithPreset(a.Preset); err != nil {
			return r, err
		}
	}
	for _, name := range a.Clear {
		if err := clearRule(&r, name); err != nil {
			return r, err
		}
	}
	r.Weekly = cmp.Or(a.Weekly, r.Weekly)
	for i, day := range a.days() {
		r.Daily[i] = cmp.Or(day, r.Daily[i])
	}
	for field, value := range map[*int]*int{
		&r.BreakAfter: a.BreakAfter, &r.BreakFor: a.BreakFor, &r.GraceSeconds: a.Grace,
		&r.CloseSeconds: a.Close, &r.QuizLevel: a.QuizLevel, &r.QuizMinutes: a.QuizMinutes,
	} {
		*field = *cmp.Or(value, field)
	}
	// A form clears what it leaves empty. Otherwise "bedtime" alone means every night.
	if !slices.Contains(a.Clear, "bedtime") {
		a.WeekendBedtime = cmp.Or(a.WeekendBedtime, a.Bedtime)
	}
	if !slices.Contains(a.Clear, "hours") {
		a.WeekendHours = cmp.Or(a.WeekendHours, a.Hours)
	}
	bedtime := func(text string) (*rules.Clock, error) {
		at, err := rules.ParseClock(text)
		return &at, err
	}
	err = cmp.Or(
		parseInto(&r.Hours, a.Hours, rules.ParseHours), parseInto(&r.WeekendHours, a.WeekendHours, rules.ParseHours),
		parseInto(&r.Bedtime, a.Bedtime, bedtime), parseInto(&r.WeekendBedtime, a.WeekendBedtime, bedtime),
		parseInto(&r.Wake, a.Wake, rules.ParseClock))
	return r, err
}

func parseInto[T any](field *T, text string, parse func(string) (T, error)) (err error) {
	if strings.TrimSpace(text) != "" {
		*field, err = parse(text)
	}
	return err
}

func clearRule(r *rules.Rules, name string) error {
	switch name {
	case "weekly":
		r.Weekly = nil
	case "daily":
		r.Daily = [7]*int{}
	case "hours":
		r.Hours, r.WeekendHours = nil, nil
	case "bedtime":
		r.Bedtime, r.WeekendBedtime = nil, nil
	case "breaks":
		r.BreakAfter, r.BreakFor = 0, 0
	default:
		return refuse("“${name}” cannot be cleared. Choose weekly, daily, hours, bedtime or breaks.", vars{"name": name})
	}
	return nil
}
