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
	r, err := args.edit(child.Rules, c.form != nil)
	if err := cmp.Or(err, r.Check(), args.contradiction(r, c.form != nil)); err != nil {
		return change{}, err
	}
	gone, come := c.differences(child.Rules, r)
	ch := change{summary: c.say("${name}'s rules stay as they are.", vars{"name": child.Name}), apply: func() { child.Rules = r }}
	if len(come) > 0 {
		ch.summary = c.say("New for ${name}: ${rules}", vars{"name": child.Name, "rules": c.sentences(come...)})
	}
	// A script that swaps one preset for another loses nothing that the parent chose.
	if args.Preset != "" && (c.form != nil || !child.Rules.FollowsPreset()) {
		ch.warning, ch.verb = c.replacing(child.Name, gone, come), c.say("Use the preset", nil)
	}
	if c.form != nil {
		ch.then = page{Page: "rules", Child: child.ID}
	}
	return ch, nil
}

func dayArguments() []string {
	return []string{"monday_minutes", "tuesday_minutes", "wednesday_minutes", "thursday_minutes", "friday_minutes", "saturday_minutes", "sunday_minutes"}
}

func (a rulesArgs) days() [7]*int {
	days := [7]*int{a.Monday, a.Tuesday, a.Wednesday, a.Thursday, a.Friday, a.Saturday, a.Sunday}
	for i := range days {
		days[i] = cmp.Or(days[i], a.Daily)
	}
	return days
}

// contradiction looks within one call, or one form, only. Lowering the week below
// an older daily limit is plain enough, and so is a week of 0.
func (a rulesArgs) contradiction(r rules.Rules, fromForm bool) error {
	days, week := a.days(), a.Weekly
	if fromForm && (week != nil || days != [7]*int{}) {
		days, week = r.Daily, r.Weekly
	}
	for _, day := range days {
		if day != nil && week != nil && *week > 0 && *day > *week {
			return refuse("A day of ${day} minutes does not fit in a week of ${week}. Lower the day or raise the week.", vars{"day": *day, "week": *week})
		}
	}
	return nil
}

func (a rulesArgs) edit(r rules.Rules, fromForm bool) (_ rules.Rules, err error) {
	if a.Preset != "" {
		if r, err = r.WithPreset(a.Preset); err != nil {
			return r, err
		}
	}
	for _, name := range a.Clear {
		if err := clearRule(&r, name, fromForm); err != nil {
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
	// "bedtime" alone means every night, except in a form, where the weekend has a field of its own.
	if !fromForm && !slices.Contains(a.Clear, "bedtime") && !slices.Contains(a.Clear, "weekend_bedtime") {
		a.WeekendBedtime = cmp.Or(a.WeekendBedtime, a.Bedtime)
	}
	if !fromForm && !slices.Contains(a.Clear, "hours") && !slices.Contains(a.Clear, "weekend_hours") {
		a.WeekendHours = cmp.Or(a.WeekendHours, a.Hours)
	}
	read := timeReader{fromForm}
	err = cmp.Or(
		parseInto(&r.Hours, a.Hours, read.hours), parseInto(&r.WeekendHours, a.WeekendHours, read.hours),
		parseInto(&r.Bedtime, a.Bedtime, read.bedtime), parseInto(&r.WeekendBedtime, a.WeekendBedtime, read.bedtime),
		parseInto(&r.Wake, a.Wake, read.wake))
	return r, err
}

func parseInto[T any](field *T, text string, parse func(string) (T, error)) (err error) {
	if strings.TrimSpace(text) != "" {
		*field, err = parse(text)
	}
	return err
}

// clearRule takes a kind of limit, or the argument that sets one.
func clearRule(r *rules.Rules, name string, fromForm bool) error {
	if i := slices.Index(dayArguments(), name); i >= 0 {
		r.Daily[i] = nil
		return nil
	}
	switch name {
	case "weekly", "weekly_minutes":
		r.Weekly = nil
	case "daily", "daily_minutes":
		r.Daily = [7]*int{}
	case "hours":
		if r.Hours = nil; !fromForm {
			r.WeekendHours = nil
		}
	case "weekend_hours":
		r.WeekendHours = nil
	case "bedtime":
		if r.Bedtime = nil; !fromForm {
			r.WeekendBedtime = nil
		}
	case "weekend_bedtime":
		r.WeekendBedtime = nil
	case "breaks", "break_after_minutes":
		r.BreakAfter, r.BreakFor = 0, 0
	default:
		return refuse("“${name}” cannot be cleared. Choose weekly, daily, hours, bedtime or breaks.", vars{"name": name})
	}
	return nil
}
